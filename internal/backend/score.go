package backend

import (
	"math"

	"github.com/pixlane/pixlane/internal/int128"
)

// A Window holds the exact sums over the counted pixels at one position in an integer frame.
type Window struct {
	Cross   int64    // pattern × frame, over all channels
	Squares int64    // frame², over all channels
	Sums    [3]int64 // frame, for each channel; only ZNCC needs them
}

// Score returns the score of a window of an integer frame.
func (p *Pattern) Score(w Window) float32 {
	if p.Method == SqDiff {
		return float32(float64(w.Squares - 2*w.Cross + p.Squares))
	}
	cross, spread := int128.From(w.Cross), int128.From(w.Squares)
	if p.Method == ZNCC {
		cross, spread = int128.Mul(p.Count, w.Cross), int128.Mul(p.Count, w.Squares)
		for c, sum := range w.Sums[:len(p.Planes)] {
			cross = cross.Sub(int128.Mul(p.Sums[c], sum))
			spread = spread.Sub(int128.Mul(sum, sum))
		}
	}
	return p.Normalize(Shrink(cross.Float64()), Shrink(spread.Float64()))
}

// Variance returns that of the window's samples, added up over the channels.
// It is rounded as a score's denominator is, so that a device can keep it from there.
func (w Window) Variance(count int64) float64 {
	spread := int128.Mul(count, w.Squares)
	for _, sum := range w.Sums {
		spread = spread.Sub(int128.Mul(sum, sum))
	}
	return float64(float32(spread.Float64())) / float64(count*count)
}

// Shrink rounds a term of a normalised score to float32, scaled so that a product of two terms stays in range.
func Shrink(term float64) float32 { return float32(term) * 0x1p-40 }

// Normalize returns cross / √(spread × p.Spread). It works in float32, which every GPU does fast.
// A window identical to the pattern scores exactly 1, because √(x×x) is x in binary floating point.
func (p *Pattern) Normalize(cross, spread float32) float32 {
	if spread == 0 {
		return 0
	}
	score := cross / float32(math.Sqrt(float64(float32(spread*p.Spread))))
	return max(-1, min(score, 1))
}

// Unscorable returns the score of a window that holds a sample that is not finite.
func (p *Pattern) Unscorable() float32 {
	if p.Method == SqDiff {
		return math.MaxFloat32
	}
	return 0
}

// An Estimate holds sums like those of a Window for a float frame, with the error that a Fourier transform leaves.
type Estimate struct {
	Cross, Squares float64
	Sums           [3]float64
}

// Noise bounds the error of an Estimate. Correlating the frame with a kernel of Euclidean norm 1 errs by at most
// Samples, and correlating its squares by at most Squares.
type Noise struct{ Samples, Squares float64 }

// Margin is how many times larger than its error a denominator must be, for a score to be taken from an Estimate.
const Margin = 1e5

// ScoreEstimate returns the score of a window of a float frame, or false if the noise drowns it,
// as happens to a window that is nearly even or that lies near far larger values.
func (p *Pattern) ScoreEstimate(e Estimate, noise Noise) (float32, bool) {
	n := float64(p.Count)
	value, doubt := e.Squares, noise.Squares*math.Sqrt(n)
	switch p.Method {
	case SqDiff:
		value += p.Energy - 2*e.Cross
		doubt += 2*noise.Samples*math.Sqrt(p.Energy) + p.Energy*0x1p-50
	case ZNCC:
		for _, sum := range e.Sums {
			value -= sum * sum / n
			doubt += 2 * noise.Samples * math.Abs(sum) / math.Sqrt(n)
		}
	}
	if !(value > Margin*doubt) {
		return 0, false
	}
	return p.FloatScore(e.Cross, value), true
}

// FloatScore finishes the score of a finite window of a float frame. squares is the sum of the squares of its samples
// (NCC), of their distances from their channel's mean (ZNCC), or of their distances from the pattern (SqDiff).
func (p *Pattern) FloatScore(cross, squares float64) float32 {
	switch {
	case p.Method == SqDiff:
		return float32(min(squares, math.MaxFloat32))
	case squares == 0:
		return 0
	}
	return float32(max(-1, min(cross/math.Sqrt(squares*p.Energy), 1)))
}
