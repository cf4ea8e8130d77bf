package conformance

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/pixlane/pixlane"
)

func plainBelt(name string, f format) belt {
	plan := beltPlan{look: "blots", silhouette: "disc", size: image.Pt(64, 64), places: image.Pt(3, 1), angles: anyAngle, noise: 0.2, format: f}
	return plan.draw(seeded(name))
}

func TestALowThresholdKeepsTheBestFirst(t *testing.T) {
	b := plainBelt(t.Name(), gray8)
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		parts, more := b.find(t, d, placement{}, pixlane.FindOptions{MaxMatches: 3})
		if wantPoses(t, parts, b.parts, 0.3); more {
			t.Error("three matches of three were said to cut the list")
		}
		best, more := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(-1.0), MaxMatches: 2})
		if wantPoses(t, best, []pose{poseOf(parts[0]), poseOf(parts[1])}, 0.05); !more {
			t.Error("two matches of three were not said to cut the list")
		}
		if testing.Short() {
			return
		}
		many, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.2), MaxOverlap: new(0.7)})
		if len(many) <= 3 || many[len(many)-1].Score < 0.2 {
			t.Fatalf("got %+v, want the parts and some clutter", many)
		}
		wantPoses(t, many[:3], b.parts, 0.3)
	})
}

// Side by side at 45°, two bars share most of their upright bounds, but nothing of their own boxes.
func TestOverlapIsThatOfTheTurnedBoxes(t *testing.T) {
	r := seeded(t.Name())
	bar := newPart(r, "waves", "box", image.Pt(90, 24), 1)
	pattern, frame := blank(bar.size, gray32f), even(image.Pt(150, 150), gray32f, 0.5)
	bar.lay(pattern, pose{44.5, 11.5, 0, 1})
	beside, across := []pose{{60, 60, 45, 1}, {78, 78, 45, 1}}, pose{75, 75, 135, 1}
	for _, at := range beside {
		bar.lay(frame, at)
	}
	apart := belt{frame: frame, pattern: pattern, angles: anyAngle}

	// A crossing hides 24 of a bar's 90 pixels, so that one bar is best and the other still passes a lower threshold.
	crossed := belt{frame: even(frame.size, gray32f, 0.5), pattern: pattern, angles: anyAngle}
	bar.lay(crossed.frame, pose{75, 75, 45, 1})
	bar.lay(crossed.frame, across)
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, _ := apart.find(t, d, placement{}, pixlane.FindOptions{MaxOverlap: new(0.0)})
		wantPoses(t, got, beside, 0.2)
		for overlap, want := range map[float64]int{0.25: 1, 0.28: 2} {
			if got, _ = crossed.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.65), MaxOverlap: &overlap}); len(got) != want {
				t.Errorf("with an overlap of %v got %+v, want %d", overlap, got, want)
			}
		}
	})
}

func TestPosesAmongSamplesThatAreNotFinite(t *testing.T) {
	b := plainBelt(t.Name(), gray32f)
	// The first part has them all round it, and the second has one in it.
	for i := range 12 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 6)
		b.frame.pixel(int(b.parts[0].x+36*cos), int(b.parts[0].y+36*sin))[0] = []float32{float32(math.NaN()), float32(math.Inf(1))}[i%2]
	}
	b.frame.pixel(int(b.parts[1].x), int(b.parts[1].y))[0] = float32(math.NaN())
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, _ := b.find(t, d, placement{}, pixlane.FindOptions{})
		wantPoses(t, got, []pose{b.parts[0], b.parts[2]}, 0.3)
	})
}

func TestNoPoseInAnEvenFrame(t *testing.T) {
	b := plainBelt(t.Name(), gray16)
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, level := range []float64{0, 65535} {
			b.frame = even(image.Pt(90, 70), gray16, level)
			if got, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.0)}); len(got) > 0 {
				t.Errorf("got %+v in a frame of %v", got, level)
			}
		}
	})
}

// More seeds than a GPU first makes room for.
func TestPosesInAFrameOfTiles(t *testing.T) {
	skipIfShort(t)
	tile := func(x, y, _ int) float64 { return float64((y%4*4 + x%4) * 37 % 251) }
	b := belt{frame: painted(image.Pt(1920, 1080), gray8, tile), pattern: painted(image.Pt(8, 8), gray8, tile)}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, more := b.find(t, d, placement{}, pixlane.FindOptions{})
		var want []pose
		for i := range 100 {
			want = append(want, pose{float64(8*i) + 3.5, 3.5, 0, 1})
		}
		if wantPoses(t, got, want, 0.01); !more {
			t.Error("the list was not said to be cut")
		}
	})
}

// Whatever is asked for, the answer is a refusal or matches that keep to the options and have their true scores.
func TestAnyPoseSearchIsSound(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		r, found := seeded("any search"), 0
		for range scaled(150, 6) {
			size, f := image.Pt(1+r.IntN(4)*r.IntN(9), 1+r.IntN(4)*r.IntN(9)), pick(r, gray8, gray16, rgb8, bgra8, rgb32f)
			b := belt{frame: noise(r, size.Add(image.Pt(r.IntN(3)*r.IntN(12), r.IntN(3)*r.IntN(12))), f).opaque()}
			b.pattern, b.mask = b.frame.cut(image.Point{}, size), maskOf(r, pick(r, "full", "full", "disc", "ring", "random", "sparse", "rows", "corners", "wedge"), size)
			angle, scale := pick(r, 0, -1, between(r, -360, 0)), pick(r, 1, 0.9, between(r, 0.1, 3))
			b.angles, b.scales = pixlane.Range{Min: angle, Max: angle + pick(r, 0, 2, 45.0)}, pixlane.Range{Min: scale, Max: scale * pick(r, 1, 1, 1.2, 2.5)}
			p, err := d.NewPattern(b.pattern.image(), pixlane.PatternOptions{Mask: b.mask.image(), Angle: b.angles, Scale: b.scales})
			if errors.Is(err, pixlane.ErrInvalid) {
				continue
			}
			must(t, err)
			threshold := pick(r, 0.8, 0.5, 0)
			matches, _, err := p.Find(placement{}.place(t, d, b.frame).Frame, pixlane.FindOptions{Threshold: &threshold})
			if must(t, p.Close()); !errors.Is(err, pixlane.ErrMismatch) {
				must(t, err)
			}
			for _, m := range matches {
				found++
				if float64(m.Score) < threshold || m.Angle < float32(b.angles.Min) || m.Angle > float32(b.angles.Max) ||
					m.Scale < float32(b.scales.Min) || m.Scale > float32(b.scales.Max) {
					t.Errorf("%+v is outside %v, %v or %v", m, threshold, b.angles, b.scales)
				}
				if want := b.scoreAt(poseOf(m)); !(math.Abs(float64(m.Score)-want) < 1e-4) {
					t.Errorf("%v in %v: %+v has the score %v there", b.pattern, b.frame, m, want)
				}
			}
		}
		if found == 0 {
			t.Error("nothing was ever found")
		}
	})
}

func TestAnExactCopyHasItsExactPose(t *testing.T) {
	r := seeded(t.Name())
	b := plainBelt(t.Name(), gray8)
	b.pattern, b.mask, b.scales = b.frame.cut(image.Pt(20, 17), image.Pt(61, 70)), picture{}, pixlane.Range{Min: 0.95, Max: 1.1}
	b.frame = noise(r, image.Pt(170, 80), gray8)
	b.frame.paste(image.Pt(3, 4), b.pattern)
	b.frame.paste(image.Pt(90, 11), b.pattern.quarterTurn())
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		want := []pixlane.Match{
			{X: 3, Y: 4, CX: 33, CY: 38.5, Score: 1, Scale: 1, Visible: 1, Contrast: 1, Width: 61, Height: 70},
			{X: 95, Y: 7, CX: 124.5, CY: 41, Score: 1, Angle: 90, Scale: 1, Visible: 1, Contrast: 1, Width: 61, Height: 70},
		}
		if got, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(1.0)}); !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

// A user paints a mask over one corner of a larger picture. A match's centre is still the picture's.
func TestAMaskFarFromTheCenter(t *testing.T) {
	b := plainBelt(t.Name(), gray8)
	pattern, mask := blank(image.Pt(300, 200), gray8), blank(image.Pt(300, 200), gray8)
	pattern.paste(image.Pt(230, 3), b.pattern)
	mask.paste(image.Pt(230, 3), b.mask)
	b.pattern, b.mask = pattern, mask
	for i, p := range b.parts {
		sin, cos := math.Sincos(p.angle * math.Pi / 180)
		u, v := 149.5-261.5, 99.5-34.5
		b.parts[i].x, b.parts[i].y = p.x+u*cos+v*sin, p.y-u*sin+v*cos
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, _ := b.find(t, d, placement{}, pixlane.FindOptions{MaxOverlap: new(1.0)})
		wantPoses(t, got, b.parts, 0.3)
	})
}

// On a slope of light, a pattern that is darker on one side fits fairly well everywhere.
func TestAPartOnASlope(t *testing.T) {
	skipIfShort(t)
	r := seeded(t.Name())
	sloped := newPart(r, "blots", "disc", image.Pt(64, 64), 1)
	for i := range sloped.raster.size.X * sloped.raster.size.Y {
		sloped.raster.values[4*i] = 0.4*sloped.raster.values[4*i] + 0.6*float32(i%sloped.raster.size.X)/float32(sloped.raster.size.X)
	}
	b := belt{pattern: blank(sloped.size, gray32f), angles: anyAngle, parts: []pose{{200.3, 110.6, 77, 1}}}
	cover := sloped.lay(b.pattern, pose{31.5, 31.5, 0, 1})
	b.mask = painted(cover.size, gray8, func(x, y, _ int) float64 { return math.Floor(cover.at(x, y, 0) + 1e-3) })
	b.frame = painted(image.Pt(320, 240), gray32f, func(x, y, _ int) float64 { return float64(x+y)/560 + 0.002*r.NormFloat64() })
	sloped.lay(b.frame, b.parts[0])
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, more := b.find(t, d, placement{}, pixlane.FindOptions{MaxMatches: 1})
		if wantPoses(t, got, b.parts, 0.2); !more {
			t.Error("the slope did not pass for the pattern, so this shows nothing")
		}
	})
}

// A screen at 200% or 300% repeats each pixel, so the score is 1 over a range of poses. The true one is in its middle.
func TestAPartOfRepeatedPixels(t *testing.T) {
	skipIfShort(t)
	r := seeded(t.Name())
	tiles := noise(r, image.Pt(8, 8), gray8)
	enlarged := func(by int) picture {
		return painted(tiles.size.Mul(by), gray8, func(x, y, _ int) float64 { return tiles.at(x/by, y/by, 0) })
	}
	b := belt{frame: noise(r, image.Pt(700, 130), gray8), pattern: enlarged(5), angles: anyAngle, scales: pixlane.Range{Min: 1, Max: 3.3}}
	for i, x := 0, 3; x+120 < b.frame.size.X; i++ {
		part := enlarged(10 + i/5*5)
		b.frame.paste(image.Pt(x, i), part)
		middle := float64(part.size.X-1) / 2
		b.parts, x = append(b.parts, pose{float64(x) + middle, float64(i) + middle, 0, float64(part.size.X) / 40}), x+part.size.X+3
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, _ := b.find(t, d, placement{}, pixlane.FindOptions{})
		wantPoses(t, got, b.parts, 0.3)
	})
}
