package match

import (
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

// Direct sums cost the pattern's area for each window, so they must be left with only a few.
func TestFaintWindowsAreNotSummedDirectly(t *testing.T) {
	r := rand.New(rand.NewPCG(19, 20))
	kelvins := func() float64 { return 300 + 0.02*r.NormFloat64() }
	scenes := map[string]func(x, y int) float64{
		"bright": func(int, int) float64 { return kelvins() },
		"steps":  func(x, _ int) float64 { return kelvins() + 1e4*float64(x/70) },
		"black border": func(x, _ int) float64 {
			return kelvins() * float64(1-x/140)
		},
		"outliers": func(x, y int) float64 {
			if x%100 == 99 && y == 90 {
				return -1e30
			}
			return kelvins()
		},
		"specks in the ring's gap": func(x, y int) float64 {
			if x%64 == 40 && y%64 == 30 {
				return 9
			}
			return 7
		},
	}
	const side = 48
	ring := func(x, y, w, h int) bool { return min(x, y, w-1-x, h-1-y) < 8 }
	grid := fftplan.Grid{Tile: fftplan.Tile{Width: 128, Height: 128}, StepX: 81, StepY: 81, Columns: 2, Rows: 1}
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		for _, name := range slices.Sorted(maps.Keys(scenes)) {
			t.Run(name, func(t *testing.T) {
				for i := range 6 {
					frame := cputest.Fill(cputest.Blank(200, 120, []pixel.Format{pixel.Gray32F, pixel.BGRX32F}[i%2]), scenes[name])
					p := cputest.Pattern(frame.Region(image.Rect(18, 25, 18+side, 25+side)), methods[i%3], ring)
					scores, s := cputest.Blank(frame.Width-side+1, frame.Height-side+1, pixel.Gray32F), NewScorer(p, k, crew.New(1))
					s.scoreGrid(scores, frame, grid)
					check(t, p, frame, scores, 7)
					if n := int(s.plans[0].idle[0].refused.Load()); n > scores.Width*scores.Height/10 {
						t.Errorf("method %d in %v: %d windows were summed directly", p.Method, frame, n)
					}
				}
			})
		}
	})
}
