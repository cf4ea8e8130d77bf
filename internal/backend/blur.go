package backend

import (
	"math"

	"github.com/pixlane/pixlane/pixel"
)

// Blur filters each lane of Src with a Gaussian: along the rows, and then down the columns. Past the edges, the edge
// pixel repeats. Dst has Src's size and format, and lies apart from it.
type Blur struct {
	Dst, Src Surface
	Sigma    float64 // above 0, and at most MaxSigma
}

const (
	// MaxSigma bounds the work for a pixel, and the error of its sums.
	MaxSigma = 100
	// MaxFixedRadius is the largest for which the errors of fixed point come to less than half a level.
	MaxFixedRadius = 15
	// FixedUnit is one level of an 8-bit sample in fixed point. The sum of two samples still fits an int16.
	FixedUnit = 64
)

// A Gaussian is the arithmetic of one pass of a blur. Starting from Bias, it adds for k from the radius down to 0
//
//	(sample[−k] + sample[k]) × Weights[k]
//
// rounding each step to float32. The last pass ends with Narrow to the type's maximum, or with Canonical.
//
// Fixed point is twice as fast on a CPU. There, samples are first multiplied by FixedUnit, weights are multiples of
// 2^−15, each product is rounded down to a whole number, and the last pass ends with ⌊sum / FixedUnit + ½⌋.
type Gaussian struct {
	Weights []float32 // the first is halved, since the centre is added to itself
	Fixed   bool
	Bias    float32 // what rounding down loses on average
}

// BlurRadius returns how far a blur reads to each side.
func BlurRadius(sigma float64) int { return int(math.Ceil(3 * sigma)) }

// Gaussian works out the arithmetic of the blur.
func (b *Blur) Gaussian() Gaussian {
	radius := BlurRadius(b.Sigma)
	// tails[k] is the sum of the weights from k outwards.
	tails := make([]float64, radius+2)
	for k := radius; k > 0; k-- {
		tails[k] = tails[k+1] + math.Exp(-float64(k*k)/(2*b.Sigma*b.Sigma))
	}
	tails[0] = tails[1] + 0.5

	g := Gaussian{Weights: make([]float32, radius+1), Fixed: b.Src.Format.Type() == pixel.Uint8 && radius <= MaxFixedRadius}
	share := func(k int) float64 { return tails[k] / (2 * tails[0]) }
	for k := range g.Weights {
		if g.Fixed { // Rounding the tails, not the weights, keeps their sum exact.
			g.Weights[k] = float32(math.Round(share(k)*0x1p15)-math.Round(share(k+1)*0x1p15)) * 0x1p-15
		} else {
			g.Weights[k] = float32(share(k) - share(k+1))
		}
	}
	if g.Fixed {
		g.Bias = float32((radius + 1) / 2)
	}
	return g
}
