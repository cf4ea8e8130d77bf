package match

import (
	"image"
	"sort"
)

// An occupancy holds the boxes of the matches taken so far. They are filed in cells as large as the distance at which
// one box covers too much of another. So a cell holds only a few, whatever overlap is allowed, and a candidate is
// compared only with those in the cells around it.
type occupancy struct {
	size       image.Point
	maxOverlap float64
	cell       image.Point // the size of one
	cells      map[image.Point][]image.Point
	// blocker is the box that turned the last candidate down. On a plateau it turns the next one down too.
	blocker image.Point
}

// claim takes the box whose top-left pixel is at, unless it covers too much of one already taken.
func (o *occupancy) claim(at image.Point) bool {
	switch {
	case o.maxOverlap >= 1:
		return true
	case o.cells == nil:
		o.cell = image.Pt(o.clearance(image.Pt(1, 0), o.size.X), o.clearance(image.Pt(0, 1), o.size.Y))
		o.cells, o.blocker = map[image.Point][]image.Point{}, at
	case o.covers(at, o.blocker):
		return false
	}
	cell := image.Pt(at.X/o.cell.X, at.Y/o.cell.Y)
	for i := range 9 {
		for _, other := range o.cells[cell.Add(image.Pt(i%3-1, i/3-1))] {
			if o.covers(at, other) {
				o.blocker = other
				return false
			}
		}
	}
	o.cells[cell] = append(o.cells[cell], at)
	return true
}

// clearance returns the fewest steps, from 1 to most, that take a box clear enough of another.
func (o *occupancy) clearance(step image.Point, most int) int {
	return sort.Search(most, func(n int) bool { return !o.covers(image.Point{}, step.Mul(n)) })
}

func (o *occupancy) covers(a, b image.Point) bool {
	box := image.Rectangle{Max: o.size}
	common := box.Add(a).Intersect(box.Add(b)).Size()
	// Dividing rounds as the user's decimal did, so 63 of 90 is no more than 0.7.
	return float64(common.X*common.Y)/float64(o.size.X*o.size.Y) > o.maxOverlap
}
