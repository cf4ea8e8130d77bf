package clips

import (
	"image"
	"strings"

	"golang.org/x/image/font/inconsolata"
)

// scrolled is how far the page has moved by frame n. In each 30 frames it creeps, glides to a halt, rests and jumps.
func scrolled(n int) (distance int) {
	steps := [30]int{3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 41, 33, 26, 20, 15, 11, 7, 4, 2, 1, 0, 0, 0, 114, 0, 0, -57, 8, 8, 8}
	for i := range n {
		distance += steps[i%len(steps)]
	}
	return distance
}

const lineHeight, letterWidth = 19, 8

// line returns a line of made-up words.
func line(number, room int) string {
	const letters = "eeeettaaooiinnsshhrrddllcumwfgypbvk"
	text := []byte(strings.Repeat("    ", hash(number, 0, 1)%3))
	if hash(number, 0, 2)%7 == 0 {
		return ""
	}
	for i := range room * (40 + hash(number, 0, 3)%60) / 100 {
		if v := hash(number, i, 4); v%6 == 0 {
			text = append(text, ' ')
		} else {
			text = append(text, letters[v/6%len(letters)])
		}
	}
	return string(text)
}

// ink returns how much of a pixel of a line its letters cover, from 0 to 255.
func ink(text string, x, y int) int {
	face := inconsolata.Regular8x16
	if x/letterWidth >= len(text) || y >= face.Ascent+face.Descent {
		return 0
	}
	glyph := face.Ranges[0].Offset + int(rune(text[x/letterWidth])-face.Ranges[0].Low)
	return int(face.Mask.(*image.Alpha).AlphaAt(x%letterWidth, glyph*(face.Ascent+face.Descent)+y).A)
}

// Text is a window of coloured, anti-aliased text that scrolls, below a title bar and beside a list that do not.
func Text(n, width, height int) func(x, y int) [3]int {
	colors := [...][3]int{{20, 20, 20}, {20, 20, 20}, {20, 20, 20}, {0, 60, 190}, {170, 30, 30}, {20, 120, 50}}
	left, top, distance := width/7, height/27, scrolled(n)
	lines := map[int]string{}
	return func(x, y int) [3]int {
		paper, room, first := [3]int{255, 255, 255}, width-left, 1000
		switch {
		case y < top:
			return [3]int{50 + 60*x/width, 70 + 60*x/width, 140}
		case x < left:
			paper, room, first = [3]int{228, 231, 236}, left, 0
		default:
			x, y = x-left, y+distance
		}
		number := first + y/lineHeight
		text, ok := lines[number]
		if !ok {
			text = line(number, room/letterWidth)
			lines[number] = text
		}
		covered, color := ink(text, x, y%lineHeight), colors[hash(number, x/(12*letterWidth), 5)%len(colors)]
		for c := range paper {
			paper[c] += (color[c] - paper[c]) * covered / 255
		}
		return paper
	}
}
