package conformance

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
)

var pyramidMethods = []pixlane.Method{pixlane.ZNCC, pixlane.Edges}

// eachMethod runs a test on a belt of three round parts.
func eachMethod(t *testing.T, f format, test func(t *testing.T, d *pixlane.Device, b belt)) {
	plan := beltPlan{look: "blots", silhouette: "disc", size: image.Pt(64, 64), places: image.Pt(3, 1), angles: anyAngle, noise: 0.05, format: f}
	name := t.Name()
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		b := plan.draw(seeded(name))
		for _, b.method = range pyramidMethods {
			t.Run(string(b.method), func(t *testing.T) { test(t, d, b) })
		}
	})
}

// cropped returns the belt as seen in a part of its frame.
func (b belt) cropped(r image.Rectangle) belt {
	b.frame, b.parts = b.frame.cut(r.Min, r.Size()), slices.Clone(b.parts)
	for i := range b.parts {
		b.parts[i].x, b.parts[i].y = b.parts[i].x-float64(r.Min.X), b.parts[i].y-float64(r.Min.Y)
	}
	return b
}

func TestPartsAtTheEdge(t *testing.T) {
	eachMethod(t, gray8, func(t *testing.T, d *pixlane.Device, whole belt) {
		// The discs are 64 pixels wide. This frame cuts 4 pixels off the first, and 22 off the last.
		b := whole.cropped(image.Rect(int(whole.parts[0].x-28), 0, int(whole.parts[2].x+10), whole.frame.size.Y))
		for visible, parts := range map[float64][]pose{0: b.parts[:2], 0.5: b.parts} {
			got, _ := b.find(t, d, placement{}, pixlane.FindOptions{MinVisible: visible})
			wantPoses(t, got, parts, 0.3)
			for _, m := range got {
				score, visible, contrast := b.readAt(poseOf(m))
				if m.AtLimit || b.method == pixlane.ZNCC &&
					max(math.Abs(float64(m.Score)-score), math.Abs(float64(m.Visible)-visible), math.Abs(float64(m.Contrast)-contrast)) > 1e-4 {
					t.Errorf("%+v has the score %v, visible %v and contrast %v there", m, score, visible, contrast)
				}
			}
		}
		b = whole.cropped(image.Rect(int(whole.parts[0].x-32), 0, int(whole.parts[2].x+18), whole.frame.size.Y))
		got, _ := b.find(t, d, placement{}, pixlane.FindOptions{MinVisible: 1})
		wantPoses(t, got, b.parts[:2], 0.3)
	})
}

func TestPosesByPolarity(t *testing.T) {
	eachMethod(t, rgb8, func(t *testing.T, d *pixlane.Device, b belt) {
		// Only the last part is reversed.
		same := b.frame
		b.frame = painted(same.size, same.format, func(x, y, c int) float64 {
			if float64(x) > b.parts[2].x-45 {
				return 255 - same.at(x, y, c)
			}
			return same.at(x, y, c)
		})
		for polarity, want := range map[pixlane.Polarity][]pose{"": b.parts[:2], pixlane.ReversedPolarity: b.parts[2:], pixlane.AnyPolarity: b.parts} {
			b.polarity = polarity
			got, _ := b.find(t, d, placement{}, pixlane.FindOptions{})
			wantPoses(t, got, want, 0.3)
		}
	})
}

func TestPosesByContrast(t *testing.T) {
	eachMethod(t, gray8, func(t *testing.T, d *pixlane.Device, b belt) {
		// The frame is the pattern itself, twice: at 16 bits with the same look, and with a quarter of the contrast.
		b.frame, b.parts = even(image.Pt(170, 80), gray16, 30000), []pose{{36.5, 38.5, 0, 1}, {131.5, 40.5, 0, 1}}
		for i, share := range []float64{1, 0.25} {
			b.frame.paste(image.Pt(5+95*i, 7+2*i), painted(b.pattern.size, gray16, func(x, y, _ int) float64 { return math.Round(257 * share * b.pattern.at(x, y, 0)) }))
		}
		got, _ := b.find(t, d, placement{}, pixlane.FindOptions{MinContrast: 0.2})
		wantPoses(t, got, b.parts, 0.1)
		for i, want := range []float32{1, 0.25} {
			if m, _ := matchNear(got, b.parts[i], 1); math.Abs(float64(m.Contrast/want-1)) > 0.02 {
				t.Errorf("got %+v, want a contrast of %v", m, want)
			}
		}
		got, _ = b.find(t, d, placement{}, pixlane.FindOptions{MinContrast: 0.3})
		wantPoses(t, got, b.parts[:1], 0.1)
	})
}

func TestAPosePastTheRangeIsAtTheLimit(t *testing.T) {
	r := seeded(t.Name())
	part := newPart(r, "blots", "box", image.Pt(64, 64), 1)
	b := belt{pattern: blank(part.size, gray32f), frame: even(image.Pt(560, 100), gray32f, 0.5), angles: pixlane.Range{Min: -5, Max: 5}, scales: pixlane.Range{Min: 1, Max: 1.1}}
	part.lay(b.pattern, pose{31.5, 31.5, 0, 1})
	poses := []pose{{50.2, 50.4, 2, 1.05}, {140.6, 49.1, -5, 1}, {230.3, 50.7, 5, 1.1}, {320.1, 50, -7, 1.05}, {410.5, 50.2, 1, 0.97}, {500.9, 49.6, 6.5, 1.12}}
	for _, at := range poses {
		part.lay(b.frame, at)
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		b := b
		for _, b.method = range pyramidMethods {
			got, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.7)})
			for i, at := range poses {
				if m, found := matchNear(got, at, 1.5); !found || m.AtLimit != (i >= 3) || m.Width != 64*m.Scale {
					t.Errorf("%s gave %+v for the part at %v", b.method, m, at)
				}
			}
		}
	})
}

// wantSameAtEveryThreshold tries thresholds just at, and just above, the scores of the first few matches.
func (b belt) wantSameAtEveryThreshold(t *testing.T, d *pixlane.Device, o pixlane.FindOptions) {
	o.Threshold = new(0.55)
	all, _ := b.find(t, d, placement{}, o)
	if len(all) < 2 {
		t.Fatalf("got only %+v", all)
	}
	for n, m := range all[:min(len(all), scaled(4, 1))] {
		for more, threshold := range []float32{math.Nextafter32(m.Score, 2), m.Score} {
			o.Threshold = new(float64(threshold))
			if got, _ := b.find(t, d, placement{}, o); !slices.Equal(got, all[:n+more]) {
				t.Errorf("a threshold of %v gave %+v, want %+v", threshold, got, all[:n+more])
			}
		}
	}
}

func TestAPoseDoesNotDependOnTheThreshold(t *testing.T) {
	name := t.Name()
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for i := range scaled(6, 1) {
			b := beltPlan{
				look: coarseLooks[i%len(coarseLooks)], silhouette: "disc", size: image.Pt(64, 64), places: image.Pt(scaled(4, 2), 1),
				angles: pixlane.Range{Min: -20, Max: 20}, scales: pixlane.Range{Min: 0.9, Max: 1.1}, noise: 0.3, soiled: true, format: gray8,
			}.draw(seeded(fmt.Sprint(name, i)))
			b.method = pyramidMethods[i%2]
			t.Run(fmt.Sprint(i), func(t *testing.T) { b.wantSameAtEveryThreshold(t, d, pixlane.FindOptions{}) })
		}
	})
}

func TestAHighThresholdKeepsPartsThatStickOut(t *testing.T) {
	size := image.Pt(112, 96)
	bracket := part{size, painted(size.Mul(rasterZoom), format{"rgba", "32f"}, func(x, y, c int) float64 {
		u, v := float64(x)/rasterZoom-56, float64(y)/rasterZoom-48
		if max(math.Abs(u+v/5)/42, math.Abs(v)/34) > 1 || u < -10 && v > 12 || math.Hypot(u-15, v+8) < 8 {
			return 0
		}
		return []float64{0.2, 0, 0, 1}[c]
	})}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		r := seeded("sticking out")
		for range scaled(8, 1) {
			b := belt{pattern: even(size, gray32f, 0.7), frame: even(image.Pt(260, 180), gray32f, 0.7), angles: anyAngle, scales: pixlane.Range{Min: 0.8, Max: 1.25}}
			bracket.lay(b.pattern, pose{55.5, 47.5, 0, 1})
			for _, x := range []float64{between(r, 15, 50), between(r, 210, 245)} {
				bracket.lay(b.frame, pose{x, between(r, 80, 100), between(r, -180, 180), between(r, 0.82, 1.22)})
			}
			b.wantSameAtEveryThreshold(t, d, pixlane.FindOptions{MinVisible: 0.5})
		}
	})
}

func TestAPyramidSearchEndsWithItsContext(t *testing.T) {
	eachMethod(t, gray8, func(t *testing.T, d *pixlane.Device, b belt) {
		p, err := d.NewPattern(b.pattern.image(), pixlane.PatternOptions{Mask: b.mask.image(), Method: b.method, Angle: b.angles})
		must(t, err)
		closeLater(t, p)
		f := placement{}.place(t, d, b.frame)
		for asked := int64(0); ; asked += 1 + asked/4 {
			inner, cancel := context.WithCancel(t.Context())
			ctx := &countdown{Context: inner, end: cancel}
			ctx.left.Store(asked)
			got, _, err := p.FindContext(ctx, f.Frame, pixlane.FindOptions{})
			if err == nil && asked > 3 {
				wantPoses(t, got, b.parts, 0.3)
				return
			} else if !errors.Is(err, context.Canceled) || got != nil {
				t.Fatalf("after %d questions got %+v, %v", asked, got, err)
			}
		}
	})
}

func TestAmbiguity(t *testing.T) {
	r := seeded(t.Name())
	texture, profile := waves(r, 16, 7, 64), waves(r, 16, 7, 30)
	d := portable.open(t)
	for name, c := range map[string]struct {
		draw   drawing
		phrase string
	}{
		"texture":       {texture, ""},
		"a track":       {func(_, v float64) float64 { return profile(0, v) }, "slides left and right"},
		"a slant":       {func(u, v float64) float64 { return profile(0, (u+v)/math.Sqrt2) }, "slides along a line at 45°"},
		"a row of pins": {func(u, v float64) float64 { return texture(math.Mod(u+64, 11), v) }, "moved by (11, 0)"},
		"a washer":      {func(u, v float64) float64 { return profile(0, math.Hypot(u, v)) }, "is round"},
		"symmetry":      {func(u, v float64) float64 { return texture(u, v) + texture(-u, -v) }, "turned by 180°"},
	} {
		pattern := painted(image.Pt(64, 64), gray32f, func(x, y, _ int) float64 { return c.draw(float64(x)-31.5, float64(y)-31.5) })
		for _, method := range pyramidMethods {
			p, err := d.NewPattern(pattern.image(), pixlane.PatternOptions{Method: method, Angle: anyAngle})
			must(t, err)
			if got := p.Ambiguity(); !strings.Contains(got, c.phrase) || c.phrase == "" && got != "" {
				t.Errorf("%s by %s: got %q, want %q", name, method, got, c.phrase)
			}
			must(t, p.Close())
		}
	}
}

// A corner fixes a place. Moved by a fifth of its radius it scores about 0.89, although a sample of its pixels may score far more.
func TestACornerIsNotAmbiguous(t *testing.T) {
	d := portable.open(t)
	for side := 60; side <= 160; side += 10 {
		pattern := painted(image.Pt(side, side), gray32f, func(x, y, _ int) float64 {
			if min(x, y) >= side/2 {
				return 0.1
			}
			return 0.8
		})
		p, err := d.NewPattern(pattern.image(), pixlane.PatternOptions{})
		must(t, err)
		if got := p.Ambiguity(); got != "" {
			t.Errorf("side %d: got %q", side, got)
		}
		must(t, p.Close())
	}
}

func TestAutomaticMask(t *testing.T) {
	// Two hooks lie in each other's boxes, which hold a speck and noise too.
	r := seeded(t.Name())
	hook := part{size: image.Pt(64, 64), raster: painted(image.Pt(64, 64).Mul(rasterZoom), format{"rgba", "32f"}, func(x, y, c int) float64 {
		u, v := float64(x)/rasterZoom, float64(y)/rasterZoom
		if onIt := u > 6 && v > 6 && u < 58 && v < 48 && (u < 18 || v < 16); c < 3 || !onIt {
			return 0.2 * float64(1-c/3)
		}
		return 1
	})}
	ground := func(size image.Point) picture {
		return painted(size, gray32f, func(_, _, _ int) float64 { return 0.8 + 0.01*r.NormFloat64() })
	}
	b := belt{pattern: ground(hook.size), frame: ground(image.Pt(130, 130)), angles: anyAngle, parts: []pose{{50.3, 50.6, 5, 1}, {70.8, 67.1, 8, 1}}}
	hook.lay(b.pattern, pose{31.5, 31.5, 0, 1})
	b.pattern.pixel(50, 55)[0] = 0
	for _, at := range b.parts {
		hook.lay(b.frame, at)
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		b := b
		if got, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.6)}); len(got) != 1 {
			t.Errorf("their boxes overlap, yet got %+v", got)
		}
		for _, b.method = range pyramidMethods {
			b.autoMask = b.method == pixlane.ZNCC
			got, _ := b.find(t, d, placement{}, pixlane.FindOptions{})
			wantPoses(t, got, b.parts, 0.15)
		}
		for _, pattern := range []picture{noise(r, hook.size, gray8), even(hook.size, gray8, 3)} {
			if _, err := d.NewPattern(pattern.image(), pixlane.PatternOptions{AutoMask: true}); !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), "plain background") {
				t.Errorf("got %v", err)
			}
		}
	})
}

// The poses here were read off a masked fit by a model, and are good to about half a pixel.
func TestRealHardPoses(t *testing.T) {
	skipIfShort(t)
	part := func(name string) picture { return realPicture(t, "parts/"+name+".png") }
	clip, led, clips := part("clip"), part("led"), realPicture(t, "fastest-ipm/Src8.bmp")
	three := []pose{{168.6, 344.8, -12.9, 1}, {356.1, 168.8, 25.6, 1}, {464.6, 197.8, 68.3, 1}}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		find := func(b belt, opts pixlane.FindOptions, count int) []pixlane.Match {
			t.Helper()
			got, _ := b.find(t, d, placement{}, opts)
			if len(got) != count {
				t.Fatalf("got %+v, want %d", got, count)
			}
			return got
		}
		usual := pixlane.FindOptions{}
		wantPoses(t, find(belt{frame: part("clip_near_edge"), pattern: clip, angles: anyAngle}, usual, 1), []pose{{118.6, 144.8, -12.9, 1}}, 0.1)
		got := find(belt{frame: part("clip_5pc_out"), pattern: clip, mask: part("clip_mask"), angles: anyAngle}, usual, 1)
		if wantPoses(t, got, []pose{{78.6, 104.8, -12.9, 1}}, 0.1); math.Abs(float64(got[0].Visible)-0.95) > 0.02 {
			t.Errorf("got %+v, want about 95%% visible", got)
		}
		if got := find(belt{frame: clips, pattern: clip, angles: pixlane.Range{Min: -5, Max: 5}}, usual, 1); !got[0].AtLimit {
			t.Errorf("got %+v, want it at the limit", got)
		}
		wantPoses(t, find(belt{frame: part("led_6px_out"), pattern: led}, usual, 1), []pose{{63.5, 70.5, 0, 1}}, 0.01)
		wantPoses(t, find(belt{frame: clips, pattern: clip, angles: anyAngle, autoMask: true}, usual, 3), three, 0.5)
		wantPoses(t, find(belt{frame: clips, pattern: clip, angles: anyAngle, method: pixlane.Edges}, usual, 3), three, 0.5)
		find(belt{frame: part("led_shadow"), pattern: led, method: pixlane.Edges}, usual, 6)
		find(belt{frame: part("led_inverted"), pattern: led, polarity: pixlane.AnyPolarity}, usual, 6)

		one := belt{frame: part("led_one"), pattern: led, angles: pixlane.Range{Min: -15, Max: 15}, scales: pixlane.Range{Min: 0.9, Max: 1.1}}
		if got, want := find(one, pixlane.FindOptions{Threshold: new(0.925)}, 1), find(one, usual, 1); got[0] != want[0] {
			t.Errorf("got %+v, and %+v with a lower threshold", got, want)
		}
		find(one, pixlane.FindOptions{Threshold: new(0.931)}, 0)

		ghost := belt{frame: part("ghost"), pattern: clip, angles: anyAngle}
		if got := find(ghost, pixlane.FindOptions{MaxMatches: 1}, 1); got[0].Contrast > 0.01 {
			t.Errorf("got %+v, want next to no contrast", got)
		}
		find(ghost, pixlane.FindOptions{MinContrast: 0.2}, 0)
	})
}
