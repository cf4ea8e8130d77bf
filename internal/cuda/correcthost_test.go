package cuda

import (
	"errors"
	"image"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

func openOrSkip(t testing.TB, variant string) *device {
	t.Helper()
	d, err := Open(0, variant, false)
	if errors.Is(err, fault.ErrUnavailable) && os.Getenv("PIXLANE_REQUIRE_CUDA") != "1" {
		t.Skip(err)
	}
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d.(*device)
}

func TestPinnedCorrectionAloneAndBesideAnother(t *testing.T) {
	d := openOrSkip(t, "")
	c, err := d.NewCorrector(&backend.Calibration{Layout: pixel.Gray, Offset: 0.5})
	check(t, err)
	for others := range int64(2) {
		raw := randomImage(rand.New(rand.NewPCG(1, 2)), image.Pt(64, 5), pixel.Gray16, false)
		out, _ := pixel.New(raw.Width, raw.Height, pixel.Gray32F)
		for _, img := range []pixel.Image{raw, out} {
			unpin, err := d.Pin(img.Pix)
			check(t, err)
			t.Cleanup(func() { check(t, unpin()) })
		}
		d.pinnedCorrections.Store(others)
		area := image.Rect(8, 1, 58, 5)
		_, err := c.(backend.HostCorrector).CorrectHost(out.Region(area), raw.Region(area))
		check(t, err)
		for i, got := range pixel.Samples[float32](out.Pix) {
			var want float64
			if at := image.Pt(i%raw.Width, i/raw.Width); at.In(area) {
				want = raw.At(at.X, at.Y, 0) + 0.5
			}
			if float64(got) != want {
				t.Fatalf("beside %d others, sample %d is %v, want %v", others, i, got, want)
			}
		}
	}
}
