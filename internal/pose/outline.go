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
	// reach is the distance to its furthest corner.
	reach float64
	// part is nil if matches overlap as their rectangles do. Otherwise it is as for Learn, and spots are spread over it.
	part  []uint8
	spots []point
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

func outlineOf(p *backend.Pattern, counted image.Rectangle, part []uint8) outline {
	middle := point{float64(counted.Min.X+counted.Max.X-1) / 2, float64(counted.Min.Y+counted.Max.Y-1) / 2}
	o := outline{width: float64(p.Width), height: float64(p.Height)}
	o.center = point{(o.width-1)/2 - middle.x, (o.height-1)/2 - middle.y}
	o.reach, o.part = math.Hypot(math.Abs(o.center.x)+o.width/2, math.Abs(o.center.y)+o.height/2), part
	const spots = 256
	area, seen := bytes.Count(part, []byte{1}), 0
	for i, on := range part {
		if seen += int(on); on == 1 && seen*spots > len(o.spots)*area+area/2 {
			o.spots = append(o.spots, point{float64(i%p.Width) - middle.x, float64(i/p.Width) - middle.y})
		}
	}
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

// extent returns the least and the most coordinates of the pixels that count.
func (o *outline) extent(p backend.Pose) (least, most point) {
	lay := layer(p)
	least, most = point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, h := range o.hull {
		at := lay(h)
		least, most = point{min(least.x, at.x), min(least.y, at.y)}, point{max(most.x, at.x), max(most.y, at.y)}
	}
	return least, most
}

// overlaps reports whether p covers more than a share of taken.
func (o *outline) overlaps(p, taken *backend.Pose, share float64) bool {
	x, y := p.X-taken.X, p.Y-taken.Y
	if far := o.reach * float64(p.Scale+taken.Scale); share >= 1 || x*x+y*y >= far*far {
		return false
	}
	return o.overlap(*p, *taken) > share
}

// overlap returns the share of taken that p covers.
func (o *outline) overlap(p, taken backend.Pose) float64 {
	// This lays taken's points on p's pattern.
	cos, sin := p.Axes()
	x, y := (taken.X-p.X)/float64(p.Scale*p.Scale), (taken.Y-p.Y)/float64(p.Scale*p.Scale)
	onto := layout{x: cos*x - sin*y - o.center.x + o.width/2, y: sin*x + cos*y - o.center.y + o.height/2}
	onto.cos, onto.sin = backend.Pose{Angle: taken.Angle - p.Angle, Scale: taken.Scale / p.Scale}.Axes()
	if o.part != nil {
		covered := 0
		for _, spot := range o.spots {
			if x, y := onto.lay(spot.x, spot.y); x >= 0 && y >= 0 && x < o.width && y < o.height {
				covered += int(o.part[int(y)*int(o.width)+int(x)])
			}
		}
		return float64(covered) / float64(len(o.spots))
	}
	// Each of p's sides cuts a piece off taken's rectangle, which adds at most one corner.
	var room [2][8]point
	polygon := room[0][:4]
	for i, c := range [4]point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		polygon[i].x, polygon[i].y = onto.lay(o.center.x+c.x*o.width/2, o.center.y+c.y*o.height/2)
	}
	for i, line := range [4][3]float64{{1, 0, 0}, {0, 1, 0}, {-1, 0, o.width}, {0, -1, o.height}} {
		clipped := room[(i+1)%2][:0]
		for j, from := range polygon {
			to := polygon[(j+1)%len(polygon)]
			s, t := line[0]*from.x+line[1]*from.y+line[2], line[0]*to.x+line[1]*to.y+line[2]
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
	return min(1, area/(o.width*o.height*(onto.cos*onto.cos+onto.sin*onto.sin)))
}
