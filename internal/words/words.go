// Package words words the parts that many messages share.
package words

import (
	"fmt"
	"math"
	"slices"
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

// Suggest says what to write in place of a wrong name: the nearest one or, if none is near, all.
func Suggest(wrong string, names []string) string {
	best, least := "", math.MaxInt
	for _, name := range names {
		if n, near := distance(strings.ToLower(wrong), strings.ToLower(name)); near && n < least {
			best, least = name, n
		}
	}
	if best == "" {
		return "use " + Either(names)
	}
	return "did you mean " + best + "?"
}

// distance counts the edits between two names. They are near if those are few for their length, or one starts the other.
func distance(wrong, name string) (n int, near bool) {
	// All the columns of a table start with its name, which makes none of them nearer.
	if table := name[:strings.LastIndexByte(name, '.')+1]; strings.HasPrefix(wrong, table) {
		wrong, name = wrong[len(table):], name[len(table):]
	}
	a, b := []rune(wrong), []rune(name)
	n, shorter := edits(a, b), min(len(a), len(b))
	return n, n < shorter && n <= max(1, len(a)/3) || n == 0 || shorter >= 3 && slices.Equal(a[:shorter], b[:shorter])
}

// edits counts the letters that must be added, dropped, changed or swapped with a neighbour.
func edits(a, b []rune) int {
	var before, last []int // the rows for a without its last two letters, and without its last
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(before[j-2], last[j], row[j-1])
			default:
				row[j] = 1 + min(last[j-1], last[j], row[j-1])
			}
		}
		before, last = last, row
	}
	return last[len(b)]
}
