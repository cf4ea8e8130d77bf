// Package words words the parts that many messages share.
package words

import (
	"fmt"
	"math"
	"strings"
)

// Either joins words as in "a, b or c".
func Either(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Count is a number and its noun, as in "1 frame" and "2 frames".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// nearest returns the name that takes the fewest edits to make of a wrong one, and whether those are few.
func nearest(wrong string, names []string) (best string, near bool) {
	least := math.MaxInt
	for _, name := range names {
		if n := edits([]rune(strings.ToLower(wrong)), []rune(strings.ToLower(name))); n < least {
			best, least = name, n
		}
	}
	return best, least <= max(2, len(wrong)/3)
}

// edits is the Levenshtein distance.
func edits(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Suggest says what to write in place of a wrong name.
func Suggest(wrong string, names []string) string {
	if name, near := nearest(wrong, names); near {
		return "did you mean " + name + "?"
	}
	return "use " + Either(names)
}
