package imageio_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// copyPages writes the pages of some files to a TIFF, after change has had each frame. It returns their notes too.
func copyPages(t *testing.T, dir, names string, change func(i int, img *pixel.Image)) (path, notes string) {
	path = create(t, filepath.Join(t.TempDir(), "out.tif"), func(w *imageio.Writer) {
		for name := range strings.FieldsSeq(names) {
			for i, p := range pagesOf(t, filepath.Join(dir, name+".tif")) {
				img, err := p.Image()
				check(t, err)
				if change != nil {
					change(i, &img)
				}
				check(t, w.Write(img, p.Meta))
				notes += strings.Join(p.Notes, "\n")
			}
		}
	})
	return path, notes
}

func TestCalibrationGoesWithUnchangedSamples(t *testing.T) {
	dir := t.TempDir()
	python(t, "tifffile", "make_values.py", dir)
	const signed = "\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=HU"
	for name, c := range map[string]struct {
		files  string
		change func(int, *pixel.Image)
		want   string
	}{
		"unchanged":        {"signed", nil, signed},
		"several files":    {"signed signed-big-endian signed-in-cm", nil, signed},
		"a unit alone":     {"float", nil, "\nvunit=HU"},
		"two calibrations": {"signed other-offset", nil, ""},
		"one without":      {"signed 16-bits", nil, ""},
		"read inverted":    {"inverted", nil, ""},
		"another stride": {"signed", func(_ int, img *pixel.Image) {
			other := padded(img.Width, img.Height, img.Format, true)
			check(t, pixel.Copy(other, *img))
			*img = other
		}, signed},
		"one sample changed": {"signed", func(i int, img *pixel.Image) { img.Set(6, 4, 0, img.At(6, 4, 0)+float64(i%2)) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			path, notes := copyPages(t, dir, c.files, c.change)
			if got := describe(t, path).Description; !strings.Contains(got, c.want) || c.want == "" && strings.Contains(got, "vunit") {
				t.Errorf("the description is %q, want the calibration %q", got, c.want)
			}
			if !strings.Contains(notes, "calibration") {
				t.Errorf("the notes %q do not mention the calibration", notes)
			}
		})
	}
}

func TestSignificantBitsCountWhereTheSamplesAgree(t *testing.T) {
	dir := t.TempDir()
	python(t, "tifffile", "make_values.py", dir)
	for name, want := range map[string]struct {
		whites        []float64
		note, carried string
	}{
		"12-bits":            {[]float64{4095, 4095, 4095}, "white level is 4095", `SignificantBits="12"`},
		"12-bits-big-endian": {[]float64{4095, 4095, 4095}, "white level is 4095", `SignificantBits="12"`},
		"7-bits":             {[]float64{127, 127, 127}, "white level is 127", `SignificantBits="7"`},
		"one-over":           {[]float64{4095, 0, 4095}, "larger", ""},
		"shifted":            {[]float64{0, 0, 0}, "shifted", ""},
		"shifted-and-dim":    {[]float64{0, 0, 0}, "shifted", ""},
		"16-bits":            {[]float64{0, 0, 0}, "", ""},
		"12-bits-signed":     {[]float64{0, 0, 0}, "", ""},
		"12-bits-float":      {[]float64{0, 0, 0}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var whites []float64
			path, notes := copyPages(t, dir, name, func(_ int, img *pixel.Image) { whites = append(whites, img.White) })
			if !slices.Equal(whites, want.whites) || !strings.Contains(notes, want.note) || want.note == "" && notes != "" {
				t.Errorf("the white levels are %v with the notes %q, want %+v", whites, notes, want)
			}
			if got := describe(t, path).Description; !strings.Contains(got, want.carried) || want.carried == "" && strings.Contains(got, "Significant") {
				t.Errorf("the description is %q, want the claim %q", got, want.carried)
			}
		})
	}
}
