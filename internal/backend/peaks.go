package backend

import (
	"image"
	"math"
)

// A Rank orders the positions of a score map from best to worst, with ties by y and then x.
// Its high half is the Grade of the score, and its low half is y × width + x.
type Rank uint64

// Grade maps scores to integers, so that a better score has a lower one.
func Grade(score float32, lowerIsBetter bool) uint32 {
	if !lowerIsBetter {
		score = -score
	}
	bits := math.Float32bits(score + 0) // adding 0 turns −0 into 0
	if int32(bits) < 0 {
		return ^bits
	}
	return bits | 1<<31
}

// Position returns the place in a map of this width that has the rank.
func (r Rank) Position(width int) image.Point {
	return image.Pt(int(uint32(r))%width, int(uint32(r))/width)
}

// A Search asks for the peaks that rank from First to Last, both included.
// A peak is a position whose score is no worse than its eight neighbours'.
type Search struct {
	LowerIsBetter bool
	First, Last   Rank
	// Peaks receives them in any order. If they don't all fit, it is filled with any of them.
	Peaks []Rank
	// Found receives their number, whether they fit or not.
	Found int
	// Details receives those of all the peaks, if the device can add them for less than a Describe costs. If not, it is emptied.
	Details []Detail
}

// Reach is how far from a peak the scores of its Detail go.
const Reach = 2

// A Detail is what a match needs to know of its peak. The CUDA kernels write this struct as it is.
type Detail struct {
	// Variance is that of the window's counted samples, added up over the colours, or 0 if one is not finite.
	// Integer frames give the bits of Window.Variance.
	Variance float64
	// Near holds the scores around the peak, by row and column. Past the map's border they mean nothing.
	Near [2*Reach + 1][2*Reach + 1]float32
	_    float32
}

// FindPeaks carries out a search on the map that a Score has filled.
type FindPeaks struct {
	Of     Score
	Search *Search
}

// Describe fills in the details of some peaks of the map that a Score has filled.
type Describe struct {
	Of      Score
	Peaks   []Rank
	Details []Detail
}
