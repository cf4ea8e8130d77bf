package match

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

func TestBlocksEqualDirectSums(t *testing.T) {
	corner := func(x, y, w, h int) bool { return 3*x > 2*w && 3*y > 2*h } // leaves some blocks empty
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		r := rand.New(rand.NewPCG(17, 18))
		for _, format := range []pixel.Format{pixel.Gray8, pixel.Gray16, pixel.BGRA8, pixel.RGB16} {
			for i, mask := range []cputest.Mask{cputest.Whole, cputest.Disc, cputest.Ragged, corner} {
				whole, size := image.Pt(33+r.IntN(20), 33+r.IntN(20)), image.Pt(1+r.IntN(60), 1+r.IntN(60))
				frame := cputest.Noise(r, whole.X+size.X-1, whole.Y+size.Y-1, format)
				frame.Stride *= 1 - 2*r.IntN(2)
				p := cputest.Pattern(cputest.Noise(r, whole.X, whole.Y, format), methods[(i+int(format))%3], mask)
				grid, block := cut(whole, size, 2048)
				scores := cputest.Blank(size.X, size.Y, pixel.Gray32F)
				NewScorer(p, k, crew.New(2)).scoreBlocks(scores, frame, grid, block)
				check(t, p, frame, scores, 1)
			}
		}
	})
}

func TestTilesAreBounded(t *testing.T) {
	sides := []int{1, 100, 1025, 2048, 2049, 3000, 4096}
	for _, colors := range []int{1, 3} {
		points := maxPoints(&backend.Pattern{Frames: pixel.Uint16, Planes: make([][]float64, colors)})
		for _, width := range sides {
			for _, height := range sides {
				for _, size := range []image.Point{{1, 1}, {100, 30}, {5000, 5000}, {28000, 28000}} {
					g, block := cut(image.Pt(width, height), size, points)
					if g.Width*g.Height > points || g.StepX*g.Columns < size.X || g.StepY*g.Rows < size.Y ||
						g.StepX+block.X-1 > g.Width || g.StepY+block.Y-1 > g.Height {
						t.Errorf("a %dx%d pattern and a map of %v get blocks of %v in %+v", width, height, size, block, g)
					}
				}
			}
		}
	}
}
