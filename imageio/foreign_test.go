package imageio_test

import (
	"slices"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func TestCameraRawIsNotReadAsItsThumbnail(t *testing.T) {
	thumbnail := func(changes tags) []byte { return tiffFile(le, 1, 1, changes, []byte{7, 0}, 0) }
	const sensor, mosaic, dng = tiffData + 2, 32803, 50706
	withSensor := slices.Concat(thumbnail(tags{330: {sensor}}), tiffFile(le, 9, 9, tags{262: {mosaic}}, nil, 0)[8:])
	// Canon puts its mark between the header and the first directory.
	canon := slices.Concat([]byte("II*\x00\x10\x00\x00\x00CR\x02\x00\x00\x00\x00\x00"), thumbnail(nil)[8:])
	for _, c := range []struct {
		name, format string
		content      []byte
	}{
		{"a.tif", "DNG", thumbnail(tags{dng: {1}})},
		{"a.dng", "DNG", thumbnail(tags{dng: {1}, 254: {1}})},
		{"a.dng", "DNG", thumbnail(tags{dng: {1}, 262: {mosaic}, 259: {52546}})},
		{"a", "CR2", canon},
		{"A.NEF", "NEF", thumbnail(nil)},
		{"a.arw", "ARW", withSensor},
		{"a.tif", "TIFF/EP", withSensor},
	} {
		_, err := readAll(save(t, c.name, c.content))
		wantError(t, err, unsupported, c.name, "camera's raw file ("+c.format, "LibRaw")
		wantError(t, err, imageio.ErrFormat)
	}
	img, err := imageio.ReadFile(save(t, "a.dng", thumbnail(tags{dng: {1}, 262: {mosaic}})))
	if err != nil || img.Format != pixel.Gray8 || img.At(0, 0, 0) != 7 {
		t.Errorf("a DNG whose first page is the plain mosaic gives %v and the error %v", img, err)
	}
}
