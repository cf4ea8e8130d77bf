package pose

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// A fanner makes the fans of a view.
type fanner struct {
	view
	// chosen holds the cells that spots are put near, the most wanted first.
	chosen   []int
	maxSpots int
	level    moments
	// least is the smallest size, as a share of its own, of the parts that a probe serves.
	least float32
	// outlook is that of a fan that keeps such shares of a part's score, and of the view's energy.
	outlook func(score, energy float64) backend.Outlook
}

func newFanner(v view, least float64, outlook func(score, energy float64) backend.Outlook) fanner {
	most := backend.MaxTaps / 3
	if v.directions {
		most = backend.MaxTaps / 2
	}
	return fanner{view: v, chosen: v.lottery(v.cells, 2*most), maxSpots: most, level: v.moments(v.cells), least: float32(least), outlook: outlook}
}

// lottery draws up to so many cells, of which those far from the mean weigh more.
// A few then stand for all, even if the pattern is mostly blank.
func (g *grid) lottery(cells []int, most int) (drawn []int) {
	level, random := g.moments(cells), rand.New(rand.NewPCG(1, 1))
	type ticket struct {
		cell int
		wait float64
	}
	tickets := make([]ticket, len(cells))
	for i, cell := range cells {
		tickets[i] = ticket{cell, random.ExpFloat64() / (level.energy()/level.count + level.deviation(g.values(cell)))}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.wait, b.wait) })
	for _, t := range tickets[:min(len(tickets), most)] {
		drawn = append(drawn, t.cell)
	}
	return drawn
}

// appendFans appends as few fans as serve a run of angles. An angle at which nothing is left of the pattern gets none.
func (f fanner) appendFans(fans []backend.Fan, poses []backend.Pose) []backend.Fan {
	// The first of ever more equal parts is tried, until it makes a good fan. The others then most likely do too.
	for parts := (len(poses) + backend.MaxProbes - 1) / backend.MaxProbes; ; parts += (parts + 7) / 8 {
		parts = min(parts, len(poses))
		part := func(i int) []backend.Pose { return poses[i*len(poses)/parts : (i+1)*len(poses)/parts] }
		fan, good := f.fan(part(0))
		if good {
			fans = append(fans, fan)
		} else if parts < len(poses) {
			continue
		}
		for i := 1; i < parts; i++ {
			fans = f.appendFans(fans, part(i))
		}
		return fans
	}
}

// A layout puts the pattern on a level's pixels, with the point that it turns about near pixel 0.
type layout struct{ x, y, cos, sin float64 }

func (f fanner) layout(p backend.Pose) (l layout) {
	l.cos, l.sin = p.Axes()
	if l.cos, l.sin = math.Ldexp(l.cos, -f.halvings), math.Ldexp(l.sin, -f.halvings); f.spacing == 1 {
		// At right angles every cell then lies on a pixel, so a part that was pasted in is seen exactly.
		u, v := f.at(0)
		if int(math.Round(float64(p.Angle)/90))&1 == 1 {
			u, v = v, u
		}
		l.x, l.y = u-math.Floor(u), v-math.Floor(v)
	}
	return l
}

func (l layout) lay(u, v float64) (x, y float64) {
	return l.x + l.cos*u + l.sin*v, l.y + l.cos*v - l.sin*u
}

// under returns what a layout puts at a place of the level.
func (f fanner) under(l layout, x, y float64) (values [3]float32, cover float32) {
	zoom := l.cos*l.cos + l.sin*l.sin
	x, y = (x-l.x)/zoom, (y-l.y)/zoom
	if values, cover = f.sample(l.cos*x-l.sin*y, l.sin*x+l.cos*y); !f.directions {
		return values, cover
	}
	x, y = layout{cos: l.cos, sin: l.sin}.lay(float64(values[0]), float64(values[1]))
	return [3]float32{float32(x / math.Sqrt(zoom)), float32(y / math.Sqrt(zoom))}, 1
}

// nearlyPure is the cover that a spot needs at every angle.
const nearlyPure = 0.97

func (f fanner) covers(layouts []layout, x, y float64, enough float32) bool {
	return !slices.ContainsFunc(layouts, func(l layout) bool {
		_, cover := f.under(l, x, y)
		return cover < enough
	})
}

// fan returns one for all the poses, and whether it serves each about as well as a fan of its own would.
func (f fanner) fan(poses []backend.Pose) (fan backend.Fan, good bool) {
	var layouts, smallest []layout
	for _, p := range poses {
		layouts, smallest = append(layouts, f.layout(p)), append(smallest, f.layout(backend.Pose{Angle: p.Angle, Scale: p.Scale * f.least}))
	}
	alone, energy := len(poses) == 1, f.commonEnergy(layouts)
	if energy < 0.75 {
		return fan, false
	}
	spots := f.spots(layouts, slices.Concat(layouts, smallest), nearlyPure)
	if 2*len(spots) < min(len(f.chosen), f.maxSpots) {
		if !alone {
			return fan, false
		}
		spots = f.spots(layouts, layouts, known/2) // a thin mask has to make do with spots that the background gets into
	}
	var probes [][]float64
	for _, l := range layouts {
		probe, enough := f.probe(l, spots)
		if probe == nil || !enough && !alone {
			return fan, false
		}
		probes = append(probes, probe)
	}
	basis, kept := f.basisOf(probes)
	if basis == nil {
		return fan, false
	}
	var box image.Rectangle
	for _, at := range spots {
		box = box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
	}
	fan = backend.Fan{Width: box.Dx(), Height: box.Dy(), Rank: len(basis), Outlook: f.outlook(math.Sqrt(kept), energy)}
	for _, at := range spots {
		fan.Spots = append(fan.Spots, backend.Spot{X: uint16(at.X - box.Min.X), Y: uint16(at.Y - box.Min.Y)})
	}
	size := math.Ldexp(1, f.halvings)
	for i, p := range poses {
		p.X, p.Y = (layouts[i].x-float64(box.Min.X)+0.5)*size-0.5, (layouts[i].y-float64(box.Min.Y)+0.5)*size-0.5
		fan.Probes = append(fan.Probes, backend.Probe{Pose: p})
	}
	f.mix(&fan, basis, probes)
	return fan, true
}

// commonEnergy returns the least share of the view's energy that a layout puts where all of them put the pattern.
func (f fanner) commonEnergy(layouts []layout) float64 {
	least := 1.0
	for i := 0; i < 3 && len(layouts) > 1 && !f.directions; i++ {
		var all, common moments
		for _, cell := range f.chosen {
			all.add(f.values(cell))
			if x, y := layouts[i*(len(layouts)-1)/2].lay(f.at(cell)); f.covers(layouts, x, y, nearlyPure) {
				common.add(f.values(cell))
			}
		}
		least = min(least, common.energy()/all.energy())
	}
	return least
}

// spots returns, row by row, the pixels that lie nearest the chosen cells, and then those around them.
// The layouts take turns at putting the cells there, and each spot has enough cover in all the guards.
func (f fanner) spots(layouts, guards []layout, enough float32) (spots []image.Point) {
	tried := make(map[image.Point]bool, 2*f.maxSpots)
	for round, nudge := range [...][2]float64{{0, 0}, {-0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}, {0.5, -0.5}} {
		for i, cell := range f.chosen {
			x, y := layouts[(i+round*len(layouts)/5)%len(layouts)].lay(f.at(cell))
			at := image.Pt(int(math.Round(x+nudge[0])), int(math.Round(y+nudge[1])))
			if len(spots) < f.maxSpots && !tried[at] && f.covers(guards, float64(at.X), float64(at.Y), enough) {
				spots = append(spots, at)
			}
			tried[at] = true
		}
	}
	slices.SortFunc(spots, func(a, b image.Point) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	return spots
}

// probe returns what a layout puts on the spots of each plane in turn, with a length of 1, and whether that is enough
// of the pattern. Under ZNCC the means are subtracted. It returns nil if nothing is left.
func (f fanner) probe(l layout, spots []image.Point) (probe []float64, enough bool) {
	var seen moments
	probe = make([]float64, len(f.planes)*len(spots))
	for i, at := range spots {
		values, _ := f.under(l, float64(at.X), float64(at.Y))
		seen.add(values)
		for c := range f.planes {
			probe[c*len(spots)+i] = float64(values[c])
		}
	}
	enough = seen.squares >= min(f.level.squares/3, 40)
	if !f.directions {
		for i := range probe {
			probe[i] -= seen.mean(i / len(spots))
		}
		enough = seen.energy()/seen.count >= 0.35*f.level.energy()/f.level.count
	}
	if product(probe, probe) <= 1e-9*seen.squares {
		return nil, false
	}
	return normalize(probe), enough
}

// basisOf returns the fewest basic patterns that keep enough of every probe's energy, and the least share that they keep.
func (f fanner) basisOf(probes [][]float64) (basis [][]float64, kept float64) {
	basis = make([][]float64, backend.MaxRank)
	for k := range basis {
		basis[k] = probes[k*len(probes)/min(len(probes), len(basis))%len(probes)]
	}
	// This is subspace iteration, which tends to the principal components.
	for range 6 {
		for k, old := range basis {
			basis[k] = make([]float64, len(old))
			for _, probe := range probes {
				addTo(basis[k], product(probe, old), probe)
			}
			for range 2 { // the second round mends the first one's rounding
				for _, earlier := range basis[:k] {
					addTo(basis[k], -product(basis[k], earlier), earlier)
				}
			}
			normalize(basis[k])
		}
	}
	enough := 0.95
	if f.directions {
		enough = 0.85
	}
	for _, rank := range [...]int{1, 4, 8, 12} {
		kept = 1
		for _, probe := range probes {
			shares := mixture(probe, basis[:rank])
			kept = min(kept, product(shares, shares))
		}
		if kept >= enough {
			return basis[:rank], kept
		}
	}
	return nil, 0
}

// mix fills in a fan's basis and mixtures, so that a perfect part scores 1 or, under ZNCC, the share that is kept.
func (f fanner) mix(fan *backend.Fan, basis, probes [][]float64) {
	var mixtures [][]float64
	longest := 0.0
	for _, probe := range probes {
		shares := normalize(mixture(probe, basis))
		if f.directions {
			perfect := product(shares, mixture(directionsOf(probe), basis))
			for k := range shares {
				shares[k] /= perfect
			}
		}
		mixtures, longest = append(mixtures, shares), max(longest, math.Sqrt(product(shares, shares)))
	}
	fan.Basis = make([][backend.MaxRank]float32, len(basis[0]))
	for k, basic := range basis {
		for i, v := range basic {
			fan.Basis[i][k] = float32(v * longest)
		}
		for i, shares := range mixtures {
			fan.Probes[i].Mixture[k] = float32(shares[k] / longest)
		}
	}
}

// directionsOf returns a probe's vectors, each with a length of 1.
func directionsOf(probe []float64) []float64 {
	units, n := make([]float64, len(probe)), len(probe)/2
	for i := range n {
		length := max(math.Hypot(probe[i], probe[n+i]), 1e-9)
		units[i], units[n+i] = probe[i]/length, probe[n+i]/length
	}
	return units
}

// overhangOf returns a route's overhang.
func overhangOf(fans []backend.Fan) (overhang [10]int) {
	for _, fan := range fans {
		var xs, ys []int
		for _, s := range fan.Spots {
			xs, ys = append(xs, int(s.X)), append(ys, int(s.Y))
		}
		slices.Sort(xs)
		slices.Sort(ys)
		for tenths, last := 0, len(xs)-1; tenths < len(overhang); tenths++ {
			n := min((tenths*len(xs)+9)/10, last)
			overhang[tenths] = max(overhang[tenths], xs[n], ys[n], xs[last]-xs[last-n], ys[last]-ys[last-n])
		}
	}
	return overhang
}

func mixture(probe []float64, basis [][]float64) (shares []float64) {
	for _, basic := range basis {
		shares = append(shares, product(probe, basic))
	}
	return shares
}

func product(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func addTo(sum []float64, share float64, of []float64) {
	for i, v := range of {
		sum[i] += share * v
	}
}

// normalize gives v a length of 1, or of 0 if it is only rounding, and returns it.
func normalize(v []float64) []float64 {
	length := math.Sqrt(product(v, v))
	if length < 1e-9 {
		length = math.Inf(1)
	}
	for i := range v {
		v[i] /= length
	}
	return v
}
