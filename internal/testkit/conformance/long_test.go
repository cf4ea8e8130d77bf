package conformance

import (
	"fmt"
	"image"
	"math/rand/v2"
	"runtime/debug"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

func TestLongLargePatterns(t *testing.T) {
	skipUnlessLong(t)
	var s suite
	for _, c := range []struct {
		format
		method pixlane.Method
		shape  string
	}{{gray16, pixlane.ZNCC, "full"}, {gray16, pixlane.SqDiff, "random"}, {gray8, pixlane.ZNCC, "disc"}, {rgb16, pixlane.ZNCC, "ring"}} {
		s.addScene(fmt.Sprintf("bright-1080p,%v,%s,512x512,%s", c.format, c.method, c.shape), func(r *rand.Rand) scene {
			return cutFrom(r, bright(r, image.Pt(1920, 1080), c.format, 4), image.Pt(512, 512), c.shape, c.method)
		})
	}
	for _, f := range []format{gray8, gray16, gray32f} {
		s.addNoise(f, pixlane.ZNCC, image.Pt(4096, 5), "random", image.Pt(4200, 9))
		s.addNoise(f, pixlane.ZNCC, image.Pt(3, 4096), "full", image.Pt(20, 300))
	}
	s.addScene("bright,gray16,zncc,4096x1000", func(r *rand.Rand) scene {
		return cutFrom(r, bright(r, image.Pt(4099, 1002), gray16, 4), image.Pt(4096, 1000), "full", pixlane.ZNCC)
	})
	s.run(t)
}

func TestLongManyPeaks(t *testing.T) {
	skipUnlessLong(t)
	var s suite
	s.manyPeaks(image.Pt(1920, 1080), []float64{0, 0.25, 0.75, 1})
	s.run(t)
}

func TestLongHugeGray16(t *testing.T) { testHugeFrame(t, gray16) }

func TestLongHugeGray32F(t *testing.T) { testHugeFrame(t, gray32f) }

// testHugeFrame works on the most pixels allowed, where offsets pass 2^31 bytes and sums of squares near 2^62.
func testHugeFrame(t *testing.T, f format) {
	skipUnlessLong(t)
	const width, height, level = 1 << 15, 1 << 15, 65000
	r := seeded(t.Name())
	part := painted(image.Pt(70, 40), f, func(_, _, _ int) float64 { return float64(r.IntN(500)) })
	corner, c := image.Rect(width-70, height-40, width, height), calibration{offset: level}
	corrected, _ := c.correct(part, false)
	wantSum := float64(width*height-len(part.values))*level + sum(corrected.finiteSamples(0))
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		t.Cleanup(debug.FreeOSMemory)
		frame, err := d.NewFrame(width, height, f.public())
		must(t, err)
		closeLater(t, frame)
		region, err := frame.Region(corner)
		must(t, err)
		must(t, region.Upload(part.image()))
		must(t, c.on(t, d).Correct(frame, frame))
		report(t, "the last pixels", download(t, region).difference(corrected, sameValue))

		sums, err := frame.Sums()
		must(t, err)
		h, err := frame.Histogram(pixlane.HistogramOptions{Bins: 1})
		must(t, err)
		if s := statsOf(t, frame)[0]; sums[0] != wantSum || s.Sum != wantSum || s.Min != level || h.Counts[0][0] != pixel.MaxPixels {
			t.Errorf("got the sum %v, %+v and the count %v; want the sum %v, the minimum %v and every pixel", sums, s, h.Counts, wantSum, level)
		}

		// This strip is cheap to search, but its last rows are far from its first.
		strip, err := frame.Region(image.Rect(corner.Min.X, 0, width, height))
		must(t, err)
		s := scene{pattern: corrected.cut(image.Pt(30, 20), image.Pt(20, 20)), method: pixlane.SqDiff}
		matches, _, err := s.patternOn(t, d).Find(strip, pixlane.FindOptions{})
		must(t, err)
		if want := corner.Min.Add(image.Pt(30, 20)); len(matches) != 1 || image.Pt(matches[0].X, matches[0].Y) != want || matches[0].Score != 0 {
			t.Errorf("got %+v, want a perfect match at %v", matches, want)
		}
	})
}
