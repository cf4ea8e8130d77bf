package pose

import (
	"bytes"
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

type point struct{ x, y float64 }

// side is positive if p lies to the right of the line from a to b, as seen on screen. It is twice their triangle's area.
func side(a, b, p point) float64 { return (b.x-a.x)*(p.y-a.y) - (b.y-a.y)*(p.x-a.x) }

// An outline is the extent of a pattern. Within the search a pose places the middle of the pixels that count, which may
// be far from the pattern's centre: turning about that instead would take many more steps, and look like a shift.
type outline struct {
	// The pattern's rectangle has this size and centre.
	width, height float64
	center        point
	// hull holds the pixels that count and that can be the furthest in some direction.
	hull []point
}

// counted returns the bounds of the pixels that count.
func counted(p *backend.Pattern) (bounds image.Rectangle) {
	for i, counts := range p.Mask {
		if counts != 0 {
			bounds = bounds.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%p.Width, i/p.Width)))
		}
	}
	return bounds
}

func outlineOf(p *backend.Pattern, counted image.Rectangle) outline {
	middle := point{float64(counted.Min.X+counted.Max.X-1) / 2, float64(counted.Min.Y+counted.Max.Y-1) / 2}
	o := outline{width: float64(p.Width), height: float64(p.Height)}
	o.center = point{(o.width-1)/2 - middle.x, (o.height-1)/2 - middle.y}
	var left, right []point
	// bend keeps a chain down one side convex.
	bend := func(chain []point, x, y int, sign float64) []point {
		next := point{float64(x) - middle.x, float64(y) - middle.y}
		for n := len(chain); n >= 2 && sign*side(chain[n-2], chain[n-1], next) <= 0; n-- {
			chain = chain[:n-1]
		}
		return append(chain, next)
	}
	for y := range p.Height {
		row := p.Mask[y*p.Width:][:p.Width]
		if first := bytes.IndexByte(row, 1); first >= 0 {
			left, right = bend(left, first, y, -1), bend(right, bytes.LastIndexByte(row, 1), y, 1)
		}
	}
	o.hull = slices.Concat(left, right)
	return o
}

// layer returns what lays a point of the pattern on the frame.
func layer(p backend.Pose) func(point) point {
	cos, sin := p.Axes()
	return func(q point) point { return point{p.X + cos*q.x + sin*q.y, p.Y - sin*q.x + cos*q.y} }
}

// reach returns the distance to the rectangle's furthest corner.
func (o outline) reach() float64 {
	return math.Hypot(math.Abs(o.center.x)+o.width/2, math.Abs(o.center.y)+o.height/2)
}

// extent returns the least and the most coordinates of the pixels that count.
func (o outline) extent(p backend.Pose) (least, most point) {
	lay := layer(p)
	least, most = point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, h := range o.hull {
		at := lay(h)
		least, most = point{min(least.x, at.x), min(least.y, at.y)}, point{max(most.x, at.x), max(most.y, at.y)}
	}
	return least, most
}

// inside reports whether the centre of every pixel that counts lies on a frame of some size, or within margin of it.
func (o outline) inside(p backend.Pose, size image.Point, margin float64) bool {
	least, most := o.extent(p)
	return min(least.x, least.y, float64(size.X-1)-most.x, float64(size.Y-1)-most.y) >= -0.5-margin
}

// box returns the corners of the pattern's rectangle, clockwise as seen on screen.
func (o outline) box(p backend.Pose) (corners [4]point) {
	lay := layer(p)
	for i, c := range [4]point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		corners[i] = lay(point{o.center.x + c.x*o.width/2, o.center.y + c.y*o.height/2})
	}
	return corners
}

// overlap returns the share of taken's rectangle that p's covers.
func (o outline) overlap(p, taken backend.Pose) float64 {
	if math.Hypot(p.X-taken.X, p.Y-taken.Y) >= o.reach()*float64(p.Scale+taken.Scale) {
		return 0
	}
	corners, edges := o.box(p), o.box(taken)
	polygon := corners[:]
	for i, a := range edges {
		b := edges[(i+1)%4]
		clipped := make([]point, 0, 8)
		for j, from := range polygon {
			to := polygon[(j+1)%len(polygon)]
			s, t := side(a, b, from), side(a, b, to)
			if s >= 0 {
				clipped = append(clipped, from)
			}
			if s*t < 0 {
				clipped = append(clipped, point{from.x + (to.x-from.x)*s/(s-t), from.y + (to.y-from.y)*s/(s-t)})
			}
		}
		polygon = clipped
	}
	var area float64
	for i := 2; i < len(polygon); i++ {
		area += side(polygon[0], polygon[i-1], polygon[i]) / 2
	}
	return min(1, area/(o.width*o.height*float64(taken.Scale)*float64(taken.Scale)))
}
