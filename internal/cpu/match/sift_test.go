package match

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

// guarded returns a copy whose last row ends where memory does, or whose first starts where it does.
func guarded(t *testing.T, m pixel.Image, atEnd bool) pixel.Image {
	memory := cputest.Guarded(t, len(m.Pix))
	if atEnd {
		memory = memory[len(memory)-len(m.Pix):]
	}
	m.Pix = memory[:copy(memory, m.Pix)]
	return m
}

func TestSiftingKeepsThePeaks(t *testing.T) {
	cases := 300
	if testing.Short() {
		cases = 40
	}
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		leftOut := 0
		for i := range cases {
			r := rand.New(rand.NewPCG(uint64(i), 2))
			largest := []int{20, 70, 245}[r.IntN(3)]
			size, mapSize := image.Pt(12+r.IntN(largest), 12+r.IntN(largest)), image.Pt(53+r.IntN(120), 1+r.IntN(120))
			frame := guarded(t, cputest.Landscape(r, size.X+mapSize.X-1, size.Y+mapSize.Y-1, pixel.Gray8, float64(5+r.IntN(size.X/2))), i%2 == 0)
			cut := frame.Region(image.Rectangle{Max: size}.Add(image.Pt(r.IntN(mapSize.X), r.IntN(mapSize.Y))))
			p := cputest.Pattern(cut, backend.ZNCC, []cputest.Mask{cputest.Whole, cputest.Disc, cputest.Ring}[r.IntN(3)])
			p.Polarity, p.Variance = backend.Polarity(i%3), float64(p.Spread)*0x1p40/float64(p.Count*p.Count)
			if p.Spread == 0 {
				continue
			}
			s, whole := NewScorer(p, k, crew.New(2)), cputest.Blank(mapSize.X, mapSize.Y, pixel.Gray32F)
			s.Score(whole, frame)
			for _, floor := range cputest.Floors(r, whole) {
				got := cputest.Noise(r, mapSize.X, mapSize.Y, pixel.Gray32F)
				s.Sift(got, frame, floor)
				cputest.WantSifted(t, got, whole, floor)
				// Whatever it costs.
				if f := s.sifter(); len(f.Sieves) > 0 && f.sift(s.crew, got, frame, r.IntN(len(f.Sieves)), floor, math.Inf(1)) {
					leftOut += cputest.WantSifted(t, got, whole, floor)
				}
			}
		}
		if leftOut == 0 {
			t.Error("no sieve ruled anything out")
		}
	}, "avx2", "avx512", "neon")
}
