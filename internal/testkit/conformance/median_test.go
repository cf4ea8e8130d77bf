package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
)

func referenceMedian(p picture, size int) picture {
	var square []float64
	want := painted(p.size, p.format, func(x, y, c int) float64 {
		square = square[:0]
		for i := range size * size {
			square = append(square, p.at(min(max(x+i%size-size/2, 0), p.size.X-1), min(max(y+i/size-size/2, 0), p.size.Y-1), c))
		}
		square = slices.DeleteFunc(square, math.IsNaN)
		numbers := len(square)
		if numbers <= size*size/2 {
			return math.NaN()
		}
		slices.Sort(square)
		middle := math.Abs(square[size*size/2])
		// Sorting does not tell −0 from +0, but the median is negative if most of the square is.
		if len(slices.DeleteFunc(square, math.Signbit)) < numbers-size*size/2 {
			return -middle
		}
		return middle
	})
	want.white = p.white
	return want
}

func medianTrial(rt route, p picture, size int) trial {
	return trial{
		run: func(t *testing.T, d *pixlane.Device) outcome {
			return outcome{pixels: rt.filter(t, d, p, op.Median{Size: size})}
		},
		verify: func(t *testing.T, got outcome) {
			report(t, rt.String(), got.pixels.difference(referenceMedian(p, size), sameBits))
		},
	}
}

func TestMedian(t *testing.T) {
	var s suite
	for _, f := range deviceFormats {
		for _, size := range someSizes(seeded("median " + f.String())) {
			s.add(fmt.Sprintf("%v/%s", f, sizeName(size)), func(r *rand.Rand) trial {
				return medianTrial(anyRoute(r, false), rough(r, size, f), pick(r, 3, 5))
			})
		}
	}
	s.run(t)
}

// A network that is wrong is so for some squares of two values, and most likely where they are about equally common.
func TestMedianOfCloseCalls(t *testing.T) {
	var s suite
	for _, f := range []format{gray8, gray16, gray32f, rgb8, {"rgba", "32f"}} {
		for _, size := range []int{3, 5} {
			s.add(fmt.Sprintf("%v/%d", f, size), func(r *rand.Rand) trial {
				p := even(image.Pt(400/f.samples()/16*16, scaled(199, 35)), f, 0)
				p.sprinkle(r, len(p.values)*7/10, float32(min(f.max(), 1e30)))
				return medianTrial(route{}, p, size)
			})
		}
	}
	s.run(t)
}

func TestMedianOfOddFloats(t *testing.T) {
	var s suite
	for i, values := range [][]float32{{nan, oddNaN, inf, 1}, {0, negativeZero}, {-inf, -1, -1e-42, 1e-42, nan}} {
		for _, size := range []int{3, 5} {
			s.add(fmt.Sprintf("%d/%d", i, size), func(r *rand.Rand) trial {
				p := blank(image.Pt(70, 13), gray32f)
				p.sprinkle(r, 10*len(p.values), values...)
				return medianTrial(anyRoute(r, false), p, size)
			})
		}
	}
	s.run(t)
}
