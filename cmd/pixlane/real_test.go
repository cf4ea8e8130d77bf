package main

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// realData returns the path of a file in one of the sets of real images.
func realData(t *testing.T, set string) func(name string) string {
	if testData == "" {
		t.Skip("PIXLANE_TESTDATA does not name the folder of real images")
	}
	return func(name string) string { return filepath.Join(testData, set, name) }
}

func (s *shell) near(what string, got, want, tolerance float64) {
	s.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		s.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestRealDiatom(t *testing.T) {
	file := realData(t, "silx-diatom")
	onEachDevice(t, func(s *shell) string {
		inputs := []string{file("raw.tif"), "--flat", file("flat.tif"), "--dark", file("dark.tif")}
		s.run("correct --transmission -o transmission.tif", inputs...)
		s.run("correct --float -o float.tif", inputs...)
		got := s.results("stats transmission.tif")[0].Channels[0]
		s.near("the least transmission", got.Min, 0.80083, 5e-6)
		s.near("the greatest transmission", got.Max, 1.21939, 5e-6)
		s.near("the mean transmission", got.Mean, 0.996021, 5e-7)
		s.near("the flat's mean", s.results("stats float.tif")[0].Channels[0].Mean/got.Mean, 9792.0595, 1e-3)

		printed := s.run("run --stats --json --plot plot.png -o corrected.tif", inputs...).stdout
		raw, flat, dark, out := s.load(file("raw.tif"))[0], s.load(file("flat.tif"))[0], s.load(file("dark.tif"))[0], s.load("corrected.tif")[0]
		s.equal(out.Format, pixel.Gray16)
		var worst float64
		for y := range raw.Height {
			for x := range raw.Width {
				want := (raw.At(x, y, 0) - dark.At(x, y, 0)) * 9792.0595 / (flat.At(x, y, 0) - dark.At(x, y, 0))
				worst = max(worst, math.Abs(out.At(x, y, 0)-want))
			}
		}
		s.near("the largest error", worst, 0, 0.502)
		return printed
	})
}

func TestRealCursors(t *testing.T) {
	file := realData(t, "boofcv")
	onEachDevice(t, func(s *shell) string {
		printed := s.run("match --json --scores scores.tif --overlay overlay.png",
			file("desktop.png"), "--pattern", file("cursor.png"), "--mask", file("cursor_mask.png")).stdout
		s.equal(s.parse(printed)[0].Matches, []match{{271, 6, 278, 16, 1}, {210, 265, 217, 275, 1}, {371, 285, 378, 295, 1}})
		for _, score := range pixel.Samples[float32](s.load("scores.tif")[0].Pix) {
			if !(score >= -1 && score <= 1) {
				s.Fatalf("a score is %v", score)
			}
		}
		return printed
	})
}

func TestRealParts(t *testing.T) {
	file := realData(t, "fastest-ipm")
	onEachDevice(t, func(s *shell) string {
		printed := s.run("match --json --scores scores.npy", file("Src3.bmp"), "--pattern", file("Dst3.bmp")).stdout
		matches := s.parse(printed)[0].Matches
		if len(matches) != 36 {
			s.Fatalf("found %d parts, want 36", len(matches))
		}
		s.equal(matches[0], match{646, 400, 715.5, 450.5, 1})
		return printed
	})
}
