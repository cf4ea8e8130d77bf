package match

import (
	"image"
	"math"

	"github.com/pixlane/pixlane/internal/backend"
)

// A hollow is how far each score around a peak falls short of a perfect one. That is +Inf where there is no score.
type hollow [2*backend.Reach + 1][2*backend.Reach + 1]float64

var (
	right, down = image.Pt(1, 0), image.Pt(0, 1)
	unknown     = math.Inf(1)
)

// hollowOf takes the map's bounds as seen from the peak.
func hollowOf(d *backend.Detail, bounds image.Rectangle, method backend.Method) (h hollow) {
	for y, row := range &d.Near {
		for x, score := range row {
			switch {
			case !image.Pt(x-backend.Reach, y-backend.Reach).In(bounds), score == math.MaxFloat32:
				h[y][x] = unknown
			case method == backend.SqDiff:
				h[y][x] = float64(score)
			default:
				h[y][x] = 1 - float64(score)
			}
		}
	}
	return h
}

func (h *hollow) at(step image.Point) float64 {
	if max(step.X, -step.X, step.Y, -step.Y) > backend.Reach {
		return unknown
	}
	return h[backend.Reach+step.Y][backend.Reach+step.X]
}

// A section is the parabola through the peak and the points one step before and after it.
// Unless those are known and no lower than the peak, its bend is unknown and its slope 0.
type section struct {
	step        image.Point
	slope, bend float64
}

func (h *hollow) section(step image.Point) section {
	before, middle, after := h.at(step.Mul(-1)), h.at(image.Point{}), h.at(step)
	if max(before, after) == unknown || min(before, after) < middle {
		return section{step: step, bend: unknown}
	}
	return section{step, (after - before) / 2, (before - middle) + (after - middle)}
}

// vertex returns how many steps from the peak the parabola turns: at most a half.
func (s section) vertex() float64 {
	if s.bend == 0 {
		return 0
	}
	return -s.slope / s.bend
}

// bottom returns how far from the peak the best fit lies.
//
// A pattern with a slanted edge makes a narrow valley. Steps along x and y climb its walls, where the scores follow no
// parabola, and tell little of its floor. So the paraboloid is fitted to the three steps in which the hollow bends least.
func (h *hollow) bottom() (dx, dy float64) {
	a, b, sum := h.flattest()
	u, v := a.vertex(), b.vertex()
	if total := a.bend + b.bend + sum.bend; total > 0 && total < unknown {
		// The first two slopes should add up to the third. The more a section bends, the more of the blame it takes.
		excess := (a.slope + b.slope - sum.slope) / total
		slopeA, slopeB := a.slope-excess*a.bend, b.slope-excess*b.bend
		cross := (sum.bend - a.bend - b.bend) / 2
		det := a.bend*b.bend - cross*cross
		// A bottom more than a step away is no longer among the points that it was fitted to.
		if p, q := cross*slopeB-b.bend*slopeA, cross*slopeA-a.bend*slopeB; max(p, -p, q, -q) < det {
			u, v = p/det, q/det
		}
	}
	return u*float64(a.step.X) + v*float64(b.step.X), u*float64(a.step.Y) + v*float64(b.step.Y)
}

// flattest returns two steps that lead to every position, and their sum. It is Gauss's reduction of a lattice.
func (h *hollow) flattest() (a, b, sum section) {
	a, b = h.section(right), h.section(down)
	for {
		if b.bend < a.bend {
			a, b = b, a
		}
		sum = h.section(a.step.Add(b.step))
		if difference := h.section(a.step.Sub(b.step)); difference.bend < sum.bend {
			b, sum = h.section(b.step.Mul(-1)), difference
		}
		if sum.bend >= b.bend {
			return a, b, sum
		}
		b = sum
	}
}

// leadsOutside reports whether the best fit may lie more than half a pixel past the map's border.
// A map that is one position wide has not been searched in that direction, and has no such border.
func (h *hollow) leadsOutside() bool {
	for _, in := range [...]image.Point{right, down, right.Mul(-1), down.Mul(-1)} {
		if h.lowest(in, -1) != unknown || h.lowest(in, 1) == unknown {
			continue
		}
		shortfall := h.at(image.Point{})
		first, second := h.lowest(in, 1)-shortfall, h.lowest(in, 2)-h.lowest(in, 1)
		switch {
		case shortfall <= first/8: // half a pixel further, the score would be more than perfect
		case second == unknown:
			return true
		case first <= second/2: // the parabola through the three turns within half a pixel
		case first >= 2*max(second, shortfall): // a spike, which fine grain makes only where it fits
		default:
			return true
		}
	}
	return false
}

// lowest returns the least of the row or the column that lies so many steps from the peak.
func (h *hollow) lowest(step image.Point, steps int) float64 {
	least := unknown
	for i := -backend.Reach; i <= backend.Reach; i++ {
		least = min(least, h.at(step.Mul(steps).Add(image.Pt(step.Y, step.X).Mul(i))))
	}
	return least
}
