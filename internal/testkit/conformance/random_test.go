package conformance

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane"
)

// anyTrial draws everything about a case at random, to reach the combinations that no table lists.
func anyTrial(r *rand.Rand) trial {
	f, size := pick(r, deviceFormats...), image.Pt(1+r.IntN(1<<r.IntN(9)), 1+r.IntN(1<<r.IntN(7)))
	p := rough(r, size, f)
	switch r.IntN(7) {
	case 0:
		return statsTrial(p, anySource(r))
	case 1:
		return balanceTrial(tinted(r, p), anyRoute(r, r.IntN(2) == 0), pick(r, mosaics...))
	case 2:
		return correctTrial(calibrationFor(r, pick(r, recipes[:9]...), p), p, r.IntN(2) == 0, anyRoute(r, false).correct)
	}
	method := pick(r, methods...)
	s := firstUsable(func() scene {
		pattern := image.Pt(1+r.IntN(1<<r.IntN(8)), 1+r.IntN(1<<r.IntN(7)))
		s := cutFrom(r, noise(r, frameSize(pattern, size), f), pattern, pick(r, "full", "disc", "ring", "random", "dense", "wedge"), method)
		s.gray = r.IntN(4) == 0
		return s
	})
	return s.findTrial(r, anySource(r), pixlane.FindOptions{Threshold: anything(method), MaxOverlap: new(r.Float64()), MaxMatches: r.IntN(300)})
}

func TestRandom(t *testing.T) {
	skipIfShort(t)
	var s suite
	for seed := range 300 {
		s.add(fmt.Sprint("seed-", seed), anyTrial)
	}
	s.run(t)
}
