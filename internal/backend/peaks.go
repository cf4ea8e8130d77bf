package backend

import "math"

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

// A Peak is a position whose score is no worse than its eight neighbours'. The CUDA kernels write this struct as it is.
type Peak struct {
	Rank  Rank
	Score float32
	// The neighbours' scores, which mean nothing at the map's border.
	Left, Right, Above, Below float32
	_                         float32
}

// A Search asks for the peaks that rank from First to Last, both included.
type Search struct {
	LowerIsBetter bool
	First, Last   Rank
	// Peaks receives them in any order. If they don't all fit, it is filled with any of them.
	Peaks []Peak
	// Found receives their number, whether they fit or not.
	Found int
}

// FindPeaks carries out a search on a gray32f score map.
type FindPeaks struct {
	Scores Surface
	Search *Search
}
