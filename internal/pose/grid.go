package pose

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// A grid is the pattern as a level of the frame's pyramid would show it: blurred, and sampled every so many pixels.
type grid struct {
	width, height int
	spacing       float64
	// cover is the share of each cell that comes from pixels that count, and planes holds the mean of those pixels.
	cover  []float32
	planes [][]float32
}

// Shares of a cell's cover.
const (
	// A pure cell owes next to nothing to whatever surrounds the part in a frame, which may have ten times its contrast.
	pure = 0.99
	// A known cell's value is good enough for its neighbour's slope.
	known = 0.5
)

// gridOf returns a part of the pattern as it is.
func gridOf(p *backend.Pattern, part image.Rectangle) *grid {
	g := &grid{width: part.Dx(), height: part.Dy(), spacing: 1, cover: cut(p.Mask, p.Width, part, 1)}
	for _, plane := range p.Planes {
		g.planes = append(g.planes, cut(plane, p.Width, part, unitOf(p)))
	}
	return g
}

// unitOf returns what a pattern's values are multiplied by in a grid, so that any range of them fits float32.
func unitOf(p *backend.Pattern) float64 { return 1 / math.Sqrt(p.Energy/float64(p.Count)) }

func cut[T uint8 | float64](plane []T, width int, part image.Rectangle, scale float64) []float32 {
	values := make([]float32, 0, part.Dx()*part.Dy())
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for _, v := range plane[y*width:][part.Min.X:part.Max.X] {
			values = append(values, float32(float64(v)*scale))
		}
	}
	return values
}

// at returns where a cell lies from the grid's middle, in the pattern's pixels.
func (g *grid) at(cell int) (u, v float64) {
	return (float64(cell%g.width) - float64(g.width-1)/2) * g.spacing, (float64(cell/g.width) - float64(g.height-1)/2) * g.spacing
}

// cells returns those that are pure, in blocks of 8×4 so that neighbours in the list are neighbours at any angle.
func (g *grid) cells() (cells []int) {
	for top := 0; top < g.height; top += 4 {
		for left := 0; left < g.width; left += 8 {
			for i := range 8 * 4 {
				if x, y := left+i%8, top+i/8; x < g.width && y < g.height && g.cover[y*g.width+x] >= pure {
					cells = append(cells, y*g.width+x)
				}
			}
		}
	}
	return cells
}

func (g *grid) knows(x, y int) bool {
	return x >= 0 && y >= 0 && x < g.width && y < g.height && g.cover[y*g.width+x] >= known
}

// inner returns the cells that are further than margin from any that is not known, along the axes and the diagonals.
func (g *grid) inner(cells []int, margin int) []int {
	return slices.DeleteFunc(slices.Clone(cells), func(cell int) bool {
		x, y := cell%g.width, cell/g.width
		for d := 1; d <= margin; d++ {
			if !g.knows(x-d, y) || !g.knows(x+d, y) || !g.knows(x, y-d) || !g.knows(x, y+d) ||
				d < margin && (!g.knows(x-d, y-d) || !g.knows(x+d, y-d) || !g.knows(x-d, y+d) || !g.knows(x+d, y+d)) {
				return true
			}
		}
		return false
	})
}

// reduce returns the pattern's own grid at a wider spacing, moved by shift cells each way.
func (g *grid) reduce(spacing, shift float64) *grid {
	r := &grid{width: g.width, height: g.height, spacing: spacing}
	if spacing > 1 {
		// The second cell from each edge then lies 1.3 to 1.8 cells inside it, which is just enough to be pure.
		r.width, r.height = max(1, int(float64(g.width)/spacing+0.4)), max(1, int(float64(g.height)/spacing+0.4))
	}
	blur := func(plane []float32) []float32 {
		return blurRows(blurRows(plane, g.width, r.width, spacing, shift), g.height, r.height, spacing, shift)
	}
	r.cover = blur(g.cover)
	for _, plane := range g.planes {
		values := blur(plane)
		for i, cover := range r.cover {
			values[i] /= max(cover, 1e-6)
		}
		r.planes = append(r.planes, values)
	}
	return r
}

// blurRows turns rows of some width into columns of n samples.
func blurRows(plane []float32, width, n int, spacing, shift float64) []float32 {
	// Each halving of the frame adds a variance of 3/4 of a pixel, which comes to this.
	variance := max((spacing*spacing-1)/4, 0.1)
	reach, height := 3*math.Sqrt(variance), len(plane)/width
	out := make([]float32, n*height)
	for i := range n {
		center := (float64(i)-float64(n-1)/2+shift)*spacing + float64(width-1)/2
		var weights []float32
		var total float32
		first := int(math.Ceil(center - reach))
		for x := first; float64(x) <= center+reach; x++ {
			weight := float32(math.Exp(-(float64(x) - center) * (float64(x) - center) / (2 * variance)))
			if total += weight; x >= 0 && x < width {
				weights = append(weights, weight)
			}
		}
		for y := 0; y < height && len(weights) > 0; y++ {
			var sum float32
			for k, v := range plane[y*width+max(first, 0):][:len(weights)] {
				sum += v * weights[k]
			}
			out[i*height+y] = sum / total
		}
	}
	return out
}

// sample interpolates the grid at a point from the grid's middle.
func (g *grid) sample(u, v float64) (values [3]float32, cover float32) {
	x, y := u/g.spacing+float64(g.width-1)/2, v/g.spacing+float64(g.height-1)/2
	left, top := int(math.Floor(x)), int(math.Floor(y))
	for i := range 4 {
		cx, cy := left+i%2, top+i/2
		if cx < 0 || cy < 0 || cx >= g.width || cy >= g.height {
			continue
		}
		weight := float32((1-math.Abs(x-float64(cx)))*(1-math.Abs(y-float64(cy)))) * g.cover[cy*g.width+cx]
		cover += weight
		for c, plane := range g.planes {
			values[c] += weight * plane[cy*g.width+cx]
		}
	}
	for c := range values {
		values[c] /= max(cover, 1e-6)
	}
	return values, cover
}

// values returns the colours of a cell.
func (g *grid) values(cell int) (values [3]float32) {
	for c, plane := range g.planes {
		values[c] = plane[cell]
	}
	return values
}

// radii returns the root mean square and the largest distance of the cells from the centre, and at least a cell each.
func (g *grid) radii(cells []int) (typical, largest float64) {
	for _, cell := range cells {
		u, v := g.at(cell)
		typical, largest = typical+u*u+v*v, max(largest, u*u+v*v)
	}
	return max(math.Sqrt(typical/float64(len(cells))), g.spacing), max(math.Sqrt(largest), g.spacing)
}

// moments gathers colours, to give their means and their spread about them.
type moments struct {
	count, squares float64
	sums           [3]float64
}

func (m *moments) add(values [3]float32) { m.weigh(values, 1) }

func (m *moments) weigh(values [3]float32, weight float64) {
	m.count += weight
	for c, v := range values {
		m.sums[c] += weight * float64(v)
		m.squares += weight * float64(v) * float64(v)
	}
}

// deviation returns the square of a colour's distance from the means.
func (m *moments) deviation(values [3]float32) (sum float64) {
	for c, v := range values {
		sum += (float64(v) - m.mean(c)) * (float64(v) - m.mean(c))
	}
	return sum
}

func (m *moments) mean(color int) float64 { return m.sums[color] / m.count }

// energy returns the sum of the squares of the distances from the means.
func (m *moments) energy() float64 {
	return max(0, m.squares-(m.sums[0]*m.sums[0]+m.sums[1]*m.sums[1]+m.sums[2]*m.sums[2])/max(m.count, 1e-9))
}

func (g *grid) moments(cells []int) (m moments) {
	for _, cell := range cells {
		m.add(g.values(cell))
	}
	return m
}

// likeness returns the ZNCC of the cells with what other gives for them, where that is known.
func (g *grid) likeness(cells []int, other func(cell int) (values [3]float32, cover float32)) float64 {
	var own, others, both moments
	for _, cell := range cells {
		if b, cover := other(cell); cover >= known/2 {
			a := g.values(cell)
			own.add(a)
			others.add(b)
			both.add([3]float32{a[0] + b[0], a[1] + b[1], a[2] + b[2]})
		}
	}
	return (both.energy() - own.energy() - others.energy()) / max(2*math.Sqrt(own.energy()*others.energy()), 1e-9)
}
