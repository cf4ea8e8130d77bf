package pose

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

type point struct{ x, y float64 }

// side is positive if p lies to the right of the line from a to b, as seen on screen. It is twice their triangle's area.
func side(a, b, p point) float64 { return (b.x-a.x)*(p.y-a.y) - (b.y-a.y)*(p.x-a.x) }

// An outline is the extent of a pattern, from its centre.
type outline struct {
	width, height float64
	// hull holds the pixels that count and that can be the furthest in some direction.
	hull []point
}

func outlineOf(p *backend.Pattern) outline {
	o := outline{width: float64(p.Width), height: float64(p.Height)}
	var left, right []point
	// bend keeps a chain down one side convex.
	bend := func(chain []point, x, y int, sign float64) []point {
		next := point{float64(x) - (o.width-1)/2, float64(y) - (o.height-1)/2}
		for n := len(chain); n >= 2 && sign*side(chain[n-2], chain[n-1], next) <= 0; n-- {
			chain = chain[:n-1]
		}
		return append(chain, next)
	}
	for y := range p.Height {
		row := p.Mask[y*p.Width:][:p.Width]
		if first := slices.Index(row, 1); first >= 0 {
			last := len(row) - 1
			for row[last] == 0 {
				last--
			}
			left, right = bend(left, first, y, -1), bend(right, last, y, 1)
		}
	}
	o.hull = slices.Concat(left, right)
	return o
}

// extent returns the least and the most coordinates of the pixels that count.
func (o outline) extent(p backend.Pose) (least, most point) {
	cos, sin := p.Axes()
	least, most = point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, h := range o.hull {
		x, y := p.X+cos*h.x+sin*h.y, p.Y-sin*h.x+cos*h.y
		least, most = point{min(least.x, x), min(least.y, y)}, point{max(most.x, x), max(most.y, y)}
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
	cos, sin := p.Axes()
	for i, c := range [4]point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		u, v := c.x*o.width/2, c.y*o.height/2
		corners[i] = point{p.X + cos*u + sin*v, p.Y - sin*u + cos*v}
	}
	return corners
}

// overlap returns the share of taken's rectangle that p's covers.
func (o outline) overlap(p, taken backend.Pose) float64 {
	if math.Hypot(p.X-taken.X, p.Y-taken.Y) >= math.Hypot(o.width, o.height)*float64(p.Scale+taken.Scale)/2 {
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

// A crowd holds poses in square cells, so that a pose is compared only with those within a cell's side of it.
type crowd struct {
	side  float64
	cells map[image.Point][]backend.Pose
}

func newCrowd(side float64) crowd { return crowd{side, map[image.Point][]backend.Pose{}} }

func (c crowd) cell(p backend.Pose) image.Point {
	return image.Pt(int(math.Floor(p.X/c.side)), int(math.Floor(p.Y/c.side)))
}

func (c crowd) add(p backend.Pose) { c.cells[c.cell(p)] = append(c.cells[c.cell(p)], p) }

// has reports whether a pose near p clashes with it.
func (c crowd) has(p backend.Pose, clashes func(other backend.Pose) bool) bool {
	for _, step := range [...]image.Point{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		if slices.ContainsFunc(c.cells[c.cell(p).Add(step)], clashes) {
			return true
		}
	}
	return false
}
