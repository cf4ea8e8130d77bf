package pose

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// contours is the method Edges.
type contours struct {
	limits backend.Limits
	// side is that of a square as large as the pattern's bounds.
	side float64
	// sheets holds the pattern at each spacing that has been asked for.
	sheets map[float64]*sheet
}

// The most points in a stage: on a blurred level, with few on the frame, and with all.
const roughEdges, fewEdges, allEdges = 128, 256, 2048

// A sweep needs so many cells on the pattern's side, and so many edge points.
const minSide, minEdges = 20, 12

func newContours(full *grid, limits backend.Limits) contours {
	side := math.Sqrt(float64(full.width * full.height))
	return contours{limits, side, map[float64]*sheet{1: newSheet(full.spread(int(3*side/minSide) + 4))}}
}

func (c contours) sheet(spacing float64) *sheet {
	if c.sheets[spacing] == nil {
		c.sheets[spacing] = c.sheets[1].blurred(spacing)
	}
	return c.sheets[spacing]
}

func (c contours) whole() view { return view{grid: c.sheets[1].grid, directions: true, energy: 1} }

// views ends with the smallest level where edges are left that are not much lower than the pattern's own.
func (c contours) views(scale float64) []view {
	views := []view{c.view(1, lossless(scale))}
	for halvings := firstBlurred(scale); ; halvings++ {
		spacing := math.Ldexp(1, halvings) / scale
		if c.side/spacing < minSide || c.sheet(spacing).typical < 0.25*c.sheet(1).typical || len(c.edges(spacing)) < minEdges {
			return views
		}
		views = append(views, c.view(spacing, halvings))
	}
}

func (c contours) view(spacing float64, halvings int) view {
	s := c.sheet(spacing)
	field := *s.grid
	field.cover, field.planes = slices.Repeat([]float32{1}, len(s.cover)), [][]float32{make([]float32, len(s.cover)), make([]float32, len(s.cover))}
	v := view{grid: &field, directions: true, halvings: halvings, energy: 1, steadiness: 1, faint: backend.Faint * float64(s.typical)}
	trust := make([]float32, len(s.cover))
	for _, e := range c.edges(spacing) {
		x, y, reach := float64(e.u)/spacing+float64(s.width-1)/2, float64(e.v)/spacing+float64(s.height-1)/2, float64(hypot(e.du, e.dv))/spacing+0.3
		for row := max(0, int(math.Ceil(y-reach))); row <= min(s.height-1, int(y+reach)); row++ {
			for column := max(0, int(math.Ceil(x-reach))); column <= min(s.width-1, int(x+reach)); column++ {
				trust[row*s.width+column] = max(trust[row*s.width+column], min(1, e.length/hypot(e.du, e.dv)))
			}
		}
	}
	for cell, trust := range trust {
		if across, down := s.slopes(cell); trust > 0 && hypot(across, down) > lowEdge*s.typical/2 {
			weight := trust * min(1, 2*hypot(across, down)/s.typical-lowEdge) / hypot(across, down)
			field.planes[0][cell], field.planes[1][cell], v.cells = across*weight, down*weight, append(v.cells, cell)
		}
	}
	return v
}

// outlook allows for what lies on or next to a part, which turns more of its edges the more they are blurred.
func (c contours) outlook(v view, score, _ float64) backend.Outlook {
	if v.spacing == 1 && score == 1 {
		return backend.Outlook{Seen: 0.7, Unseen: 0.2} // as much as chance in picking the points comes to
	}
	return backend.Outlook{Seen: 0.3 * float32(score), Unseen: 0.33}
}

// edges returns the points of a level. One on a soft edge is found in a coarser sheet, and takes longer steps.
func (c contours) edges(spacing float64) (edges []edge) {
	own := c.sheet(spacing)
	longest := spacing
	for longest < max(4, 2*spacing) && 16*longest <= c.side {
		longest *= 2
	}
	for step := spacing; step <= longest; step *= 2 {
		for _, e := range c.sheet(step).ridges() {
			// The step that suits an edge is the shortest that takes in most of its height.
			rise := func(step float64) float32 { return c.sheet(step).rise(e) }
			if step > spacing && rise(step/2) > 0.75*rise(step) || step < longest && rise(step) < 0.7*rise(2*step) {
				continue
			}
			// What lies around the pattern is only a guess. A blurred level may have no edges but those that rest on it.
			switch e, found := own.settle(e); {
			case found && c.sheet(1).reaches(e, 1):
				edges = append(edges, e)
			case found && step == spacing && spacing > 1 && own.reaches(e, 0):
				e.length *= 0.3
				edges = append(edges, e)
			}
		}
	}
	var cubes, squares float32
	for _, e := range edges {
		cubes, squares = cubes+e.length*e.height*e.height*e.height, squares+e.length*e.height*e.height
	}
	return slices.DeleteFunc(edges, func(e edge) bool { return e.height < lowEdge*cubes/squares })
}

func (c contours) stage(v view, few bool) (s backend.Stage, all bool) {
	edges, most := c.edges(v.spacing), allEdges
	if s.Build.Stray = 0.4; v.spacing > 1 {
		most, s.Build.Stray = roughEdges, 1
	} else if few {
		most = fewEdges
	}
	if all = len(edges) <= most; len(edges) < 8 {
		return s, all
	}
	edges = spreadOut(edges, most, v.spacing)
	var length, heights, squares, fit float32
	for _, e := range edges {
		length, heights, squares = length+e.length, heights+e.length*e.height, squares+e.length*(e.u*e.u+e.v*e.v)
		s.Reach = max(s.Reach, hypot(e.u, e.v)+3.2*hypot(e.du, e.dv))
	}
	s.Build.Radius, s.Build.Stride, s.Build.Contrast = max(float32(math.Sqrt(float64(squares/length))), 1), float32(1.5*v.spacing), heights/length
	// An edge is placed the better the higher and the sharper it is, and the less what lies around the pattern can move it.
	weight := func(e edge) float32 {
		weight := e.length * min(1, e.height/s.Build.Contrast) / hypot(e.du, e.dv)
		if !c.sheet(1).reaches(e, 2) {
			return weight * 0.1
		}
		return weight
	}
	for _, e := range edges {
		fit += weight(e)
	}
	s.Count, s.Clusters = len(edges), make([]backend.Cluster, (len(edges)+backend.ClusterSize-1)/backend.ClusterSize)
	for i := range len(s.Clusters) * backend.ClusterSize {
		e := edges[min(i, len(edges)-1)]
		if i >= len(edges) {
			e.length = 0
		}
		to, lane := &s.Clusters[i/backend.ClusterSize], i%backend.ClusterSize
		to.X[lane], to.Y[lane], to.Weights[lane], to.Values[lane] = e.u, e.v, e.length/length, e.height
		to.Terms[0][lane], to.Terms[1][lane], to.Terms[2][lane] = e.du, e.dv, weight(e)/fit
	}
	s.Build.Yield = c.yield(edges, float64(s.Build.Radius), func(e edge) float32 { return weight(e) / fit })
	return s, all
}

// yield returns what turns the edges' pulls into the least-squares error of a pose.
func (c contours) yield(edges []edge, radius float64, weight func(edge) float32) (yield [4][4]float32) {
	turns, scales := freedom(c.limits)
	units := [4]float64{1, 1, turns / radius, scales / radius}
	var products [terms][terms]float64
	for _, e := range edges {
		x, y := e.du/hypot(e.du, e.dv), e.dv/hypot(e.du, e.dv)
		moves := [4]float32{x, y, e.v*x - e.u*y, e.u*x + e.v*y}
		for i, a := range moves {
			for j, b := range moves {
				products[i][j] += float64(weight(e)*a*b) * units[i] * units[j]
			}
		}
	}
	for i := range units {
		products[i][i] += poseRestraint
	}
	inverse := invert(products, len(units))
	for i := range units {
		for j := range units {
			yield[i][j] = float32(-inverse[i][j] * units[i] * units[j])
		}
	}
	return yield
}

// spreadOut returns at most so many edges, which are evenly spread and stand for all.
func spreadOut(edges []edge, most int, spacing float64) (kept []edge) {
	// Neighbours in the list should be neighbours, and face the same way.
	block := func(e edge) image.Point {
		return image.Pt(int(math.Floor(float64(e.u)/spacing/8)), int(math.Floor(float64(e.v)/spacing/8)))
	}
	slices.SortStableFunc(edges, func(a, b edge) int {
		return cmp.Or(block(a).Y-block(b).Y, block(a).X-block(b).X, cmp.Compare(a.du, b.du))
	})
	if len(edges) <= most {
		return edges
	}
	var length float32
	for _, e := range edges {
		length += e.length
	}
	each := length / float32(most)
	due := each / 2
	for _, e := range edges {
		if due -= e.length; due < 0 {
			shares := float32(math.Ceil(float64(-due / each)))
			due, e.length = due+shares*each, shares*each
			kept = append(kept, e)
		}
	}
	return kept
}
