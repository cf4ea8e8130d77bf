// Package words words the parts that many messages share.
package words

import (
	"fmt"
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
