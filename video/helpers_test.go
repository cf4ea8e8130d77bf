package video

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func wantError(t testing.TB, err, kind error, phrases ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got %v; want %v", err, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q is missing from: %v", phrase, err)
		}
	}
}

func wantColor(t testing.TB, p ffmpegtest.Picture, x, y int, want [3]int) {
	t.Helper()
	if got := p.At(x, y); !ffmpegtest.Near(got, want, 1) {
		t.Errorf("(%d,%d) is %v, want %v", x, y, got, want)
	}
}

func wantSeconds(t testing.TB, got []float64, want ...float64) {
	t.Helper()
	equal(t, len(got), len(want))
	for i := range min(len(got), len(want)) {
		if math.Abs(got[i]-want[i]) > 2e-5 {
			t.Fatalf("got the times %v, want %v", got, want)
		}
	}
}

func open(t testing.TB, name string) *pixlane.Device {
	t.Helper()
	return devicetest.Open(t, pixlane.Options{Device: name})
}

// studio readies a test that runs FFmpeg in a folder of its own, and returns the CPU.
func studio(t *testing.T) *pixlane.Device {
	ffmpegtest.Require(t)
	t.Chdir(t.TempDir())
	return open(t, "cpu")
}

// paint returns a frame with the red, green and blue that color gives each pixel.
func paint(t testing.TB, d *pixlane.Device, width, height int, format pixel.Format, color func(image.Point) [3]float64) *pixlane.Frame {
	t.Helper()
	img, err := pixel.New(width, height, format)
	check(t, err)
	for y := range height {
		for x := range width {
			rgb := color(image.Pt(x, y))
			for c := range format.Layout().Colors() {
				img.Set(x, y, c, rgb[c])
			}
		}
	}
	f, err := d.Upload(img)
	check(t, err)
	return f
}

func plain(t testing.TB, d *pixlane.Device, width, height int, shade float64) *pixlane.Frame {
	return paint(t, d, width, height, pixel.Gray8, func(image.Point) [3]float64 { return [3]float64{shade} })
}

func lumaOf(shade float64) [3]int { return [3]int{16 + int(math.Round(shade*219/255)), 128, 128} }

func noise(t testing.TB, d *pixlane.Device, side int, seed uint64) *pixlane.Frame {
	random := rand.New(rand.NewPCG(seed, 1))
	return paint(t, d, side, side, pixel.Gray8, func(image.Point) [3]float64 { return [3]float64{float64(random.IntN(256))} })
}

type notes []string

func (n *notes) add(text string) { *n = append(*n, text) }

// want wants one note for each phrase.
func (n notes) want(t testing.TB, phrases ...string) {
	t.Helper()
	equal(t, len(n), len(phrases))
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(n, "\n"), phrase) {
			t.Errorf("%q is missing from the notes %q", phrase, n)
		}
	}
}

func load(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

// save returns the path.
func save(t testing.TB, path string, parts ...[]byte) string {
	t.Helper()
	check(t, os.WriteFile(path, slices.Concat(parts...), 0o666))
	return path
}
