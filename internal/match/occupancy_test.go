package match

import (
	"image"
	"math/rand/v2"
	"slices"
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

func TestClaimsFollowThePlainRule(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		w, h, field := 1+r.IntN(60), 1+r.IntN(60), 2+r.IntN(150)
		limit := []float64{0, 0.25, 0.7, 0.9, 0.99, 0.999, 1, r.Float64()}[r.IntN(8)]
		o := occupancy{size: image.Pt(w, h), maxOverlap: limit}
		var taken []image.Point
		for range 400 {
			at := image.Pt(r.IntN(field), r.IntN(field))
			want := !slices.ContainsFunc(taken, func(other image.Point) bool {
				dx, dy := max(at.X-other.X, other.X-at.X), max(at.Y-other.Y, other.Y-at.Y)
				return float64(max(0, w-dx)*max(0, h-dy))/float64(w*h) > limit
			})
			if o.claim(at) != want {
				t.Fatalf("for boxes of %dx%d and an overlap of %v, the claim of %v after %v is not %v", w, h, limit, at, taken, want)
			}
			if want {
				taken = append(taken, at)
			}
		}
	}
}

// A claim looks through nine cells, so this bounds its cost.
func TestACellHoldsFewBoxes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, size := range []image.Point{{200, 200}, {1000, 3}, {4096, 4096}} {
		for _, limit := range []float64{0, 0.25, 0.9, 0.99, 0.999, 0.99999} {
			o := occupancy{size: size, maxOverlap: limit}
			for range 10000 {
				o.claim(image.Pt(r.IntN(400), r.IntN(400)))
			}
			for _, boxes := range o.cells {
				if len(boxes) > 9 {
					t.Fatalf("for boxes of %v and an overlap of %v, a cell holds %d", size, limit, len(boxes))
				}
			}
		}
	}
}

func TestPartsOverlapByTheirPixels(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		w, h, field, oneIn := 1+r.IntN(20), 1+r.IntN(20), 2+r.IntN(60), 1+r.IntN(6)
		template := &Template{Width: w, Height: h, Part: make([]uint8, w*h)}
		var pixels []image.Point
		for i := range template.Part {
			if i == 0 || r.IntN(oneIn) == 0 {
				template.Part[i], pixels = 1, append(pixels, image.Pt(i%w, i/w))
			}
		}
		limit := []float64{0, 0.1, 0.25, 0.7, 1}[r.IntN(5)]
		o := newOccupancy(template, limit)
		var taken []image.Point
		for range 60 {
			at := image.Pt(r.IntN(field), r.IntN(field))
			want := !slices.ContainsFunc(taken, func(other image.Point) bool {
				common := 0
				for _, p := range pixels {
					if p = p.Add(at).Sub(other); p.In(image.Rect(0, 0, w, h)) {
						common += int(template.Part[p.Y*w+p.X])
					}
				}
				return float64(common)/float64(len(pixels)) > limit
			})
			if o.claim(at) != want {
				t.Fatalf("for the part %v and an overlap of %v, the claim of %v after %v is not %v", pixels, limit, at, taken, want)
			}
			if want {
				taken = append(taken, at)
			}
		}
	}
}
