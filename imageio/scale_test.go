package imageio_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func TestAPixelSizeIsKeptOnlyWhereItHolds(t *testing.T) {
	dir := t.TempDir()
	python(t, "tifffile", "make_axes.py", dir)
	none := [3]float64{1, 1, 1}
	for _, c := range []struct {
		file          string
		width, height int // the file's are 6 and 5
		scale         []float64
		resolution    [3]float64
		has, lacks    string
		noted         bool
	}{
		{"ome", 3, 5, nil, none, `PhysicalSizeZ="1.5" DAPI SizeX="3"`, "PhysicalSizeX PhysicalSizeY", true},
		{"ome", 5, 6, nil, none, "DAPI", "PhysicalSizeX", true},
		{"ome", 6, 5, []float64{0, 0}, none, "DAPI", "PhysicalSizeX", true},
		{"ome", 6, 5, []float64{math.NaN(), 1}, none, "DAPI", "PhysicalSizeX", true},
		{"ome", 2, 2, []float64{1, 1}, [3]float64{40000, 20000, 3}, `PhysicalSizeX="0.25" PhysicalSizeY="0.5"`, "", false},
		{"ome", 3, 1, []float64{2, 5}, [3]float64{20000, 4000, 3}, `PhysicalSizeX="0.5" PhysicalSizeY="2.5" PhysicalSizeZ="1.5"`, "", false},
		{"imagej", 3, 5, nil, none, "channels=2 finterval=0.25", "unit=um spacing", true},
		{"imagej", 3, 1, []float64{2, 5}, [3]float64{2, 0.4, 1}, "unit=um spacing=1.5", "", false},
		{"plain", 6, 4, nil, none, "", "", false},
		{"plain", 6, 4, []float64{1, 1}, [3]float64{300, 150, 2}, "", "", false},
	} {
		var notes []string
		d := describe(t, create(t, filepath.Join(t.TempDir(), "out.tif"), func(w *imageio.Writer) {
			for _, page := range pagesOf(t, filepath.Join(dir, c.file+".tif")) {
				meta := page.Meta
				if c.scale != nil {
					meta = meta.Scaled(c.scale[0], c.scale[1])
				}
				check(t, w.Write(noise(c.width, c.height, pixel.Gray16, 0), meta))
			}
			notes = w.Notes()
		}))
		if d.Resolution != c.resolution || len(notes) > 0 != c.noted {
			t.Errorf("%+v: the resolution is %v, and the notes %q", c, d.Resolution, notes)
		}
		for word := range strings.FieldsSeq(c.has + " " + c.lacks) {
			if want := strings.Contains(c.has, word); strings.Contains(d.Description, word) != want {
				t.Errorf("%+v: the description %q should contain %q: %v", c, d.Description, word, want)
			}
		}
	}
}
