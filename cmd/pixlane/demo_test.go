package main

import (
	"image"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func TestDemo(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		printed := s.run("demo").stdout
		s.contains(printed, "found 51 of the\n51 gears", "with 0 false matches", "\npixlane run ")
		s.load("pixlane-demo/before-after.png")
		marks := colored(s.load("pixlane-demo/overlay.tif")[0])
		if after := colored(s.load("pixlane-demo/after.png")[0]); len(marks) == 0 || !slices.Equal(after, marks) {
			s.Errorf("after.png has marks on %d pixels, which are not the overlay's %d", len(after), len(marks))
		}

		// The bare belt is lit evenly afterwards, from the middle to the corner.
		falloff := func(name string) float64 {
			frame := s.load("pixlane-demo/" + name)[0]
			return meanOf(frame.Region(image.Rect(0, 400, 20, 420))) / meanOf(frame.Region(image.Rect(290, 215, 310, 235)))
		}
		if before, after := falloff("raw.tif"), falloff("corrected.tif"); before > 0.5 || after < 0.99 || after > 1.01 {
			s.Errorf("the corner has %.3f of the middle's light before, and %.3f after", before, after)
		}
		return printed
	})
}

// colored returns the pixels that are far from grey.
func colored(img pixel.Image) (points []image.Point) {
	for y := range img.Height {
		for x := range img.Width {
			if img.At(x, y, 1) > img.At(x, y, 0)+50 {
				points = append(points, image.Pt(x, y))
			}
		}
	}
	return points
}

func meanOf(img pixel.Image) (mean float64) {
	for y := range img.Height {
		for x := range img.Width {
			mean += img.At(x, y, 0) / float64(img.Width*img.Height)
		}
	}
	return mean
}

func TestDemoReplacesOnlyItsOwnFiles(t *testing.T) {
	s := newShell(t)
	s.put("d/flat.tif", []byte("mine"))
	s.put("d/notes.txt", []byte("mine"))
	s.fails(1, "demo d", "flat.tif is not the demo's own")
	first := s.run("demo d --force").stdout
	s.equal(s.run("demo d").stdout, first)
	s.equal(string(s.bytes("d/notes.txt")), "mine")
	s.put("d/raw.tif", []byte("mine"))
	s.fails(1, "demo d", "raw.tif is not the demo's own")
}
