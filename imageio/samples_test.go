package imageio_test

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pixlane/pixlane/imageio"
)

// TestRealFiles decodes files from many programs, and compares their sums with those from tifffile, libpng and Pillow.
func TestRealFiles(t *testing.T) {
	root := os.Getenv("PIXLANE_TESTDATA")
	if root == "" {
		t.Skip("PIXLANE_TESTDATA does not name the folder of real files")
	}
	var expected struct {
		Files map[string]struct {
			MayRefuse bool `json:"may_refuse"`
			Tolerance float64
			Frames    []struct {
				Width, Height int
				Sum, Weighted []float64 // by colour channel, or one for all
			}
		}
	}
	check(t, json.Unmarshal(contents(t, filepath.Join(root, "expected.json")), &expected))
	if len(expected.Files) == 0 {
		t.Fatal("expected.json lists no files")
	}
	for name, want := range expected.Files {
		t.Run(name, func(t *testing.T) {
			frames, err := readAll(filepath.Join(root, name))
			if want.MayRefuse {
				if !errors.Is(err, imageio.ErrUnsupported) || !regexp.MustCompile(`(CMYK|Lab) colour`).MatchString(err.Error()) {
					t.Fatalf("got %v, want a refusal that names the colour space", err)
				}
				return
			}
			check(t, err)
			if len(frames) != len(want.Frames) {
				t.Fatalf("got %d frames, want %d", len(frames), len(want.Frames))
			}
			for i, img := range frames {
				w, colors := want.Frames[i], img.Format.Layout().Colors()
				if img.Width != w.Width || img.Height != w.Height || colors < len(w.Sum) {
					t.Fatalf("frame %d is %v, want %dx%d with %d colours", i, img, w.Width, w.Height, len(w.Sum))
				}
				for c := range colors {
					var sum, weighted float64
					for y := range img.Height {
						for x := range img.Width {
							v := img.At(x, y, c)
							sum, weighted = sum+v, weighted+v*float64(1+(x+3*y)%251)
						}
					}
					near := func(got, exact float64) bool { return math.Abs(got-exact) <= math.Abs(exact)*want.Tolerance }
					if wantSum, wantWeighted := w.Sum[c%len(w.Sum)], w.Weighted[c%len(w.Weighted)]; !near(sum, wantSum) || !near(weighted, wantWeighted) {
						t.Errorf("frame %d, channel %d: sums %v and %v, want %v and %v", i, c, sum, weighted, wantSum, wantWeighted)
					}
				}
			}
		})
	}
}
