package imageio_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestGreyStaysGrey(t *testing.T) {
	stored := []float64{0, 10, 200}
	kinds := map[string]struct {
		values []float64
		note   string
	}{
		"display": {stored, "is not applied"},
		"grey":    {stored, ""},
		"tinted":  {[]float64{0, 0, 0, 0, 10, 0, 0, 200, 0}, "ramp of one colour"}, // nothing says that the indices are measurements
	}
	for _, path := range made(t, "tifffile, PIL", "make_tables.py") {
		kind, _, _ := strings.Cut(filepath.Base(path), "-")
		for _, p := range pagesOf(t, path) {
			img, err := p.Image()
			check(t, err)
			want, notes := kinds[kind], strings.Join(p.Notes, "\n")
			if !slices.Equal(values(img), want.values) || !strings.Contains(notes, want.note) || want.note == "" && notes != "" {
				t.Errorf("%s is %v, %v, with the notes %q; want %v", filepath.Base(path), img, values(img), notes, want)
			}
		}
	}
}
