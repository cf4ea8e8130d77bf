package match

import (
	"image"
	"testing"
)

// In float64, 0.7 × 90 is less than 63.
func TestAnOverlapOfExactlyTheLimitIsAllowed(t *testing.T) {
	for x, want := range map[int]bool{2: false, 3: true} {
		o := occupancy{size: image.Pt(10, 9), maxOverlap: 0.7}
		if o.claim(image.Pt(0, 0)); o.claim(image.Pt(x, 0)) != want {
			t.Errorf("%d pixels to the right, the claim is not %v", x, want)
		}
	}
}
