package imageio_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

const huge = 30000 // a side that is within the limits

var (
	corrupt, unsupported, tooLarge = imageio.ErrCorrupt, imageio.ErrUnsupported, pixel.ErrTooLarge

	zeros = make([]byte, 1<<20)
)

var badFiles = map[string]struct {
	content []byte
	kind    error
	cause   string
}{
	"empty":         {nil, corrupt, "empty"},
	"never written": {zeros[:1000], corrupt, "never finished"},

	"unfinished TIFF":   {append([]byte("II*\x00"), zeros[:100]...), corrupt, "never finished"},
	"directory loop":    {tiffFile(le, 1, 1, nil, []byte{0}, 8), corrupt, "loop"},
	"next page missing": {tiffFile(le, 1, 1, nil, []byte{0}, 9999), corrupt, "frame 1"},
	"no width":          {tiffFile(le, 0, 1, nil, []byte{0}, 0), corrupt, "no pixels"},
	"TIFF past limit":   {tiffFile(le, 1<<31, 1<<31, nil, []byte{0}, 0), tooLarge, "limit"},
	"huge TIFF":         {tiffFile(le, huge, huge, nil, []byte{0}, 0), corrupt, "30000x30000"},
	"huge LZW":          {tiffFile(le, huge, huge, tags{259: {5}}, zeros[:100], 0), corrupt, "30000x30000"},
	"huge deflate":      {tiffFile(le, huge, huge, tags{259: {8}}, deflated(zeros), 0), corrupt, "30000x30000"},
	"huge zstd":         {tiffFile(le, huge, huge, tags{259: {50000}}, zeros[:100], 0), corrupt, "30000x30000"},
	"huge JPEG strip":   {tiffFile(le, 8, 8, tags{259: {7}}, jpegHeader(huge, huge, 1), 0), corrupt, "30000x30000"},
	"huge tiles":        {tiffFile(le, 1, 1, tags{322: {1 << 30}, 323: {1 << 30}}, []byte{0}, 0), corrupt, "tiles"},
	"too few tiles":     {tiffFile(le, huge, huge, tags{322: {1}, 323: {1}}, []byte{0}, 0), corrupt, "lists 1"},
	"huge ImageJ stack": {tiffFile(le, 1, 1, tags{270: text("ImageJ=1\nimages=9000000000000000000")}, []byte{0, 0}, 0), corrupt, "holds 2"},
	"deflate expands":   {tiffFile(le, 4, 4, tags{259: {8}}, deflated(zeros), 0), corrupt, "expands past"},
	"PackBits expands":  {tiffFile(le, 4, 4, tags{259: {32773}}, []byte{0x81, 0}, 0), corrupt, "expands past"},
	"LZW expands":       {tiffFile(le, 1, 1, tags{259: {5}}, []byte{0x80, 0, 0x20, 0x50, 0x10}, 0), corrupt, "expands past"},
	"zstd expands":      {tiffFile(le, 4, 4, tags{259: {50000}}, zstd.EncodeTo(nil, zeros), 0), corrupt, "expands past"},
	"short strip":       {tiffFile(le, 4, 4, tags{259: {8}}, deflated(zeros[:15]), 0), corrupt, "ends early"},
	"wrong checksum":    {tiffFile(le, 1, 1, tags{259: {8}}, bytes.Replace(deflated([]byte{0}), []byte{0, 1, 0, 1}, []byte{0, 1, 0, 2}, 1), 0), corrupt, "checksum"},
	"no palette":        {tiffFile(le, 1, 1, tags{262: {3}}, []byte{0}, 0), corrupt, "palette"},
	"CMYK":              {tiffFile(le, 1, 1, tags{262: {5}, 277: {4}}, zeros[:4], 0), unsupported, "CMYK"},
	"Lab":               {tiffFile(le, 1, 1, tags{262: {8}, 277: {3}}, zeros[:3], 0), unsupported, "Lab"},
	"five channels":     {tiffFile(le, 1, 1, tags{277: {5}}, zeros[:5], 0), unsupported, "5 channels"},
	"complex TIFF":      {tiffFile(le, 1, 1, tags{258: {64}, 339: {6}}, zeros[:8], 0), unsupported, "complex"},
	"JPEG 2000":         {tiffFile(le, 1, 1, tags{259: {34712}}, zeros[:8], 0), unsupported, "JPEG 2000"},
	"volume":            {tiffFile(le, 1, 1, tags{32997: {2}}, zeros[:2], 0), unsupported, "2 slices"},
	"camera raw":        {tiffFile(le, 1, 1, tags{254: {1}, 330: {8}}, []byte{0}, 0), unsupported, "raw file"},

	"huge PNG":       {pngFile(huge, huge, 0), corrupt, "30000x30000"},
	"PNG past limit": {pngFile(1<<31-1, 1<<31-1, 0), tooLarge, "limit"},
	"PNG expands":    {pngFile(4, 4, zeros...), corrupt, "too much pixel data"},

	"huge JPEG":       {jpegHeader(huge, huge, 3), corrupt, "30000x30000"},
	"JPEG past limit": {jpegHeader(65535, 65535, 1), tooLarge, "limit"},
	"CMYK JPEG":       {jpegHeader(8, 8, 4), unsupported, "CMYK"},

	"huge BMP":         {bmpFile(huge, huge, 24, 0, nil, 0), corrupt, "30000x30000"},
	"huge BMP of runs": {bmpFile(huge, huge, 8, 1, grays, 0, 1), corrupt, "30000x30000"},
	"BMP past limit":   {bmpFile(1, -1<<31, 24, 0, nil, 0), tooLarge, "limit"},
	"PNG inside BMP":   {bmpFile(1, 1, 0, 5, nil, 0), unsupported, "compression 5"},

	"huge PGM":            {[]byte("P5 30000 30000 255\n\x00"), corrupt, "30000x30000"},
	"huge plain PGM":      {[]byte("P2 30000 30000 255\n0"), corrupt, "ends early"},
	"PGM past limit":      {[]byte("P5 99999999999999999999999 1 255\n\x00"), tooLarge, "limit"},
	"PGM maximum":         {[]byte("P5 1 1 65536\n\x00\x00"), corrupt, "65536"},
	"PGM over maximum":    {[]byte("P2 1 1 9 10"), corrupt, "between 0 and 9"},
	"PGM over 100":        {[]byte("P5 2 1 100\n\x00\x65"), corrupt, "101 is not between 0 and 100"},
	"PGM, low byte first": {[]byte("P5 1 1 1023\n\x04\x00"), corrupt, "byte order"},
	"second PGM cut off":  {[]byte("P5 1 1 255\n\x01P5 2 2 255\n\x01"), corrupt, "frame 1"},

	"huge array":       {npyFile("'<f4'", "30000, 30000", 0), corrupt, "30000x30000"},
	"long array":       {npyFile("'|u1'", "9000000000000000000, 1, 1", 0), corrupt, "holds 1"},
	"array past limit": {npyFile("'|u1'", "4294967296, 4294967296", 0), tooLarge, "limit"},
	"empty array":      {npyFile("'|u1'", "0, 1, 1"), corrupt, "(0, 1, 1)"},
	"vector":           {npyFile("'|u1'", "1,", 0), unsupported, "(1,)"},
	"complex array":    {npyFile("'<c8'", "1, 1", zeros[:8]...), unsupported, "<c8"},
	"pickled array":    {npyFile("'|O'", "1, 1", 0), unsupported, "|O"},
	"records":          {npyFile("[('a', '|u1')]", "1, 1", 0), unsupported, "records"},
}

func TestBadFilesAreRefusedCheaply(t *testing.T) {
	for name, bad := range badFiles {
		t.Run(name, func(t *testing.T) {
			path := save(t, "bad.tif", bad.content)
			var err error
			if n := allocated(func() { _, err = readAll(path) }); n > 16<<20 {
				t.Errorf("the refusal allocated %d bytes", n)
			}
			wantError(t, err, bad.kind, "bad.tif", bad.cause)
		})
	}
}

func TestLongDirectoryLoop(t *testing.T) {
	frames := make([]pixel.Image, 100)
	for i := range frames {
		frames[i] = noise(1, 1, pixel.Gray8, 0)
	}
	file := contents(t, writeAll(t, "a.tif", frames...))
	var links []uint32 // where each directory's offset is stored, and then the final zero
	for at := uint32(4); ; {
		links = append(links, at)
		directory := le.Uint32(file[at:])
		if directory == 0 {
			break
		}
		at = directory + 2 + 12*uint32(le.Uint16(file[directory:]))
	}
	copy(file[links[100]:][:4], file[links[37]:])
	_, err := imageio.Open(save(t, "a.tif", append(file, zeros...)))
	wantError(t, err, corrupt, "loop")
}

func TestCutOffAnywhere(t *testing.T) {
	a, b := noise(5, 3, pixel.RGB8, 0), noise(5, 3, pixel.RGB8, 1)
	paths := []string{writeAll(t, "a.tif", a, b, a), writeAll(t, "a.npy", a, b, a), writeAll(t, "a.png", a), writeAll(t, "a.jpg", a), writeAll(t, "a.bmp", a)}
	for _, name := range []string{"planar TIFF", "deflate and predictor", "ImageJ, one directory", "MetaMorph stack", "PGM of 12 bits"} {
		paths = append(paths, save(t, "a.tif", goodFiles[name].content))
	}
	for _, path := range paths {
		for size := len(contents(t, path)) - 1; size >= 0; size-- {
			check(t, os.Truncate(path, int64(size)))
			if frames, err := readAll(path); !errors.Is(err, corrupt) {
				t.Fatalf("%s, cut to %d bytes: got %v and the error %v", path, size, frames, err)
			}
		}
	}
}

func TestCutOffWhileOpen(t *testing.T) {
	path := writeAll(t, "a.tif", noise(9, 9, pixel.Gray8, 0), noise(9, 9, pixel.Gray8, 0))
	pages := pagesOf(t, path)
	check(t, os.Truncate(path, 250))
	_, err := pages[1].Image()
	wantError(t, err, corrupt, "a.tif", "frame 1")
}
