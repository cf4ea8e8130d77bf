package kernel_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

// Trace is held to direct sums by the tests of package match.
func TestTabulate(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		const pitch, rows = 144, 3
		memory := arena(cputest.Guarded(t, 1024))
		for width := 1; width < 70; width++ {
			for columns := 1; columns < 70; columns++ {
				src := memory.place(r, width, rows, pixel.Gray8)
				got, want := make([]kernel.Tally, pitch*rows), make([]kernel.Tally, pitch*rows)
				k.Tabulate(kernel.Table{Tallies: got, Pitch: pitch}, src, columns)
				portable.Tabulate(kernel.Table{Tallies: want, Pitch: pitch}, src, columns)
				if !slices.Equal(got, want) {
					t.Fatalf("%d columns of %v:\n got %v\nwant %v", columns, src, got, want)
				}
			}
		}
	})
}
