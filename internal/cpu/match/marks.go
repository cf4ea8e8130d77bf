package match

import (
	"image"
	"iter"
	"sync/atomic"
)

// marks has a flag for each patch of a score map, which any thread may set.
type marks struct {
	flags       []atomic.Bool
	patch, size image.Point
}

func (m *marks) columns() int { return ceilDiv(m.size.X, m.patch.X) }

// set marks the patches that hold some positions, and returns their columns and rows.
func (m *marks) set(r image.Rectangle) image.Rectangle {
	r = r.Intersect(image.Rectangle{Max: m.size})
	r = image.Rect(r.Min.X/m.patch.X, r.Min.Y/m.patch.Y, ceilDiv(r.Max.X, m.patch.X), ceilDiv(r.Max.Y, m.patch.Y))
	for row := r.Min.Y; row < r.Max.Y; row++ {
		flags := m.flags[row*m.columns():][r.Min.X:r.Max.X]
		for i := range flags {
			// A store costs far more than a load.
			if !flags[i].Load() {
				flags[i].Store(true)
			}
		}
	}
	return r
}

func (m *marks) has(at image.Point) bool {
	return m.flags[at.Y/m.patch.Y*m.columns()+at.X/m.patch.X].Load()
}

// inRow gives the top-left position of each marked patch in a row of them.
func (m *marks) inRow(row int) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		flags := m.flags[row*m.columns():][:m.columns()]
		for i := range flags {
			if flags[i].Load() && !yield(image.Pt(i*m.patch.X, row*m.patch.Y)) {
				return
			}
		}
	}
}

// share returns that of the patches that are marked.
func (m *marks) share() float64 {
	count := 0
	for i := range m.flags {
		if m.flags[i].Load() {
			count++
		}
	}
	return float64(count) / float64(len(m.flags))
}
