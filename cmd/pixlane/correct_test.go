package main

import (
	"bytes"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func TestCorrect(t *testing.T) {
	type files = map[string][]pixel.Image
	u := func(samples ...uint16) []pixel.Image { return []pixel.Image{row(samples...)} }
	mosaic := func(samples ...uint16) []pixel.Image { return []pixel.Image{pixel.Wrap(samples, 2, 2, pixel.Gray)} }
	dead := files{"raw": u(600, 600, 600), "dark": u(100, 100, 100), "flat": u(1100, 100, 90)}
	wrap := files{"raw": u(99, 40100), "dark": u(100, 100), "flat": u(900, 900)}
	clip := files{"raw": u(60000, 65535), "flat": u(1000, 3000)}
	darks := files{"raw": u(100), "a": slices.Concat(u(10), u(20)), "b": u(90)}
	bayer := files{"raw": mosaic(10, 20, 20, 40), "flat": mosaic(100, 200, 200, 500)}
	for _, c := range []struct {
		name, flags string
		files       files
		want        pixel.Image
		note        string
	}{
		{"dead pixels", "--flat flat.tif --dark dark.tif", dead, row[uint16](500, 500, 500), "2 bad pixels"},
		{"transmission", "--flat flat.tif --dark dark.tif --transmission", dead, row[float32](0.5, 0.5, 0.5), ""},
		{"no wrap-around", "--flat flat.tif --dark dark.tif", wrap, row[uint16](0, 40000), ""},
		{"negatives as float", "--flat flat.tif --dark dark.tif --float", wrap, row[float32](-1, 40000), ""},
		{"clipping", "--flat flat.tif", clip, row[uint16](65535, 65535), ""},
		{"no clipping as float", "--flat flat.tif --float", clip, row[float32](120000, 43690), ""},
		{"offset", "--dark dark.tif --offset 10", wrap, row[uint16](9, 40010), ""},
		{"offset alone", "--offset -50", wrap, row[uint16](49, 40050), ""},
		{"mean of darks", "--dark a.tif --dark b.tif", darks, row[uint16](60), ""},
		{"median of darks", "--dark a.tif --dark b.tif --combine median", darks, row[uint16](80), ""},
		{"white level", "--flat flat.tif --white-level 4095", files{"raw": u(3000, 4095), "flat": u(1000, 3000)}, row[uint16](4095, 4095), ""},
		{"flat's dark", "--flat flat.tif --dark dark.tif --flat-dark own.tif",
			files{"raw": u(110, 310), "dark": u(10, 10), "flat": u(600, 800), "own": u(500, 500)}, row[uint16](200, 200), ""},
		{"repair", "--bad-pixels bad.tif --repair", files{"raw": u(10, 999, 30), "bad": u(0, 1, 0)}, row[uint16](10, 20, 30), "repairing 1 bad pixel\n"},
		{"no mosaic", "--flat flat.tif", bayer, mosaic(25, 25, 25, 20)[0], ""},
		{"mosaic", "--flat flat.tif --bayer rggb", bayer, mosaic(10, 20, 20, 40)[0], ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newShell(t)
			for name, frames := range c.files {
				s.save(name+".tif", frames...)
			}
			s.contains(s.run("correct raw.tif -o out.tif "+c.flags).stderr, c.note, "wrote 1 frame to out.tif")
			got := s.load("out.tif")[0]
			s.equal(got.String(), c.want.String())
			s.equal(got.Pix, c.want.Pix)
		})
	}
}

func TestCorrectRawFramesWithEitherKindOfFlat(t *testing.T) {
	s := newShell(t)
	s.save("flat.tif", row[uint16](100, 300))
	s.save("dark.raw", row[uint8](1, 1))
	s.stdin = bytes.NewReader([]byte{11, 31, 21, 61})
	s.save("zero.tif", row[uint8](0, 0))
	s.equal(s.run("correct - --raw 2x1:gray8 --flat flat.tif --flat-dark zero.tif --dark dark.raw -o -").stdout, "\x14\x14\x28\x28")
}

func TestCorrectRefuses(t *testing.T) {
	s := newShell(t)
	s.save("raw.tif", even(4, 3, 50), even(4, 3, 50), even(5, 3, 50))
	s.save("flat.tif", even(4, 3, 200))
	s.save("dark.tif", even(4, 3, 10))
	s.put("out.tif", []byte("earlier"))
	s.fails(1, "correct raw.tif --flat flat.tif --frames 1: -o out.tif --force", "raw.tif (frame 2)", "5x3", "4x3")
	s.fails(1, "correct raw.tif --flat flat.tif -o new/deep/%d.png", "raw.tif (frame 2)")
	s.fails(1, "correct raw.tif --flat dark.tif --dark flat.tif -o new.tif", "--flat dark.tif, --dark flat.tif")
	s.fails(1, "correct flat.tif --flat raw.tif -o new.tif", "--flat: raw.tif", "5x3")
	s.fails(1, "correct raw.tif --flat missing.tif -o new.tif", "--flat: missing.tif")
	s.fails(1, "correct flat.tif --bad-pixels raw.tif --repair -o new.tif", "takes one image")
}

func TestSaturationSurvivesCorrection(t *testing.T) {
	s := newShell(t)
	s.save("raw.tif", row[uint16](65535, 500))
	s.save("dark.tif", row[uint16](100, 100))
	s.save("flat.tif", row[uint16](900, 900))
	got := s.results("run raw.tif --flat flat.tif --dark dark.tif --stats")[0].Channels[0]
	s.equal([]float64{got.Min, got.Max, float64(got.Saturated)}, []float64{400, 65535, 1})
}

func TestBalance(t *testing.T) {
	s := newShell(t)
	s.save("rgb.png", pixel.Wrap([]byte{50, 100, 70, 255, 255, 255}, 2, 1, pixel.RGB))
	s.equal([]byte(s.run("run rgb.png --balance -o -").stdout), []byte{100, 100, 100, 255, 255, 255})
	s.save("rgba.png", pixel.Wrap([]byte{50, 100, 70, 255, 255, 255, 255, 255}, 2, 1, pixel.RGBA))
	s.equal([]byte(s.run("run rgba.png --balance -o -").stdout), []byte{100, 100, 100, 255, 255, 255, 255, 255})

	mosaic := pixel.Wrap([]byte{50, 100, 100, 70}, 2, 2, pixel.Gray)
	s.save("mosaic.tif", mosaic, mosaic)
	s.equal([]byte(s.run("run mosaic.tif --balance --bayer RGGB -o -").stdout), bytes.Repeat([]byte{100}, 8))
	gray := s.run("run mosaic.tif --balance -o -")
	s.equal([]byte(gray.stdout), bytes.Repeat(mosaic.Pix, 2))
	s.equal(gray.stderr, "pixlane: --balance leaves grey frames as they are; if they are a colour mosaic, add --bayer\n")
}
