package pose

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// A prober makes the probes of a grid, for a level that has been halved so many times.
type prober struct {
	*grid
	halvings int
	// chosen holds the cells that spots are put near, the most wanted first.
	chosen []int
}

// newProber ranks the cells by lot, in which those far from the mean weigh more.
// A few spots then stand for all the cells, even if the pattern is mostly blank.
func newProber(g *grid, cells []int, halvings int) prober {
	level, random := g.moments(cells), rand.New(rand.NewPCG(1, 1))
	type ticket struct {
		cell int
		wait float64
	}
	tickets := make([]ticket, len(cells))
	for i, cell := range cells {
		weight := level.energy() / level.count
		for c, plane := range g.planes {
			d := float64(plane[cell]) - level.mean(c)
			weight += d * d
		}
		tickets[i] = ticket{cell, random.ExpFloat64() / weight}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.wait, b.wait) })
	p := prober{grid: g, halvings: halvings}
	for _, t := range tickets[:min(len(tickets), 2*backend.MaxSpots)] {
		p.chosen = append(p.chosen, t.cell)
	}
	return p
}

// probe returns false if nothing is left of the pattern at this angle and scale.
func (p prober) probe(angle, scale float64) (backend.Probe, bool) {
	pose := backend.Pose{Angle: float32(angle), Scale: float32(scale)}
	pixel := math.Ldexp(1, p.halvings)
	cos, sin := pose.Axes()
	cos, sin = cos/pixel, sin/pixel
	// The first cell lies on a pixel. At right angles they all do, so a part that was pasted in is seen exactly.
	u, v := p.at(0)
	x0, y0 := -(cos*u + sin*v), -(cos*v - sin*u)

	// A thin mask has to make do with spots that the background gets into.
	const nearlyPure = 0.97
	spots := p.spots(x0, y0, cos, sin, nearlyPure)
	if 2*len(spots) < min(len(p.chosen), backend.MaxSpots) {
		spots = p.spots(x0, y0, cos, sin, known/2)
	}
	var box image.Rectangle
	var level moments
	for _, s := range spots {
		box = box.Union(image.Rectangle{s.at, s.at.Add(image.Pt(1, 1))})
		level.add(s.values)
	}
	if level.energy() <= 1e-9*level.squares {
		return backend.Probe{}, false
	}
	pose.X, pose.Y = (x0-float64(box.Min.X)+0.5)*pixel-0.5, (y0-float64(box.Min.Y)+0.5)*pixel-0.5
	probe := backend.Probe{Pose: pose, Width: box.Dx(), Height: box.Dy(), Spots: make([]backend.Spot, len(spots))}
	for i, s := range spots {
		probe.Spots[i].X, probe.Spots[i].Y = uint16(s.at.X-box.Min.X), uint16(s.at.Y-box.Min.Y)
		for c, value := range s.values {
			probe.Spots[i].Values[c] = float32((float64(value) - level.mean(c)) / math.Sqrt(level.energy()))
		}
	}
	return probe, true
}

type spot struct {
	at     image.Point
	values [3]float32
}

// spots returns, row by row, the pixels with enough cover that lie nearest the chosen cells, and then those around them.
func (p prober) spots(x0, y0, cos, sin float64, enough float32) (spots []spot) {
	tried := make(map[image.Point]bool, 2*backend.MaxSpots)
	for _, nudge := range [...][2]float64{{0, 0}, {-0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}, {0.5, -0.5}} {
		for _, cell := range p.chosen {
			u, v := p.at(cell)
			at := image.Pt(int(math.Round(x0+cos*u+sin*v+nudge[0])), int(math.Round(y0+cos*v-sin*u+nudge[1])))
			if len(spots) == backend.MaxSpots || tried[at] {
				continue
			}
			tried[at] = true
			x, y := (float64(at.X)-x0)/(cos*cos+sin*sin), (float64(at.Y)-y0)/(cos*cos+sin*sin)
			if values, cover := p.sample(cos*x-sin*y, sin*x+cos*y); cover >= enough {
				spots = append(spots, spot{at, values})
			}
		}
	}
	slices.SortFunc(spots, func(a, b spot) int { return cmp.Or(a.at.Y-b.at.Y, a.at.X-b.at.X) })
	return spots
}
