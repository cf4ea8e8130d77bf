package imageio_test

import (
	"path/filepath"
	"strings"
	"testing"
)

// made returns the files that a script from testdata saves.
func made(t *testing.T, modules, script string) []string {
	t.Helper()
	folder := t.TempDir()
	python(t, modules, script, folder)
	paths, err := filepath.Glob(filepath.Join(folder, "*"))
	if len(paths) == 0 {
		t.Fatalf("%s saved nothing (%v)", script, err)
	}
	return paths
}

func TestChannelNames(t *testing.T) {
	for _, path := range made(t, "tifffile", "make_names.py") {
		var want [2]string
		if strings.HasPrefix(filepath.Base(path), "named") {
			want = [2]string{"DAPI", "GFP µ"}
		}
		for i, page := range pagesOf(t, path) {
			if page.ChannelName != want[i%2] {
				t.Errorf("%s: page %d is of channel %q, want %q", filepath.Base(path), i, page.ChannelName, want[i%2])
			}
		}
	}
}
