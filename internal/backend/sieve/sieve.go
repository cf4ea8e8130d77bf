// Package sieve rules out the positions at which a grey pattern cannot reach some ZNCC score, for a small part of what
// scoring them costs. It never rules out one that can.
//
// The frame is added up in square cells. The windows that start in one cell, its phases, all hold the same blocks: the
// cells that lie wholly under the mask. Let p be the pattern with mean 0 and norm 1. A window with the score s, scaled
// and raised to fit p best, misses it by 1 − s². It cannot miss by less than that in the blocks' sums alone. So if u is
// what those sums show of p, and g is the window's sums less their mean,
//
//	s ≥ floor  implies  u·g ≥ √(|u|² − (1 − floor²)) × |g|.
//
// The u of the phases differ little. Each is a mix of four sets of weights and a small rest, so four sums over the blocks
// bound u·g for all of them.
package sieve

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Terms is the number of sets of weights.
const Terms = 4

// A Sieve is a pattern made ready for cells of one size.
type Sieve struct {
	Cell int // the side, in pixels
	// Blocks count cells from the one that the window starts in. Each has its Weights.
	Blocks  []image.Point
	Weights [][Terms]float32
	Phases  []Phase

	either bool
	shown  float64 // the least of any phase
}

// A Phase holds u for the windows that start at one pixel of a cell.
type Phase struct {
	// Mix is how much it has of each set of weights, and Rest the norm of what is left.
	Mix  [Terms]float32
	Rest float32
	// Shown is |u|².
	Shown float32
	_     [2]float32
}

// A Bound holds what the test of a cell needs beside its phases. The test is made in float32, from the sums over the
// blocks of d, d² and each weight × d, where d is a block less the first:
//
//	spread = squares − sum² / Blocks
//	rest   = √max(0, spread − Σ weighted² + Doubt × squares)
//	dot    = Σ Mix × weighted
//	most   = max(dot, Mirror × dot) + Rest × rest + Doubt × √squares
//
// A phase passes if Shown ≤ Miss, or if most > 0 and most² ≥ (Shown − Miss) × (spread − Doubt × squares).
type Bound struct {
	Blocks float32
	// Miss is 1 − floor², and Doubt the most that the sums can lose to rounding, in whatever order they are added.
	Miss, Doubt float32
	// Mirror is −1 if parts may have either polarity, and otherwise 1.
	Mirror float32
}

// Bound returns the one that keeps the windows that score at least floor, which is above 0.
func (s *Sieve) Bound(floor float32) Bound {
	const rounding = 1e-4 // of the scores, and of the test's last steps
	b := Bound{Blocks: float32(len(s.Blocks)), Miss: 1 - floor*floor + rounding, Doubt: float32(len(s.Blocks)+4) * 0x1p-21, Mirror: 1}
	if s.either {
		b.Mirror = -1
	}
	return b
}

// Cells returns how many cells the windows of a score map start in.
func (s *Sieve) Cells(scores image.Point) image.Point {
	return scores.Add(image.Pt(s.Cell-1, s.Cell-1)).Div(s.Cell)
}

func all(p *backend.Pattern) (sieves []*Sieve) {
	const fewestBlocks, mostBlocks, largest = 8, 4096, 1 << 20
	if p.Method != backend.ZNCC || p.Frames == pixel.Float32 || len(p.Planes) > 1 || len(p.Mask) > largest || slices.Min(p.Planes[0]) < 0 {
		return nil
	}
	samples, counted := integrate(p.Planes[0], p.Width), integrate(p.Mask, p.Width)
	// A float32 holds the sum of 16² samples of 16 bits exactly.
	for _, cell := range []int{2, 3, 4, 5, 6, 8, 10, 12, 16} {
		s := &Sieve{Cell: cell, either: p.Polarity == backend.Either}
		for y := cell; y+cell <= p.Height; y += cell {
			for x := cell; x+cell <= p.Width; x += cell {
				if side := 2*cell - 1; counted.square(x+cell-side, y+cell-side, side) == float64(side*side) {
					s.Blocks = append(s.Blocks, image.Pt(x, y).Div(cell))
				}
			}
		}
		if fewestBlocks <= len(s.Blocks) && len(s.Blocks) <= mostBlocks {
			s.learn(p, samples)
			sieves = append(sieves, s)
		}
	}
	return sieves
}

// learn takes as weights the mean of the phases, and how they change along x, along y and along both.
func (s *Sieve) learn(p *backend.Pattern, samples integral) {
	scale := 1 / (float64(s.Cell) * math.Sqrt(p.Variance*float64(p.Count)))
	if p.Polarity == backend.Reversed {
		scale = -scale
	}
	var sets [Terms]vector
	for k := range sets {
		sets[k] = make(vector, len(s.Blocks))
	}
	phases := make([]vector, s.Cell*s.Cell)
	for i := range phases {
		x, y, u := i%s.Cell, i/s.Cell, make(vector, len(s.Blocks))
		for k, block := range s.Blocks {
			u[k] = scale * samples.square(block.X*s.Cell-x, block.Y*s.Cell-y, s.Cell)
		}
		u.center()
		dx, dy := float64(2*x+1-s.Cell), float64(2*y+1-s.Cell)
		for k, weight := range [Terms]float64{1, dx, dy, dx * dy} {
			sets[k].add(weight, u)
		}
		phases[i] = u
	}
	s.Weights = make([][Terms]float32, len(s.Blocks))
	for k, set := range sets {
		set.standApart(sets[:k])
		for i, weight := range set {
			s.Weights[i][k] = float32(weight)
		}
	}
	s.shown = 1
	for _, u := range phases {
		shown := u.dot(u)
		phase, rest := Phase{Shown: float32(shown)}, shown
		for k, set := range sets {
			mix := u.dot(set)
			phase.Mix[k], rest = float32(mix), rest-mix*mix
		}
		phase.Rest = float32(math.Sqrt(max(0, rest)))
		s.Phases, s.shown = append(s.Phases, phase), min(s.shown, shown)
	}
}

// Edges returns the pixels that leave the mask and those that enter it, as a window moves a step right or down.
// They count from where it was, and there are as many of one as of the other.
func Edges(p *backend.Pattern, step image.Point) (leaving, entering []image.Point) {
	counts := func(at image.Point) bool {
		return at.In(image.Rect(0, 0, p.Width, p.Height)) && p.Mask[at.Y*p.Width+at.X] != 0
	}
	for y := range p.Height + 1 {
		for x := range p.Width + 1 {
			at := image.Pt(x, y)
			if before, after := counts(at), counts(at.Sub(step)); before && !after {
				leaving = append(leaving, at)
			} else if after && !before {
				entering = append(entering, at)
			}
		}
	}
	return leaving, entering
}
