package match

import (
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

func TestOutlinesEqualDirectSums(t *testing.T) {
	ring := func(x, y, w, h int) bool { return cputest.Disc(x, y, w, h) && !cputest.Disc(x-w/4, y-h/4, w/2, h/2) }
	cases := []struct {
		width, height int
		mask          cputest.Mask
		methods       []backend.Method
	}{
		{5, 3, cputest.Whole, methods[:1]}, {9, 30, cputest.Whole, methods}, {33, 40, cputest.Whole, methods[:1]},
		{11, 9, cputest.Ragged, methods}, {37, 29, ring, methods}, {64, 64, cputest.Disc, methods},
		{100, 100, cputest.Disc, methods[:1]}, {17, 256, cputest.Disc, methods},
	}
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		r := rand.New(rand.NewPCG(13, 14))
		// Even frames of 255 and of 127 fill the two parts of a tally.
		scenes := []func(int, int) float64{
			func(int, int) float64 { return float64(r.IntN(256)) },
			func(int, int) float64 { return float64(255 - r.IntN(200)/199) },
			func(x, _ int) float64 { return float64(127 * min(1, x/150)) },
		}
		for _, c := range cases {
			for i, scene := range scenes {
				frame := cputest.Fill(cputest.Blank(c.width+300+r.IntN(40), c.height+390+r.IntN(9), pixel.Gray8), scene)
				frame.Stride *= 1 - 2*r.IntN(2)
				p := cputest.Pattern(cputest.Noise(r, c.width, c.height, pixel.Gray8), c.methods[i%len(c.methods)], c.mask)
				scores, s := cputest.Blank(frame.Width-p.Width+1, frame.Height-p.Height+1, pixel.Gray32F), NewScorer(p, k, crew.New(1+i))
				s.Score(scores, frame)
				if s.plans[0].outline == nil {
					t.Errorf("method %d, %dx%d in tiles of %v: no outline was used", p.Method, p.Width, p.Height, s.plans[0].Tile)
				}
				check(t, p, frame, scores, 1+int(p.Count)/64*2)
			}
		}
	})
}

// Patterns of 16-bit or float samples can be sought in 8-bit frames, where their products outgrow a float64.
func TestWidePatternsOnBytes(t *testing.T) {
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		r := rand.New(rand.NewPCG(15, 16))
		bright := func(top int) func(int, int) float64 {
			return func(int, int) float64 { return float64(top - r.IntN(2)) }
		}
		frame := cputest.Fill(cputest.Blank(250, 250, pixel.Gray8), bright(255))
		for _, side := range []int{9, 41, 103} { // odd counts, whose products need every bit
			for _, top := range []int{1<<16 - 1, 1 << 20} {
				m := cputest.Fill(cputest.Blank(side, side, pixel.Gray32F), bright(top))
				p := cputest.Pattern(m, backend.NCC, cputest.Disc)
				p.Frames, p.Method = pixel.Uint8, backend.ZNCC
				p.Spread = cputest.Spread(p)
				check(t, p, frame, scoreMap(k, 2, p, frame), 11)
			}
		}
	})
}
