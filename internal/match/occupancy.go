package match

import "image"

// An occupancy holds the boxes of the matches taken so far. They are filed in cells of a box's size,
// so that a candidate is compared only with those that it can touch.
type occupancy struct {
	size       image.Point
	maxOverlap float64
	cells      map[image.Point][]image.Point
	// blocker is the box that turned the last candidate down. On a plateau it turns the next one down too.
	blocker image.Point
}

// claim takes the box whose top-left pixel is at, unless it covers too much of one already taken.
func (o *occupancy) claim(at image.Point) bool {
	cell := image.Pt(at.X/o.size.X, at.Y/o.size.Y)
	if o.cells == nil {
		o.cells, o.blocker = map[image.Point][]image.Point{cell: {at}}, at
		return true
	}
	if o.covers(at, o.blocker) {
		return false
	}
	for i := 0; i < 9 && o.maxOverlap < 1; i++ {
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

func (o *occupancy) covers(a, b image.Point) bool {
	box := image.Rectangle{Max: o.size}
	common := box.Add(a).Intersect(box.Add(b)).Size()
	// Dividing rounds as the user's decimal did, so 63 of 90 is no more than 0.7.
	return float64(common.X*common.Y)/float64(o.size.X*o.size.Y) > o.maxOverlap
}
