package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane"
)

func TestEdgesInEveryFormat(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	for _, f := range thin(r, 3, deviceFormats) {
		plan := beltPlan{
			look: pick(r, "blots", "lines"), silhouette: pick(r, "box", "disc", "ring", "ell"), size: image.Pt(64+r.IntN(9), 64+r.IntN(9)),
			places: image.Pt(2, 1), noise: 0.05, format: f,
			angles: pick(r, anyAngle, pixlane.Range{Min: 150, Max: 200}, pixlane.Range{}),
			scales: pick(r, pixlane.Range{}, pixlane.Range{Min: 0.8, Max: 1.2}, pixlane.Range{Min: 1.5, Max: 2}),
		}
		at := anySource(r)
		s.add(fmt.Sprintf("%v,%s,%v,%v,%v", f, plan.silhouette, plan.angles, plan.scales, at), func(r *rand.Rand) trial {
			b := plan.draw(r)
			b.method = pixlane.Edges
			return b.trial(at, 0.4)
		})
	}
	s.run(t)
}

// A square plate has four sides of one length, so hiding some hides a known share of its outline.
func TestEdgesScoreTheShareOfTheOutlineThatIsSeen(t *testing.T) {
	plate := func(hidden int) picture {
		return painted(image.Pt(100, 100), gray8, func(x, y, _ int) float64 {
			if image.Pt(x, y).In(image.Rect(20, 20, 80, 80)) && y >= hidden || y < hidden {
				return 40
			}
			return 200
		})
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for hidden, want := range map[int]float64{0: 1, 26: 168.0 / 240, 44: 132.0 / 240} {
			b := belt{pattern: plate(0), frame: plate(hidden), method: pixlane.Edges}
			got, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.5), MaxMatches: 1})
			if wantPoses(t, got, []pose{{49.5, 49.5, 0, 1}}, 0.1); len(got) == 1 && math.Abs(float64(got[0].Score)-want) > 0.04 {
				t.Errorf("with %d rows hidden got %+v, want a score of %.2f", hidden, got, want)
			}
		}
	})
}

// A realPart is one cut from a photograph.
type realPart struct {
	part
	pattern picture
}

// cutOut takes a part from a picture, at some zoom. One that is dark on white is cut along its outline, and others as a box.
func cutOut(from picture, box image.Rectangle, zoom float64, onWhite bool) realPart {
	size := image.Pt(int(float64(box.Dx())*zoom), int(float64(box.Dy())*zoom))
	p := realPart{part: part{size, blank(size.Mul(rasterZoom), format{"rgba", "32f"})}, pattern: even(size, gray32f, 0.8)}
	for y := range p.raster.size.Y {
		for x := range p.raster.size.X {
			shade := float32(from.between(float64(box.Min.X)+(float64(x)+0.5)/rasterZoom/zoom-0.5, float64(box.Min.Y)+(float64(y)+0.5)/rasterZoom/zoom-0.5)[0] / 255)
			if copy(p.raster.pixel(x, y), []float32{shade, 0, 0, 1}); onWhite {
				copy(p.raster.pixel(x, y), []float32{0.05, 0, 0, 1 - shade})
			}
		}
	}
	p.lay(p.pattern, pose{float64(size.X-1) / 2, float64(size.Y-1) / 2, 0, 1})
	return p
}

// hardScene lays parts on a photograph with clutter. Each touches the next, up to 30% of it is covered, and hard shadows
// fall across them all.
func hardScene(r *rand.Rand, p realPart, photo picture) belt {
	side := float64(max(p.size.X, p.size.Y))
	size := image.Pt(int(5.2*side), int(3.2*side))
	from := image.Pt(r.IntN(photo.size.X), r.IntN(photo.size.Y))
	frame := painted(size, gray32f, func(x, y, _ int) float64 {
		return 0.3 + photo.at((from.X+x)%photo.size.X, (from.Y+y)%photo.size.Y, 0)/500
	})
	for range 40 {
		frame.blot(r, r.Float64()*float64(size.X), r.Float64()*float64(size.Y), between(r, 0.03, 0.25)*side)
	}
	b := belt{angles: anyAngle, method: pixlane.Edges}
	shared := func(a, b picture) (both, all float64) {
		for i, v := range a.values {
			both, all = both+float64(v*b.values[i]), all+float64(v)
		}
		return both, all
	}
	var covers []picture
	for i := range 6 {
		at := pose{side * 0.9, side * (0.8 + 1.55*float64(i/3) + between(r, 0, 0.05)), between(r, -180, 180), 1}
		if i%3 > 0 {
			// It comes nearer until it touches.
			for at.x = b.parts[i-1].x + 1.5*side + r.Float64(); at.x > b.parts[i-1].x+0.6*side; at.x -= side / 25 {
				if both, _ := shared(p.lay(blank(size, gray32f), at), covers[i-1]); both > 1 {
					break
				}
			}
		}
		b.parts, covers = append(b.parts, at), append(covers, p.lay(frame, at))
	}
	hidden := blank(size, gray32f)
	for _, at := range b.parts {
		for range 4 {
			blot, more := anyBlot(r, at.x+between(r, -0.5, 0.5)*side, at.y+between(r, -0.5, 0.5)*side, between(r, 0.1, 0.5)*side, between(r, 0.05, 0.25)*side), hidden.clone()
			for i := range more.values {
				if blot.covers(float64(i%size.X), float64(i/size.X)) {
					more.values[i] = 1
				}
			}
			if slices.ContainsFunc(covers, func(cover picture) bool { both, all := shared(cover, more); return both > 0.3*all }) {
				continue
			}
			for i, v := range more.values {
				if v > hidden.values[i] {
					frame.values[i] = float32(blot.shade)
				}
			}
			hidden = more
			break
		}
	}
	var shadows []blot
	for range 5 {
		shadows = append(shadows, anyBlot(r, r.Float64()*float64(size.X), r.Float64()*float64(size.Y), 3*side, between(r, 0.15, 0.6)*side))
	}
	b.frame = frame.expose(gray8, func(x, y int, shade float64) float64 {
		if slices.ContainsFunc(shadows, func(s blot) bool { return s.covers(float64(x), float64(y)) }) {
			shade *= 0.35
		}
		return shade + 0.006*r.NormFloat64()
	})
	b.pattern = p.pattern.expose(gray8, func(_, _ int, shade float64) float64 { return shade })
	return b
}

// wantEdgeAccuracy holds the method to finding 99% of the parts and nothing else, within 0.15 pixel and 0.15° RMS.
func wantEdgeAccuracy(t *testing.T, scenes int) {
	clip, soldered := realPicture(t, "parts/clip.png"), realPicture(t, "parts/led_one.png")
	led, coil := realPicture(t, "parts/led.png"), realPicture(t, "fastest-ipm/Dst6.bmp")
	parts := []realPart{
		cutOut(clip, image.Rectangle{Max: clip.size}, 0.6, true), cutOut(led, image.Rectangle{Max: led.size}, 1, false),
		cutOut(coil, image.Rectangle{Max: coil.size}, 0.2, false), cutOut(soldered, image.Rect(0, 15, 200, 145), 0.6, false),
	}
	photos := []picture{realPicture(t, "boofcv/desktop.png"), realPicture(t, "skimage/coins.png"), realPicture(t, "fastest-ipm/Src4.bmp")}
	eachFastVariant(t, func(t *testing.T, d *pixlane.Device) {
		var sum struct {
			sync.Mutex
			parts, found, wrong, distances, angles, worst float64
		}
		t.Run("scenes", func(t *testing.T) {
			for i := range scenes {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					t.Parallel()
					b := hardScene(seeded(fmt.Sprint("hard", i)), parts[i%len(parts)], photos[i%len(photos)])
					matches, _ := b.find(t, d, placement{}, pixlane.FindOptions{Threshold: new(0.5)})
					sum.Lock()
					defer sum.Unlock()
					sum.parts += float64(len(b.parts))
					for _, at := range b.parts {
						m, found := matchNear(matches, at, 2)
						distance, angle := math.Hypot(m.CX-at.x, m.CY-at.y), math.Abs(math.Remainder(float64(m.Angle)-at.angle, 360))
						if !found || angle > 2 {
							t.Logf("scene %d: missed %+v", i, at)
							continue
						}
						sum.found, sum.worst = sum.found+1, max(sum.worst, distance)
						matches = slices.DeleteFunc(matches, func(other pixlane.Match) bool { return other == m })
						sum.distances, sum.angles = sum.distances+distance*distance, sum.angles+angle*angle
					}
					if sum.wrong += float64(len(matches)); len(matches) > 0 {
						t.Logf("scene %d: also got %+v", i, matches)
					}
				})
			}
		})
		distance, angle := math.Sqrt(sum.distances/sum.found), math.Sqrt(sum.angles/sum.found)
		t.Logf("found %v of %v parts and %v others, with RMS errors of %.3f pixel and %.3f°, and at worst %.2f pixel",
			sum.found, sum.parts, sum.wrong, distance, angle, sum.worst)
		if sum.found < 0.99*sum.parts || sum.wrong > 0 || !(distance < 0.15 && angle < 0.15) {
			t.Error("that is not good enough")
		}
	})
}

func TestRealEdgeAccuracy(t *testing.T) {
	skipIfShort(t)
	wantEdgeAccuracy(t, 20)
}

func TestLongRealEdgeAccuracy(t *testing.T) {
	skipUnlessLong(t)
	wantEdgeAccuracy(t, 200)
}
