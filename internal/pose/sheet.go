package pose

import (
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// A sheet is a grey grid that has values everywhere. Its cover only says where edges count.
type sheet struct {
	*grid
	// typical is the height of a typical edge.
	typical float32
}

const (
	// onPattern is the cover that an edge needs.
	onPattern = 0.55
	// lowEdge is the share of a typical edge's height below which one is left out.
	lowEdge = 0.3
)

// An edge is a point on one, in the pattern's pixels.
type edge struct {
	u, v   float32
	du, dv float32 // a step across it, towards the light
	// height is the rise over two steps, and length how much of the edge it stands for.
	height, length float32
}

func hypot(x, y float32) float32 { return float32(math.Sqrt(float64(x*x + y*y))) }

// spread returns the grid with a margin, and gives each cell that is not known the mean of its nearest that are.
// That is the best guess at what surrounds a part, and it makes no edge where the mask ends.
func (g *grid) spread(margin int) *grid {
	s := &grid{width: g.width + 2*margin, height: g.height + 2*margin, spacing: 1}
	s.cover, s.planes = make([]float32, s.width*s.height), [][]float32{make([]float32, s.width*s.height)}
	for y := range g.height {
		copy(s.cover[(y+margin)*s.width+margin:], g.cover[y*g.width:][:g.width])
		copy(s.planes[0][(y+margin)*s.width+margin:], g.planes[0][y*g.width:][:g.width])
	}
	// rounds holds in which each cell gets its value, or 0 until that is known.
	rounds, front := make([]int32, len(s.cover)), []int{}
	for cell, cover := range s.cover {
		if cover != 0 {
			rounds[cell], front = 1, append(front, cell)
		}
	}
	for i := 0; i < len(front); i++ {
		cell, sum, count := front[i], float32(0), float32(0)
		for y := max(cell/s.width-1, 0); y <= min(cell/s.width+1, s.height-1); y++ {
			for x := max(cell%s.width-1, 0); x <= min(cell%s.width+1, s.width-1); x++ {
				if near := y*s.width + x; rounds[near] == 0 {
					rounds[near], front = rounds[cell]+1, append(front, near)
				} else if rounds[near] < rounds[cell] {
					sum, count = sum+s.planes[0][near], count+1
				}
			}
		}
		if count > 0 {
			s.planes[0][cell] = sum / count
		}
	}
	return s
}

func newSheet(g *grid) *sheet {
	// By these weights, neither noise nor blank paper counts for much.
	var cubes, squares float64
	s := &sheet{grid: g}
	for cell, cover := range g.cover {
		if cover >= onPattern {
			height := float64(hypot(s.slopes(cell)))
			cubes, squares = cubes+height*height*height, squares+height*height
		}
	}
	s.typical = float32(cubes / max(squares, 1e-30))
	return s
}

// blurred returns the sheet at a wider spacing.
func (s *sheet) blurred(spacing float64) *sheet {
	values, mask := *s.grid, *s.grid
	values.cover, mask.planes = slices.Repeat([]float32{1}, len(s.cover)), nil
	g := values.reduce(spacing, 0)
	g.cover = mask.reduce(spacing, 0).cover
	return newSheet(g)
}

func (s *sheet) nearest(x, y int) float32 {
	return s.planes[0][max(0, min(y, s.height-1))*s.width+max(0, min(x, s.width-1))]
}

func (s *sheet) slopes(cell int) (across, down float32) {
	x, y := cell%s.width, cell/s.width
	row := func(y int) [3]float32 { return [3]float32{s.nearest(x-1, y), s.nearest(x, y), s.nearest(x+1, y)} }
	return backend.Slopes(row(y-1), row(y), row(y+1))
}

// value interpolates the sheet at a point from its middle.
func (s *sheet) value(u, v float32) float32 {
	x, y := float64(u)/s.spacing+float64(s.width-1)/2, float64(v)/s.spacing+float64(s.height-1)/2
	left, top := math.Floor(x), math.Floor(y)
	pair := func(y int) float32 {
		return s.nearest(int(left), y) + float32(x-left)*(s.nearest(int(left)+1, y)-s.nearest(int(left), y))
	}
	return pair(int(top)) + float32(y-top)*(pair(int(top)+1)-pair(int(top)))
}

// rise returns how much lighter the sheet is a cell after an edge than a cell before it.
func (s *sheet) rise(e edge) float32 {
	zoom := float32(s.spacing) / hypot(e.du, e.dv)
	return s.value(e.u+zoom*e.du, e.v+zoom*e.dv) - s.value(e.u-zoom*e.du, e.v-zoom*e.dv)
}

// ridges returns the cells where the slope is steeper than on either side.
func (s *sheet) ridges() (edges []edge) {
	for cell, cover := range s.cover {
		across, down := s.slopes(cell)
		height := hypot(across, down)
		if cover < known || height <= lowEdge*s.typical/2 {
			continue
		}
		// Along the nearer axis, the cells on either side are a whole one away.
		next, along := 1, max(across, -across)
		if max(down, -down) > along {
			next, along = s.width, max(down, -down)
		}
		if cell >= next && cell+next < len(s.cover) && height > hypot(s.slopes(cell-next)) && height >= hypot(s.slopes(cell+next)) {
			u, v := s.at(cell)
			step := float32(s.spacing)
			edges = append(edges, edge{float32(u), float32(v), step * across / height, step * down / height, height, step * height / along})
		}
	}
	return edges
}

// settle moves and turns an edge until a reading of this sheet finds it just there, and reports whether that came about.
func (s *sheet) settle(e edge) (edge, bool) {
	for range 12 {
		profile := backend.ProfileAt(e.u, e.v, e.du, e.dv, s.value)
		across, along, offset, likeness := profile.Edge(e.height)
		if !(likeness > 0 && across > 0) {
			break
		}
		e.height = hypot(across, along)
		if max(offset, -offset) < 0.002 && max(along, -along) < 0.01*across {
			return e, true
		}
		cos, sin := across/e.height, along/e.height
		e.u, e.v, e.du, e.dv = e.u+offset*e.du, e.v+offset*e.dv, cos*e.du-sin*e.dv, cos*e.dv+sin*e.du
	}
	return e, false
}

// reaches reports whether the pattern counts so many steps to either side of an edge.
func (s *sheet) reaches(e edge, steps float32) bool {
	_, before := s.sample(float64(e.u-steps*e.du), float64(e.v-steps*e.dv))
	_, after := s.sample(float64(e.u+steps*e.du), float64(e.v+steps*e.dv))
	return min(before, after) >= onPattern
}
