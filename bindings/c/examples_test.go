//go:build linux

package c_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// testExamples checks what each example prints and writes against the plain formulas.
func (s system) testExamples(t *testing.T) {
	dir := t.TempDir()
	s.run(t, dir, s.compile(t, true, "test/pictures.c"))
	picture := func(name string) pixel.Image {
		img, err := imageio.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return img
	}
	example := func(name, printed string, tolerance float64, want func(x, y, c int) float64, inputs ...string) {
		got := s.run(t, dir, s.compile(t, true, "examples/"+name+".c"), append(inputs, name+".tif")...)
		if got = strings.ReplaceAll(got, "\r", ""); got != printed {
			t.Errorf("%s printed\n%swant\n%s", name, got, printed)
		}
		out := picture(name + ".tif")
		for c := range out.Format.Layout().Channels() {
			if worst := total(out, func(x, y int) float64 {
				return max(0, math.Abs(out.At(x, y, c)-want(x, y, c))-tolerance)
			}); worst != 0 {
				t.Errorf("%s: channel %d is out by %v in all", name, c, worst)
			}
		}
	}

	color := picture("color.png")
	var sums [3]float64
	for c := range sums {
		sums[c] = total(color, func(x, y int) float64 { return color.At(x, y, c) })
	}
	example("balance", fmt.Sprintf("sums %.0f %.0f %.0f\ngains %.4f 1.0000 %.4f\n", sums[0], sums[1], sums[2], sums[1]/sums[0], sums[1]/sums[2]),
		0.501, func(x, y, c int) float64 { return color.At(x, y, c) * sums[1] / sums[c] }, "color.png")

	flat, dark, raw := picture("flat.png"), picture("dark.png"), picture("raw.png")
	response := func(x, y int) float64 { return flat.At(x, y, 0) - dark.At(x, y, 0) }
	mean := total(flat, response) / (160 * 120)
	example("flatfield", "corrected 10 frames of 160x120 with 0 bad samples\n",
		0.51, func(x, y, _ int) float64 { return (raw.At(x, y, 0) - dark.At(x, y, 0)) * mean / response(x, y) },
		"flat.png", "dark.png", "raw.png")

	scene, part, mask := picture("scene.png"), picture("part.png"), picture("mask.png")
	zncc := func(left, top, _ int) float64 {
		var n, a, b, aa, bb, ab float64
		for y := range part.Height {
			for x := range part.Width {
				if p, q := part.At(x, y, 0), scene.At(left+x, top+y, 0); mask.At(x, y, 0) != 0 {
					n, a, b, aa, bb, ab = n+1, a+p, b+q, aa+p*p, bb+q*q, ab+p*q
				}
			}
		}
		return (n*ab - a*b) / math.Sqrt((n*aa-a*a)*(n*bb-b*b))
	}
	example("match", "match at 30,20 scores 1.000\nmatch at 100,70 scores 1.000\n2 of 145x105 positions score over 0.5\n"+
		"match around 57.5,97.5 is turned by 90 degrees\n",
		1e-6, zncc, "scene.png", "part.png", "mask.png")

	example("inspect", "scene.png passes\n  part at 37.5,27.5\n  part at 107.5,77.5\ncolor.png fails: parts.count\n",
		0, func(x, y, c int) float64 { return color.At(30+x, 20+y, c) }, "job.yaml", "scene.png", "color.png")
}

// total adds up a value for each of an image's pixels.
func total(img pixel.Image, value func(x, y int) float64) (sum float64) {
	for y := range img.Height {
		for x := range img.Width {
			sum += value(x, y)
		}
	}
	return sum
}
