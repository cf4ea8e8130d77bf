package pose

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
)

// A window that nearly matches is taken for a sum of these terms. The least-squares share of each is a weighted sum of
// the window's samples, and the weights depend on the pattern alone.
const (
	// What the pattern gains from a small error of each kind, in the order of backend.Reading.
	shiftX = iota
	shiftY
	turn
	growth
	// The pattern itself.
	contrast
	// Light that changes across the window, which would otherwise pass for a shift.
	glareX
	glareY
	shadeX
	shadeY
	terms
)

// How much a term's share is held back, relative to its size. That keeps a disc from spinning, and lets a shift have
// the benefit of the doubt where uneven light would look the same.
const (
	poseRestraint  = 0.002
	lightRestraint = 0.02
)

// newStage makes a stage of the grid's pure cells. An angle or a scale that the limits fix is given no error.
// Cells within margin of the mask's edge count towards the score alone, since a frame mixes the background in there.
func newStage(g *grid, limits backend.Limits, margin int, tolerance float64) backend.Stage {
	cells := g.cells()
	level := g.moments(cells)
	radius, reach := g.radii(cells)
	f := newFit(g, cells, margin, radius, limits)
	weights, norm := f.weights(), math.Sqrt(level.energy())

	clusters := (len(cells) + backend.ClusterSize - 1) / backend.ClusterSize
	s := backend.Stage{
		Clusters: make([]backend.Cluster, clusters*len(g.planes)), Count: len(cells),
		Radius: float32(radius), Reach: float32(reach), Stride: float32(min(g.spacing, radius/2)), Tolerance: float32(tolerance * g.spacing),
	}
	for c, plane := range g.planes {
		for i := range clusters * backend.ClusterSize {
			cluster, lane, cell := &s.Clusters[c*clusters+i/backend.ClusterSize], i%backend.ClusterSize, cells[min(i, len(cells)-1)]
			u, v := g.at(cell)
			if cluster.X[lane], cluster.Y[lane] = float32(u), float32(v); i >= len(cells) {
				continue
			}
			if cluster.Counts[lane], cluster.Values[lane] = 1, float32((float64(plane[cell])-level.mean(c))/norm); !f.takes[cell] {
				continue
			}
			t := f.termsAt(c, cell)
			for kind, unit := range [4]float64{1, 1, radius, radius} {
				var sum float64
				for k := range terms {
					sum += weights[kind][k] * (t[k] - f.means[c][k])
				}
				cluster.Errors[kind][lane] = float32(sum * norm / unit)
			}
		}
	}
	return s
}

// A fit holds the sums of the products of the terms over some cells, each taken about its mean in each colour.
type fit struct {
	*grid
	takes         []bool
	radius        float64
	turns, scales float64 // 1, or 0 if fixed
	level         moments
	means         [3][terms]float64
	products      [terms][terms]float64
}

func newFit(g *grid, cells []int, margin int, radius float64, limits backend.Limits) *fit {
	f := &fit{grid: g, radius: radius, takes: make([]bool, len(g.cover))}
	if limits.MinAngle < limits.MaxAngle {
		f.turns = 1
	}
	if limits.MinScale < limits.MaxScale {
		f.scales = 1
	}
	// A pattern that is mostly edge has to be fitted on that.
	inner := g.inner(cells, margin)
	if whole, kept := g.moments(cells), g.moments(inner); 2*kept.energy() >= whole.energy() {
		cells = inner
	}
	f.level = g.moments(cells)

	for c := range g.planes {
		var sums [terms]float64
		for _, cell := range cells {
			t := f.termsAt(c, cell)
			for i, a := range &t {
				sums[i] += a
				for j, b := range t[:i+1] {
					f.products[i][j] += a * b
				}
			}
			f.takes[cell] = true
		}
		for i := range terms {
			f.means[c][i] = sums[i] / float64(len(cells))
			for j := range i + 1 {
				f.products[i][j] -= f.means[c][i] * sums[j]
				f.products[j][i] = f.products[i][j]
			}
		}
	}
	return f
}

// slope returns the change of a colour for each of the pattern's pixels in one direction, as far as that is known.
func (g *grid) slope(plane []float32, x, y, dx, dy int) float64 {
	before, after, span := y*g.width+x, y*g.width+x, 0.0
	if g.knows(x-dx, y-dy) {
		before, span = before-dx-dy*g.width, span+1
	}
	if g.knows(x+dx, y+dy) {
		after, span = after+dx+dy*g.width, span+1
	}
	return float64(plane[after]-plane[before]) / (max(span, 1) * g.spacing)
}

func (f *fit) termsAt(color, cell int) [terms]float64 {
	plane, x, y := f.planes[color], cell%f.width, cell/f.width
	u, v := f.at(cell)
	u, v = u/f.radius, v/f.radius
	value, dx, dy := float64(plane[cell])-f.level.mean(color), f.slope(plane, x, y, 1, 0), f.slope(plane, x, y, 0, 1)
	return [terms]float64{
		shiftX: dx, shiftY: dy, turn: f.turns * (v*dx - u*dy), growth: f.scales * (u*dx + v*dy),
		contrast: value, glareX: u, glareY: v, shadeX: u * value, shadeY: v * value,
	}
}

// weights returns the inverse of the restrained products. Row k turns a window's products with the terms into the
// share of term k.
func (f *fit) weights() (inverse [terms][terms]float64) {
	m := f.products
	for i := range terms {
		switch {
		case i < contrast:
			m[i][i] += poseRestraint * (f.products[shiftX][shiftX] + f.products[shiftY][shiftY])
		case i > contrast:
			m[i][i] *= 1 + lightRestraint
		}
		m[i][i] += 1e-12 * f.products[contrast][contrast]
		inverse[i][i] = 1
	}
	// The matrix is positive definite, so elimination needs no pivoting.
	for i := range terms {
		pivot := m[i][i]
		for k := range terms {
			m[i][k], inverse[i][k] = m[i][k]/pivot, inverse[i][k]/pivot
		}
		for row := range terms {
			for k, factor := 0, m[row][i]; k < terms && row != i; k++ {
				m[row][k], inverse[row][k] = m[row][k]-factor*m[i][k], inverse[row][k]-factor*inverse[i][k]
			}
		}
	}
	return inverse
}
