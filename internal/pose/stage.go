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

// A picking is some of a grid's cells, with weights by which they stand for all.
type picking struct {
	cells   []int
	weights []float32 // by cell, and they sum to 1
}

// pick takes up to so many cells, evenly, but more of those that are far from the mean or on a slope.
func (g *grid) pick(cells []int, most int) picking {
	if len(cells) <= most {
		p := picking{cells, make([]float32, len(g.cover))}
		for _, cell := range cells {
			p.weights[cell] = 1 / float32(len(cells))
		}
		return p
	}
	level, steepness := g.moments(cells), func(cell int) (sum float64) {
		for _, plane := range g.planes {
			dx, dy := g.slope(plane, cell%g.width, cell/g.width, 1, 0), g.slope(plane, cell%g.width, cell/g.width, 0, 1)
			sum += dx*dx + dy*dy
		}
		return sum
	}
	allSteepness := 1e-30
	for _, cell := range cells {
		allSteepness += steepness(cell)
	}
	p, due := picking{weights: make([]float32, len(g.cover))}, 0.5
	var total float32
	for _, cell := range cells {
		chance := min(1, float64(most-1)/3*(1/level.count+level.deviation(g.values(cell))/max(level.energy(), 1e-30)+steepness(cell)/allSteepness))
		if due -= chance; due <= 0 {
			due++
			p.cells, p.weights[cell], total = append(p.cells, cell), float32(1/chance), total+float32(1/chance)
		}
	}
	for _, cell := range p.cells {
		p.weights[cell] /= total
	}
	return p
}

func (g *grid) weighed(cells []int, weights []float32) (m moments) {
	for _, cell := range cells {
		m.weigh(g.values(cell), float64(weights[cell]))
	}
	return m
}

// newStage makes a stage for ZNCC. An angle or a scale that the limits fix is given no error.
// Cells within margin of the mask's edge count towards the score alone, since a frame mixes the background in there.
func newStage(g *grid, p picking, limits backend.Limits, margin int) backend.Stage {
	cells, level := p.cells, g.weighed(p.cells, p.weights)
	radius, reach := g.radii(cells)
	f := newFit(g, p, margin, radius, limits)
	weights, norm := f.weights(), math.Sqrt(level.energy())

	clusters := (len(cells) + backend.ClusterSize - 1) / backend.ClusterSize
	s := backend.Stage{
		Clusters: make([]backend.Cluster, clusters*len(g.planes)), Count: len(cells), Reach: float32(reach),
		Build: backend.Build{Radius: float32(radius), Stride: float32(min(g.spacing, radius/2)), Contrast: float32(norm)},
	}
	for c, plane := range g.planes {
		for i := range clusters * backend.ClusterSize {
			cluster, lane, cell := &s.Clusters[c*clusters+i/backend.ClusterSize], i%backend.ClusterSize, cells[min(i, len(cells)-1)]
			u, v := g.at(cell)
			if cluster.X[lane], cluster.Y[lane] = float32(u), float32(v); i >= len(cells) {
				continue
			}
			if cluster.Weights[lane], cluster.Values[lane] = p.weights[cell], float32((float64(plane[cell])-level.mean(c))/norm); !f.takes[cell] {
				continue
			}
			t := f.termsAt(c, cell)
			for kind, unit := range [4]float64{1, 1, radius, radius} {
				var sum float64
				for k := range terms {
					sum += weights[kind][k] * (t[k] - f.means[c][k])
				}
				cluster.Terms[kind][lane] = float32(sum * norm / unit)
			}
		}
	}
	return s
}

// freedom is 1 for each of the angle and the scale that may change, and 0 for one that is fixed.
func freedom(limits backend.Limits) (turns, scales float64) {
	if limits.MinAngle < limits.MaxAngle {
		turns = 1
	}
	if limits.MinScale < limits.MaxScale {
		scales = 1
	}
	return turns, scales
}

// A fit holds the weighted sums of the products of the terms over some cells, each taken about its mean in each colour.
type fit struct {
	*grid
	takes         []bool
	radius        float64
	turns, scales float64 // their freedom
	level         moments
	means         [3][terms]float64
	products      [terms][terms]float64
}

func newFit(g *grid, p picking, margin int, radius float64, limits backend.Limits) *fit {
	f := &fit{grid: g, radius: radius, takes: make([]bool, len(g.cover))}
	f.turns, f.scales = freedom(limits)
	// A pattern that is mostly edge has to be fitted on that.
	cells := g.inner(p.cells, margin)
	if whole, kept := g.weighed(p.cells, p.weights), g.weighed(cells, p.weights); 2*kept.energy() < whole.energy() {
		cells = p.cells
	}
	f.level = g.weighed(cells, p.weights)

	for c := range g.planes {
		var sums [terms]float64
		for _, cell := range cells {
			t := f.termsAt(c, cell)
			for i, a := range &t {
				a *= float64(p.weights[cell])
				sums[i] += a
				for j, b := range t[:i+1] {
					f.products[i][j] += a * b
				}
			}
			f.takes[cell] = true
		}
		for i := range terms {
			f.means[c][i] = sums[i] / f.level.count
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
func (f *fit) weights() [terms][terms]float64 {
	m := f.products
	for i := range terms {
		switch {
		case i < contrast:
			m[i][i] += poseRestraint * (f.products[shiftX][shiftX] + f.products[shiftY][shiftY])
		case i > contrast:
			m[i][i] *= 1 + lightRestraint
		}
		m[i][i] += 1e-12 * f.products[contrast][contrast]
	}
	return invert(m, terms)
}

// invert takes the first n rows and columns of a matrix that is positive definite there, and so needs no pivoting.
func invert(m [terms][terms]float64, n int) (inverse [terms][terms]float64) {
	for i := range n {
		inverse[i][i] = 1
	}
	for i := range n {
		pivot := m[i][i]
		for k := range n {
			m[i][k], inverse[i][k] = m[i][k]/pivot, inverse[i][k]/pivot
		}
		for row := range n {
			for k, factor := 0, m[row][i]; k < n && row != i; k++ {
				m[row][k], inverse[row][k] = m[row][k]-factor*m[i][k], inverse[row][k]-factor*inverse[i][k]
			}
		}
	}
	return inverse
}
