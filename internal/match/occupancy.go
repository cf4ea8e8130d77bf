package match

import (
	"image"
	"sort"
)

// An occupancy holds the places of the matches taken so far. They are filed in cells as large as the distance at which
// one box covers too much of another. So a cell holds only a few, whatever overlap is allowed, and a candidate is
// compared only with those in the cells around it.
type occupancy struct {
	size image.Point
	// part is nil if matches overlap as their boxes do.
	part       *silhouette
	maxOverlap float64
	cell       image.Point // the size of one
	cells      map[uint64][]image.Point
	// blocker is the place that turned the last candidate down. On a plateau it turns the next one down too.
	blocker image.Point
}

func newOccupancy(t *Template, maxOverlap float64) *occupancy {
	o := &occupancy{size: image.Pt(t.Width, t.Height), maxOverlap: maxOverlap}
	if t.Part != nil {
		o.part = newSilhouette(t.Part, t.Width)
	}
	return o
}

// claim takes the place whose top-left pixel is at, if it is free.
func (o *occupancy) claim(at image.Point) bool {
	switch {
	case !o.isFree(at):
		return false
	case o.maxOverlap >= 1:
		return true
	case o.cells == nil:
		o.cell = image.Pt(o.clearance(right, o.size.X), o.clearance(down, o.size.Y))
		o.cells, o.blocker = map[uint64][]image.Point{}, at
	}
	cell := o.cellOf(at)
	o.cells[cell] = append(o.cells[cell], at)
	return true
}

// cellRow is the difference between the keys of two cells, one above the other.
const cellRow = 1 << 32

func (o *occupancy) cellOf(at image.Point) uint64 {
	return uint64(at.Y/o.cell.Y)*cellRow + uint64(at.X/o.cell.X)
}

// isFree reports whether a place covers no more than it may of any that is taken.
func (o *occupancy) isFree(at image.Point) bool {
	if o.cells == nil {
		return true
	}
	if o.covers(at.Sub(o.blocker)) {
		return false
	}
	corner := o.cellOf(at) - cellRow - 1
	for i := range uint64(9) {
		for _, other := range o.cells[corner+i/3*cellRow+i%3] {
			if o.covers(at.Sub(other)) {
				o.blocker = other
				return false
			}
		}
	}
	return true
}

// clearance returns the fewest steps, from 1 to most, from which on a place is clear enough of another.
func (o *occupancy) clearance(step image.Point, most int) int {
	return sort.Search(most, func(n int) bool { return !o.tooMany(o.inBothBoxes(step.Mul(n))) })
}

func (o *occupancy) covers(shift image.Point) bool {
	return o.tooMany(o.inBothBoxes(shift)) && (o.part == nil || o.tooMany(o.part.common(shift)))
}

func (o *occupancy) inBothBoxes(shift image.Point) int {
	return max(0, o.size.X-max(shift.X, -shift.X)) * max(0, o.size.Y-max(shift.Y, -shift.Y))
}

func (o *occupancy) tooMany(pixels int) bool {
	area := o.size.X * o.size.Y
	if o.part != nil {
		area = o.part.area
	}
	// Dividing rounds as the user's decimal did, so 63 of 90 is no more than 0.7.
	return float64(pixels)/float64(area) > o.maxOverlap
}
