package backend

import (
	"io"

	"github.com/pixlane/pixlane/pixel"
)

// A Method is a way to score a window against a pattern. The CUDA kernels use the same numbers.
type Method int32

// The methods.
const (
	ZNCC Method = iota
	NCC
	SqDiff
	Edges // only for a Shape
)

// A Polarity says whether a part may be light where the pattern is dark.
type Polarity int32

// The polarities.
const (
	Same Polarity = iota
	Reversed
	Either
)

// Of returns what a normalised score counts as. No score becomes −0.
func (p Polarity) Of(score float32) float32 {
	if p == Reversed || p == Either && score < 0 {
		return 0 - score
	}
	return score
}

// Signs returns two factors. A score counts as the larger of its products with them.
func (p Polarity) Signs() (first, second float32) {
	return [...]float32{Same: 1, Reversed: -1, Either: 1}[p], [...]float32{Same: 1, Reversed: -1, Either: -1}[p]
}

// A Pattern is what a matcher looks for, made ready for frames of one sample type that are all grey or all colour.
// It never changes once made.
type Pattern struct {
	Width, Height int
	Method        Method
	Polarity      Polarity
	Frames        pixel.Type
	// Mask is 1 for each pixel that counts and 0 for the others, row by row. Count is the number of ones.
	Mask  []uint8
	Count int64
	// Planes holds the samples of each channel (grey, or red, green and blue), and 0 where the mask is.
	// For integer frames they are whole numbers, perhaps negative, whose squares sum to less than 2^67.
	// For float frames under ZNCC, each plane's mean has been subtracted.
	Planes [][]float64
	// Variance is that of the counted samples as the user gave them, added up over the channels.
	Variance float64

	// Sums holds the sum of each plane, for integer frames.
	Sums [3]int64
	// Squares is the sum of the squares of all planes, for integer frames under SqDiff.
	Squares int64
	// Spread is the pattern's part of a normalised score's denominator, for integer frames.
	Spread float32
	// Energy is the sum of the squares of all planes, for float frames.
	Energy float64
}

// SlowPattern is the area past which making a pattern ready takes too long for a cancelled search to wait for.
const SlowPattern = 1 << 20

// A Matcher is a pattern kept on a device.
type Matcher io.Closer

// Score fills Scores, a gray32f surface, with the score of each position of the pattern in Frame, which has as many
// colours as the pattern has planes, in any layout. Integer frames give the bits of Pattern.Score; float frames give
// Pattern.FloatScore within 1e-4 (relative for SqDiff), with the same bits on every run.
// The pattern's Polarity is then applied.
type Score struct {
	Scores, Frame Surface
	With          Matcher
	// Floor, if it is above 0, says that only the peaks that score so much are wanted. A position may then be given 0,
	// unless a score within Reach of it is that high.
	Floor float32
	// Spreads, which may be zero, is a second surface like Scores with SpreadsHeight rows, and both then come from Alloc.
	// A GPU notes in it where those peaks are, and what makes their details cheap.
	Spreads Surface
	// Serial tells its notes from those that earlier maps left there. If it does not, that only costs time.
	Serial uint32
}

// SpreadsHeight leaves room for a word for each kilobyte of a map of some height.
func SpreadsHeight(scores int) int { return scores + scores/256 + 2 }

// Luma stores IntegerLuma or FloatLuma of a colour surface in a grey one of the same sample type.
type Luma struct{ Dst, Src Surface }

// IntegerLuma returns BT.601 luma, rounded half up.
func IntegerLuma(r, g, b uint32) uint32 { return (299*r + 587*g + 114*b + 500) / 1000 }

// FloatLuma returns BT.601 luma. The conversions keep the products from being fused with the sums.
func FloatLuma(r, g, b float32) float32 {
	return float32(float64(0.299*float64(r)) + float64(0.587*float64(g)) + float64(0.114*float64(b)))
}
