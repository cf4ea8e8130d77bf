// Package match makes score maps by Fourier correlation of overlapping tiles, as package fftplan lays out.
//
// A pair of tiles passes through three sweeps, each working on strips that fit the first-level cache. The first loads
// columns and transforms them. The second turns rows into strips, transforms them, multiplies them by the spectra of the
// pattern and the mask, and transforms them back. The third transforms the columns back and scores them. Where the
// mask has an outline, its sums skip the transforms and are made in the third sweep.
package match

import (
	"image"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

// A Scorer scores one pattern in frames of any size. It is safe for concurrent use.
type Scorer struct {
	pattern *backend.Pattern
	kernels kernel.Strips
	crew    *crew.Crew
	*kept
}

// kept is what a scorer holds on to between frames.
type kept struct {
	sifter func() *sifter

	mu    sync.Mutex
	plans []*plan // the most recently used last
}

// keptPlans bounds the spectra that a scorer holds on to when frames keep changing size.
const keptPlans = 3

// NewScorer returns a scorer that runs the kernels on the crew's threads.
func NewScorer(p *backend.Pattern, kernels kernel.Set, c *crew.Crew) *Scorer {
	sifter := sync.OnceValue(func() *sifter { return newSifter(p, vec.Named(kernels.Name())) })
	return &Scorer{pattern: p, kernels: kernels, crew: c, kept: &kept{sifter: sifter}}
}

// On returns the same scorer with another crew.
func (s Scorer) On(c *crew.Crew) *Scorer {
	s.crew = c
	return &s
}

// Score fills the whole map, as backend.Score says.
func (s *Scorer) Score(scores, frame pixel.Image) {
	whole := image.Pt(s.pattern.Width, s.pattern.Height)
	if grid, block := cut(whole, scores.Bounds().Size(), maxPoints(s.pattern)); block == whole {
		s.scoreGrid(scores, frame, grid)
	} else {
		s.scoreBlocks(scores, frame, grid, block)
	}
	s.polarize(scores)
}

func (s *Scorer) polarize(scores pixel.Image) {
	polarity := s.pattern.Polarity
	if polarity == backend.Same {
		return
	}
	s.crew.Run(scores.Height, func(_, y int) {
		row := pixel.Samples[float32](scores.Row(y))
		for x, score := range row {
			row[x] = polarity.Of(score)
		}
	})
}

// Release drops the spectra and the scratch memory that the scorer keeps between frames.
func (s *Scorer) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.plans = nil
}

// align makes tiles yield whole strips, where they yield more than one and there is a tile to their right.
func align(g fftplan.Grid, size image.Point) fftplan.Grid {
	if g.Columns > 1 && g.StepX > lanes {
		g.StepX -= g.StepX % lanes
		g.Columns = ceilDiv(size.X, g.StepX)
	}
	return g
}

// cost estimates a grid's time in passes over one point. It leaves the threads out, so that float scores, whose last
// bits depend on the grid, are the same for any number of them.
func cost(g fftplan.Grid) float64 {
	const (
		fixedPasses = 4  // loading, transposing and multiplying
		stripPoints = 20 // calling the kernels for a strip
		// From 2^15 points on, each doubling spills more of the planes from the caches, until at 2^19 all has spilled.
		spillPasses, spillFrom, spillTo = 2.3, 15, 19
	)
	passes := func(n int) int { return bits.Len(uint(n)) / 2 }
	points := float64(g.Width * g.Height)
	spill := spillPasses * (max(spillFrom, min(math.Log2(points), spillTo)) - spillFrom)
	perPoint := float64(passes(g.Width)+passes(g.Height)+fixedPasses) + spill
	return float64(g.Pairs()) * perPoint * (points + stripPoints*float64(g.Width+g.Height)/lanes)
}

const (
	// maxScratch bounds the bytes of all threads' planes together, unless a single pair of tiles needs more.
	maxScratch = 128 << 20
	// threadPoints is how much of a tile it takes to keep one more thread busy, if they share each sweep.
	threadPoints = 1 << 15
)

// staff returns the crews that share out the pairs and the strips of each pair. One of them is a single thread:
// threads take a pair each, unless pairs are so large or so few that it is quicker to share them.
func (s *Scorer) staff(p *plan, pairs int) (across, within *crew.Crew) {
	across, within = s.crew.AtMost(maxScratch/p.planeBytes()), s.crew.AtMost(p.Width*p.Height/threadPoints)
	const sharing = 1.1 // strips move between the threads' caches
	if sharing*float64(pairs)/float64(within.Size()) < float64(ceilDiv(pairs, across.Size())) {
		return s.crew.AtMost(1), within
	}
	return across, s.crew.AtMost(1)
}

func (s *Scorer) scoreGrid(scores, frame pixel.Image, grid fftplan.Grid) {
	p := s.planFor(grid.Tile)
	across, within := s.staff(p, grid.Pairs())
	pairs := make([]*pair, across.Size())
	across.Run(grid.Pairs(), func(worker, i int) {
		if pairs[worker] == nil {
			pairs[worker] = p.takePair(within)
		}
		pairs[worker].score(tilesOf(scores, frame, grid, i))
	})
	for _, used := range pairs {
		if used != nil {
			p.putPair(used)
		}
	}
}

// tilesOf returns a grid's i'th pair.
func tilesOf(scores, frame pixel.Image, grid fftplan.Grid, i int) (tiles [2]tile) {
	for part := range tiles {
		n := 2*i + part
		corner := image.Pt(n%grid.Columns*grid.StepX, n/grid.Columns*grid.StepY)
		yield := image.Rect(0, 0, grid.StepX, grid.StepY).Add(corner).Intersect(scores.Bounds())
		if !yield.Empty() {
			tiles[part].scores = scores.Region(yield)
			// One column more lets the vector kernels fill a table to its end.
			tiles[part].frame = frame.Region(image.Rect(0, 0, grid.Width+1, grid.Height).Add(corner))
		}
	}
	return tiles
}

func (s *Scorer) planFor(t fftplan.Tile) *plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	var p *plan
	if i := slices.IndexFunc(s.plans, func(p *plan) bool { return p.Tile == t }); i >= 0 {
		p = s.plans[i]
		s.plans = slices.Delete(s.plans, i, i+1)
	} else {
		p = newPlan(s.pattern, t, outlineOf(s.pattern, t), s.kernels, s.crew)
		s.plans = slices.Delete(s.plans, 0, max(0, len(s.plans)+1-keptPlans))
	}
	s.plans = append(s.plans, p)
	return p
}
