package imageio_test

import (
	"path/filepath"
	"strings"
	"testing"
)

// wantChannels checks the pages of a file from make_sets.py.
func wantChannels(t *testing.T, path string) {
	t.Helper()
	for i, p := range pagesOf(t, path) {
		img, err := p.Image()
		check(t, err)
		want := int(img.At(0, 0, 0)) % 10
		if p.Channel != want || p.Channels != 2 || p.ChannelName != [...]string{"DAPI", "GFP"}[want] || len(p.Notes) > 0 {
			t.Errorf("%s, page %d: channel %d of %d, %q, with the notes %q; want %d of 2",
				filepath.Base(path), i, p.Channel, p.Channels, p.ChannelName, p.Notes, want)
		}
	}
}

func TestSetsOfFiles(t *testing.T) {
	paths := made(t, "tifffile", "make_sets.py")
	for _, path := range paths {
		if strings.HasSuffix(path, ".tif") {
			wantChannels(t, path)
		}
	}
	moved := func(from, to string) string {
		return save(t, to, contents(t, filepath.Join(filepath.Dir(paths[0]), from)))
	}
	wantChannels(t, moved("times_1.ome.tif", "TIMES_1.OME.TIF"))
	wantChannels(t, moved("together_0.ome.tif", "renamed.tif"))
	for from, cause := range map[string]string{"channels_1.ome.tif": "none has this file's name", "master_0.ome.tif": `is in "master_1.ome.tif"`} {
		if p := pagesOf(t, moved(from, "renamed.tif"))[0]; p.Channels != 1 || !strings.Contains(strings.Join(p.Notes, ""), cause) {
			t.Errorf("%s, alone and renamed, has %d channels and the notes %q", from, p.Channels, p.Notes)
		}
	}
}
