package main

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func TestMatchOnEvenGround(t *testing.T) {
	s := newShell(t)
	s.save("p.png", texture(8, 8))
	s.save("mask.png", planted(even(8, 8, 255), even(2, 2, 0), [2]int{0, 0}))
	for _, shade := range []byte{0, 200} {
		frame := planted(even(32, 32, shade), texture(8, 8), [2]int{12, 20})
		s.save("a.png", planted(frame, even(2, 2, 255), [2]int{12, 20})) // which only the mask forgives
		for _, method := range []string{"ncc", "zncc"} {
			got := s.results("match a.png --pattern p.png --mask mask.png --scores map.npy --force --method " + method)
			s.equal(got[0].Matches[0], match{12, 20, 15.5, 23.5, 1})
			scores := s.load("map.npy")[0]
			s.equal(scores.String(), "25x25 gray32f")
			s.equal(scores.At(12, 20, 0), 1.0)
			if slices.ContainsFunc(pixel.Samples[float32](scores.Pix), func(v float32) bool { return !(math.Abs(float64(v)) <= 1) }) {
				t.Errorf("%s on %d: a score is outside -1 to 1", method, shade)
			}
		}
	}
}

func TestEvenPattern(t *testing.T) {
	s := newShell(t)
	s.save("a.png", even(100, 100, 255))
	s.save("p.png", even(25, 25, 255))
	s.fails(1, "match a.png --pattern p.png --overlay o.png", "--pattern p.png", "sqdiff")
	s.fails(1, "match p.png --pattern a.png --method sqdiff", "p.png", "larger than the frame")
	s.equal(s.results("match a.png --pattern p.png --method sqdiff --scores map.tif")[0].Matches, []match{{0, 0, 12, 12, 0}})
	s.equal(s.load("map.tif")[0].Pix, make([]byte, 76*76*4))
}

func TestWhichMatchesCount(t *testing.T) {
	s := newShell(t)
	frame := planted(even(64, 32, 0), texture(8, 8), [2]int{40, 3}, [2]int{5, 9}, [2]int{30, 20})
	frame.Set(30, 20, 0, 100)
	s.save("a.png", frame)
	s.save("p.png", texture(8, 8))
	for flags, want := range map[string][][2]int{
		"":                                    {{40, 3}, {5, 9}, {30, 20}},
		"--threshold 0.999":                   {{40, 3}, {5, 9}},
		"--max-matches 1":                     {{40, 3}},
		"--roi 20,15,44,17":                   {{30, 20}},
		"--roi 50,12,14,20":                   {},
		"--method sqdiff":                     {{40, 3}},
		"--method sqdiff --threshold 10000.5": {{40, 3}, {5, 9}, {30, 20}},
	} {
		s.equal(s.results("match a.png --pattern p.png " + flags)[0].corners(), want)
	}
}

func TestMillionsOfPeaks(t *testing.T) {
	s := newShell(t)
	frame, tile := even(1920, 1080, 0), texture(4, 4)
	for i := range frame.Pix {
		frame.Pix[i] = tile.Pix[i/1920%4*4+i%4]
	}
	s.save("a.tif", frame, frame)
	s.save("p.tif", frame.Region(image.Rect(0, 0, 8, 8)))
	for flags, step := range map[string]int{"": 8, "--max-overlap 0.5": 4} {
		var want [][2]int
		for i := range 100 {
			want = append(want, [2]int{i * step, 0})
		}
		got := s.run("match a.tif --pattern p.tif --json " + flags)
		s.equal(s.parse(got.stdout)[1].corners(), want)
		s.equal(strings.Count(got.stderr, "raise --max-matches"), 1)
	}
}

func TestAlphaIsTheMask(t *testing.T) {
	s := newShell(t)
	sprite, _ := pixel.New(8, 8, pixel.RGBA8)
	frame, _ := pixel.New(40, 12, pixel.RGB8)
	for i := range frame.Pix {
		frame.Pix[i] = byte(i / 3 % 40 / 20 * 220)
	}
	for i, v := range texture(8, 8).Pix {
		x, y, rgba := i%8, i/8, []byte{255, 0, 255, 0}
		if x%7 != 0 && y%7 != 0 {
			rgba = []byte{v, 255 - v, v / 2, 255}
			copy(frame.Row(2 + y)[3*(4+x):], rgba[:3])
			copy(frame.Row(3 + y)[3*(27+x):], rgba[:3])
		}
		copy(sprite.Pix[4*i:], rgba)
	}
	s.save("a.png", frame)
	s.save("sprite.png", sprite)
	s.equal(s.results("match a.png --pattern sprite.png --threshold 1")[0].corners(), [][2]int{{4, 2}, {27, 3}})
}

func TestGrayComparesLuma(t *testing.T) {
	s := newShell(t)
	s.save("a.png", pixel.Wrap([]byte{255, 0, 0}, 1, 1, pixel.RGB))
	s.save("p.png", pixel.Wrap([]byte{76, 76, 76}, 1, 1, pixel.RGB))
	s.equal(s.results("match a.png --pattern p.png --method sqdiff")[0].Matches[0].Score, 179.0*179+2*76*76)
	s.equal(s.results("match a.png --pattern p.png --method sqdiff --gray")[0].Matches[0].Score, 0.0)
}

func isMark(r, g, b float64) bool { return g > r+100 && g > b+50 }

func TestOverlay(t *testing.T) {
	s := newShell(t)
	s.save("p.png", texture(20, 20))
	frame := planted(even(300, 200, 100), texture(20, 20), [2]int{140, 90})
	// Dim 16-bit frames, and float ones far outside 0 to 1, must be as easy to see as 8-bit ones.
	for _, format := range []pixel.Format{pixel.Gray8, pixel.Gray16, pixel.Gray32F} {
		deep, _ := pixel.New(300, 200, format)
		s.must(pixel.Copy(deep, frame))
		s.save("a.tif", deep)
		s.run("match a.tif --pattern p.png --overlay o.png --force")
		o := s.load("o.png")[0]
		s.equal(o.String(), "300x200 rgb8")
		if shade := o.At(10, 10, 0); shade < 70 || shade > 140 {
			t.Errorf("%v: the background is shown as %v", format, shade)
		}
		for _, edge := range []image.Rectangle{image.Rect(139, 90, 140, 110), image.Rect(140, 110, 160, 111)} {
			s.equal(countPixels(o.Region(edge), isMark), 20)
		}
		label := o.Region(image.Rect(139, 73, 165, 87))
		if countPixels(label, isMark) < 100 || countPixels(label, func(_, g, _ float64) bool { return g < 70 }) < 20 {
			t.Errorf("%v: there is no score above the box", format)
		}
		s.equal(countPixels(o, isMark), countPixels(o.Region(image.Rect(130, 65, 190, 115)), isMark))
	}

	s.save("tiny.png", texture(20, 20))
	s.run("match tiny.png --pattern p.png --overlay tiny-o.png")
	s.equal(s.load("tiny-o.png")[0].String(), "520x520 rgb8")
}

func TestPicturesOfSeveralFrames(t *testing.T) {
	s := newShell(t)
	s.save("p.png", texture(8, 8))
	s.save("in/a.tif", planted(even(30, 20, 9), texture(8, 8), [2]int{1, 2}), planted(even(30, 20, 9), texture(8, 8), [2]int{15, 7}))
	const line = "match in --pattern p.png "
	s.fails(1, line+"--overlay o.png", "holds one frame", "%04d")
	s.fails(1, line+"--scores s.png", "holds one frame")
	s.fails(2, line+"--overlay x.tif --scores ./x.tif", "--overlay and --scores would both write")
	s.fails(2, "run in --pattern p.png --scores out/ -o out/", "-o and --scores would both write")

	s.run(line + "--overlay o.tif --scores s.npy")
	s.equal(len(s.load("o.tif")), 2)
	s.equal(s.load("s.npy")[1].At(15, 7, 0), 1.0)
	s.run(line + "--overlay o/ --scores s/")
	s.equal(s.load("o/a-0001.png")[0].Pix, s.load("o.tif")[1].Pix)
	s.equal(s.load("s/a.tif")[1].Pix, s.load("s.npy")[1].Pix)
	s.equal(s.run(line+"--scores -").stdout, string(s.load("s.npy")[0].Pix)+string(s.load("s.npy")[1].Pix))

	for _, method := range []string{"zncc", "sqdiff"} {
		s.run(line + "--scores heat/%d.png --force --method " + method)
		heat := s.load("heat/1.png")[0]
		s.equal(heat.String(), "23x13 rgb8")
		white := func(r, g, b float64) bool { return min(r, g, b) > 250 }
		s.equal([]int{countPixels(heat, white), countPixels(heat.Region(image.Rect(15, 7, 16, 8)), white)}, []int{1, 1})
	}
}

func TestPolarityContrastAndLimits(t *testing.T) {
	s := newShell(t)
	bumps := func(width int, heights map[float64]float64) pixel.Image {
		samples := make([]uint8, width)
		for x := range samples {
			v := 128.0
			for at, height := range heights {
				v += height * math.Exp(-math.Pow(float64(x)-at, 2)/12)
			}
			samples[x] = uint8(math.Round(v))
		}
		return row(samples...)
	}
	s.save("p.png", bumps(21, map[float64]float64{10: 100}))
	s.save("a.png", bumps(130, map[float64]float64{9: 100, 40: 10, 70: -50, 100: 100}))
	columns := func(options string) (got []string) {
		var result struct {
			Matches []struct {
				CX, Contrast float64
				AtLimit      bool `json:"at_limit"`
			}
		}
		s.must(json.Unmarshal([]byte(s.run("match a.png --pattern p.png --json "+options).stdout), &result))
		for _, m := range result.Matches {
			got = append(got, fmt.Sprintf("%.0f %.1f %v", m.CX, m.Contrast, m.AtLimit))
		}
		return got
	}
	s.equal(columns(""), []string{"100 1.0 false", "40 0.1 false", "10 1.0 true"})
	s.equal(columns("--polarity reversed"), []string{"70 0.5 false"})
	s.equal(columns("--polarity any --min-contrast 0.2"), []string{"100 1.0 false", "70 0.5 false", "10 1.0 true"})
}
