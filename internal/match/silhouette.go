package match

import (
	"bytes"
	"image"
	"slices"
)

// A silhouette is the pixels of a part, as the runs in each of its rows.
type silhouette struct {
	rows [][]run
	area int
	// known holds the answers of common, since peaks come at the same distances again and again.
	known map[image.Point]int
}

type run struct{ from, to int }

func newSilhouette(pixels []uint8, width int) *silhouette {
	s := &silhouette{known: map[image.Point]int{}}
	var runs []run
	for row := range slices.Chunk(pixels, width) {
		next := func(from int, value uint8) int {
			if i := bytes.IndexByte(row[from:], value); i >= 0 {
				return from + i
			}
			return width
		}
		first := len(runs)
		for from := next(0, 1); from < width; {
			to := next(from, 0)
			runs, s.area, from = append(runs, run{from, to}), s.area+to-from, next(to, 1)
		}
		s.rows = append(s.rows, runs[first:])
	}
	return s
}

// common returns how many pixels the part shares with a copy that is shifted.
func (s *silhouette) common(shift image.Point) int {
	pixels, ok := s.known[shift]
	if ok {
		return pixels
	}
	for y := max(0, shift.Y); y < len(s.rows)+min(0, shift.Y); y++ {
		for own, moved := s.rows[y], s.rows[y-shift.Y]; len(own) > 0 && len(moved) > 0; {
			pixels += max(0, min(own[0].to, moved[0].to+shift.X)-max(own[0].from, moved[0].from+shift.X))
			if own[0].to < moved[0].to+shift.X {
				own = own[1:]
			} else {
				moved = moved[1:]
			}
		}
	}
	s.known[shift] = pixels
	return pixels
}
