package cputest

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Landscape returns a grey picture of hills some pixels wide, with cliffs, plains and grain, at any brightness and contrast.
func Landscape(r *rand.Rand, width, height int, format pixel.Format, hill float64) pixel.Image {
	var waves [6][3]float64
	for i := range waves {
		waves[i] = [3]float64{r.NormFloat64() * 2 / hill, r.NormFloat64() * 2 / hill, r.Float64() * 2 * math.Pi}
	}
	white := format.Type().Max()
	contrast, grain, cliff := []float64{white, white / 4, 4}[r.IntN(3)], []float64{0, 0.02, 0.1}[r.IntN(3)], float64(r.IntN(2))/5
	ground := []float64{contrast / 2, white - contrast/2}[r.IntN(2)]
	return Fill(Blank(width, height, format), func(x, y int) float64 {
		var v float64
		for _, w := range waves {
			v += math.Sin(w[0]*float64(x)+w[1]*float64(y)+w[2]) / 7
		}
		return math.Round(ground + contrast*max(-0.5, min(v+math.Copysign(cliff, v)+grain*r.NormFloat64(), 0.5)))
	})
}

// Floors returns some that test a sieve on this map: the usual ones, and the very scores of some of its best positions.
func Floors(r *rand.Rand, whole pixel.Image) []float32 {
	floors := []float32{[]float32{0.05, 0.6, 0.8, 1}[r.IntN(4)]}
	for _, draws := range []int{30, 1000} {
		best := 0.01
		for range draws {
			best = max(best, whole.At(r.IntN(whole.Width), r.IntN(whole.Height), 0))
		}
		floors = append(floors, float32(best))
	}
	return floors
}

// WantSifted holds a map to what backend.Score promises for a floor, and returns how many of its scores were left out.
func WantSifted(t *testing.T, got, whole pixel.Image, floor float32) (leftOut int) {
	t.Helper()
	for y := range whole.Height {
		for x, want := range pixel.Samples[float32](whole.Row(y)) {
			score := pixel.Samples[float32](got.Row(y))[x]
			if math.Float32bits(score) == math.Float32bits(want) {
				continue
			}
			near, best := image.Rect(x, y, x+1, y+1).Inset(-backend.Reach).Intersect(whole.Bounds()), want
			for j := near.Min.Y; j < near.Max.Y; j++ {
				best = max(best, slices.Max(pixel.Samples[float32](whole.Row(j))[near.Min.X:near.Max.X]))
			}
			if leftOut++; score != 0 || best >= floor {
				t.Fatalf("with a floor of %v, (%d,%d) scores %v and not %v; the best around it is %v", floor, x, y, score, want, best)
			}
		}
	}
	return leftOut
}
