package backend

import (
	"math"
	"math/bits"

	"github.com/pixlane/pixlane/pixel"
)

// Resize gives each sample of Dst the mean of Src over a box, which is as in [Axis] both ways. The two have one layout.
//
// Samples times their weights are summed down each column and then across, in order and in float32, each step rounded,
// except that an integer sample's product is fused with its sum. The sum is divided by Divisor, and stored as Narrow or
// Canonical does. A sample with no weight is left out.
// Where the boxes are Large the sums are exact instead, or in float64 for floats, and are stored as Quotient does.
type Resize struct {
	Dst, Src Surface
	// Sum leaves the division out. Src's sides are then whole multiples of Dst's, and integers may get a wider type.
	Sum bool
}

// An Axis is the boxes along one side. The box of a new pixel has that pixel's centre, and is as long as the new pixel
// or an old one, whichever is longer: the first gives the mean by area, and the second is linear interpolation.
// A box that would stick out is moved in, which repeats the edge.
type Axis struct {
	// Lengths are whole numbers, of which an old pixel has Pixel. Box i starts at Start + i×Step.
	Pixel, Box, Start, Step int32
	// From is the number of old pixels.
	From int32
	// Scale times a length is a weight in float32. It is a power of two, so it rounds nothing, and keeps sums in range.
	Scale float32
}

// Axes returns the boxes along the rows and down the columns.
func (k *Resize) Axes() (across, down Axis) {
	return axisOf(k.Src.Width, k.Dst.Width), axisOf(k.Src.Height, k.Dst.Height)
}

func axisOf(from, to int) Axis {
	old, step, start := 2*to, 2*from, min(from-to, 0)
	unit := gcd(gcd(old, step), -start)
	box := max(old, step) / unit
	return Axis{
		Pixel: int32(old / unit), Box: int32(box), Start: int32(start / unit), Step: int32(step / unit),
		From: int32(from), Scale: 1 / float32(int(1)<<bits.Len(uint(box-1))),
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Span returns the first old pixel in box i, and how much of that pixel lies before the box.
func (a Axis) Span(i int) (first, before int) {
	old := int64(a.Pixel)
	start := min(max(int64(a.Start)+int64(i)*int64(a.Step), 0), int64(a.From)*old-int64(a.Box))
	return int(start / old), int(start % old)
}

// Overlap returns how much of the old pixel first + n lies in a box with that Span. Past the box it is zero.
func (a Axis) Overlap(before, n int) int {
	return max(min(before+int(a.Box), (n+1)*int(a.Pixel))-max(before, n*int(a.Pixel)), 0)
}

// Reach returns the most old pixels that a box can overlap.
func (a Axis) Reach() int { return int((a.Box + 2*a.Pixel - 2) / a.Pixel) }

// Large reports whether a box is over 16 pixels long. Up to there, float32 holds every sum of whole 16-bit pixels.
func Large(across, down Axis) bool { return across.Box > 16*across.Pixel || down.Box > 16*down.Pixel }

// Area returns what a sum of samples times their overlaps is divided by.
func (k *Resize) Area(across, down Axis) float64 {
	if k.Sum {
		return 1
	}
	return float64(across.Box) * float64(down.Box)
}

// Divisor is Area for weights in float32.
func (k *Resize) Divisor(across, down Axis) float32 {
	return float32(k.Area(across, down)) * across.Scale * down.Scale
}

// Quotient returns sum / area as a sample of type t. An integer is rounded half to even.
func Quotient(sum, area float64, t pixel.Type) float32 {
	if t == pixel.Float32 {
		return Canonical(float32(sum / area))
	}
	return float32(min(math.RoundToEven(sum/area), t.Max()))
}
