package imageio_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// fitsUnit returns a header and its data. A card with a bare = is laid out as the standard asks.
func fitsUnit(data []byte, cards ...string) []byte {
	var b []byte
	for _, card := range append(cards, "END") {
		if key, value, ok := strings.Cut(card, "="); ok && len(key) <= 8 && !strings.HasPrefix(value, " ") {
			card = fmt.Sprintf("%-8s= %s", key, value)
		}
		b = append(b, (card + strings.Repeat(" ", 80))[:80]...)
	}
	b = append(b, bytes.Repeat([]byte{' '}, (2880-len(b)%2880)%2880)...)
	return slices.Concat(b, data, make([]byte, (2880-len(data)%2880)%2880))
}

func fitsPrimary(cards ...string) []byte {
	return fitsUnit(nil, append([]string{"SIMPLE=T", "BITPIX=8", "NAXIS=0"}, cards...)...)
}

// fitsPixel returns an image of one pixel.
func fitsPixel(first string, value byte, cards ...string) []byte {
	return fitsUnit([]byte{value}, append([]string{first, "BITPIX=8", "NAXIS=2", "NAXIS1=1", "NAXIS2=1"}, cards...)...)
}

const primary, extension = "SIMPLE=T", "XTENSION='IMAGE'"

func gzipped(content []byte, level int) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, level)
	_, _ = w.Write(content)
	w.Close()
	return b.Bytes()
}

func sameOrNaN(t *testing.T, path string, frames ...pixel.Image) {
	t.Helper()
	var got []float64
	for _, img := range frames {
		got = append(got, values(img)...)
	}
	same := func(a float64, b float32) bool { return a == float64(b) || math.IsNaN(a) && math.IsNaN(float64(b)) }
	if !slices.EqualFunc(got, pixel.Samples[float32](contents(t, path)), same) {
		t.Errorf("the samples differ from those in %s", filepath.Base(path))
	}
}

func TestReadsWhatAstropyWrites(t *testing.T) {
	var files map[string]struct {
		Format string
		Noted  bool
	}
	dir := t.TempDir()
	if check(t, json.Unmarshal(python(t, "astropy", "make_fits.py", dir), &files)); len(files) == 0 {
		t.Fatal("the script made no files")
	}
	for name, want := range files {
		t.Run(name, func(t *testing.T) {
			pages := pagesOf(t, filepath.Join(dir, name))
			frames := make([]pixel.Image, len(pages))
			for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(pages)) {
				p := pages[i]
				if p.Format.String() != want.Format || want.Noted != (len(p.Notes) > 0) {
					t.Fatalf("page %d is %+v, want %+v", i, p, want)
				}
				frames[i] = padded(p.Width, p.Height, p.Format, i%2 == 0)
				check(t, p.Decode(frames[i]))
			}
			sameOrNaN(t, filepath.Join(dir, name+".want"), frames...)
		})
	}
}

// An astropyUnit is what astropy finds in one.
type astropyUnit struct {
	Array string
	Cards map[string]any
}

func astropyReads(t *testing.T, paths ...string) (files map[string][]astropyUnit) {
	t.Helper()
	check(t, json.Unmarshal(python(t, "astropy", "describe_fits.py", paths...), &files))
	return files
}

// starry has something for each of Rice's codes.
func starry(format pixel.Format) pixel.Image {
	img := noise(333, 9, format, 0)
	for y := range img.Height - 1 {
		for x := range img.Width {
			img.Set(x, y, 0, float64(int(img.At(x, y, 0))&(1<<y-1)))
		}
		img.Set(100+y, y, 0, 255*float64(1+100*(format.Size()-1)))
	}
	return img
}

func TestAstropyAndCFITSIOReadWhatIsWritten(t *testing.T) {
	type file struct {
		frames []pixel.Image
		arrays string
	}
	of := func(format pixel.Format, n int) (frames []pixel.Image) {
		for i := range n {
			frames = append(frames, noise(5, 4, format, uint64(i)))
		}
		return frames
	}
	files := map[string]file{}
	for _, f := range []file{
		{[]pixel.Image{starry(pixel.Gray8)}, "uint8 (9, 333)"},
		{[]pixel.Image{starry(pixel.Gray16)}, "uint16 (9, 333)"},
		{[]pixel.Image{noise(1500, 401, pixel.Gray32F, 1)}, "float32 (401, 1500)"},
		{of(pixel.Gray.With(pixel.Int16), 1), "int16 (4, 5)"},
		{of(pixel.Gray16, 3), "uint16 (3, 4, 5)"},
		{of(pixel.BGR.With(pixel.Uint16), 1), "uint16 (3, 4, 5)"},
		{of(pixel.BGRX.With(pixel.Uint8), 2), "uint8 (2, 3, 4, 5)"},
		{of(pixel.RGBA32F, 1), "float32 (4, 4, 5)"},
		{slices.Concat(of(pixel.Gray8, 2), of(pixel.Gray32F, 1), of(pixel.Gray8, 1)), "uint8 (2, 4, 5) float32 (4, 5) uint8 (4, 5)"},
	} {
		for _, name := range []string{"a.fits", "a.FIT.gz", "a.fits.fz"} {
			files[writeAll(t, name, f.frames...)] = f
		}
	}
	var paths []string
	for path := range files {
		paths = append(paths, path)
	}
	for path, units := range astropyReads(t, paths...) {
		want, arrays := files[path], ""
		for _, u := range units {
			arrays = strings.TrimSpace(arrays + " " + u.Array)
		}
		if arrays != want.arrays {
			t.Errorf("astropy finds %s in %s, want %s", arrays, path, want.arrays)
		}
		sameOrNaN(t, path+".want", want.frames...)
		own, err := readAll(path)
		if check(t, err); len(own) != len(want.frames) {
			t.Errorf("%s of %s is read back as %d frames", path, want.arrays, len(own))
		}
		sameOrNaN(t, path+".want", own...)
	}
	for path := range files {
		tool(t, "fitsverify", "-q", path)
		if strings.HasSuffix(path, ".fz") {
			unpacked, err := readAll(save(t, "b.fits", tool(t, "funpack", "-S", path)))
			check(t, err)
			sameOrNaN(t, path+".want", unpacked...)
		}
	}
}

func TestFITSExtensionsAreChosen(t *testing.T) {
	sci := func(value byte, version string) []byte {
		return fitsPixel(extension, value, "EXTNAME='SCI'", "EXTVER="+version)
	}
	hubble := slices.Concat(fitsPrimary("EXPTIME=5"), sci(1, "1"), fitsPixel(extension, 2, "EXTNAME='ERR'"), sci(3, "2"))
	ccdproc := slices.Concat(fitsPixel(primary, 1), fitsPixel(extension, 2, "EXTNAME='MASK'"), fitsPixel(extension, 3, "EXTNAME='UNCERT'"))
	for _, c := range []struct {
		content      []byte
		choice, want string
	}{
		{hubble, "", "1 is 0/2 SCI,1 5s; 3 is 1/2 SCI,2 5s; noted"},
		{hubble, "[2]", "2 is 0/1  5s; "},
		{hubble, "[sci]", "1 is 0/1  5s; "},
		{hubble, "['SCI', 2]", "3 is 0/1  5s; "},
		{hubble[:len(hubble)-2880], "[ERR]", "2 is 0/1  5s; "},
		{ccdproc, "", "1 is 0/1  0s; noted"},
		{ccdproc, "[PRIMARY]", "1 is 0/1  0s; "},
		{ccdproc, "[MASK]", "2 is 0/1  0s; "},
		{slices.Concat(fitsPrimary(), fitsPixel(extension, 1, "EXTNAME='MASK'")), "", "1 is 0/1  0s; "},
		{slices.Concat(fitsPrimary(), fitsPixel(extension, 1), fitsPixel(extension, 2)), "", "1 is 0/2  0s; 2 is 1/2  0s; "},
		{slices.Concat(fitsPixel(primary, 1, "EXPTIME=1"), fitsPixel(extension, 2)), "", "1 is 0/1  1s; 2 is 0/1  0s; "},
		{slices.Concat(fitsPrimary(), fitsPixel(extension, 1, "DATE-OBS='a'"), fitsPixel(extension, 2, "DATE-OBS='b'")), "", "1 is 0/1  0s; 2 is 0/1  0s; "},
		{slices.Concat(fitsPrimary("NEXTEND=2"), fitsPixel(extension, 1)), "", "1 is 0/1  0s; noted"},
		{slices.Concat(fitsPixel(primary, 1), make([]byte, 2*2880)), "", "1 is 0/1  0s; noted"},
	} {
		var got string
		pages := pagesOf(t, save(t, "a.fits", c.content)+c.choice)
		for _, p := range pages {
			img, err := p.Image()
			check(t, err)
			got += fmt.Sprintf("%v is %d/%d %s %vs; ", img.At(0, 0, 0), p.Channel, p.Channels, p.ChannelName, p.Meta.Shot().Exposure)
		}
		if pages[0].Notes != nil {
			got += "noted"
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	path := save(t, "a.fits", hubble)
	for _, choice := range []string{"[0]", "[4]", "[DQ]", "[SCI,3]"} {
		_, err := imageio.Open(path + choice)
		wantError(t, err, pixel.ErrInvalid, "no image "+choice, "[SCI,1] [ERR] [SCI,2]")
	}
	_, err := imageio.Open(path + "[1][1:9,1:9]")
	wantError(t, err, pixel.ErrInvalid, "crop")
	check(t, os.WriteFile(path+"[2]", ccdproc, 0o666))
	if img, err := imageio.ReadFile(path + "[2]"); err != nil || img.At(0, 0, 0) != 1 {
		t.Errorf("a file with brackets in its name gives %v and the error %v", img, err)
	}
}

func TestDamagedFITSIsRefused(t *testing.T) {
	frames := []pixel.Image{noise(40, 36, pixel.Gray16, 0), noise(40, 18, pixel.Gray32F, 0)} // of a block each, with no padding
	for _, name := range []string{"a.fits", "a.fits.gz", "a.fits.fz"} {
		whole := contents(t, writeAll(t, name, frames...))
		for n := 30; n < len(bytes.TrimRight(whole, "\x00"))-8; n += 41 {
			got, err := decodeAll(imageio.OpenBytes(whole[:n]))
			// A cut in a unit's padding looks like a file that has no more.
			if err == nil && (len(got) != 1 || name != "a.fits.fz") {
				t.Fatalf("%s, cut to %d of %d bytes, is read as %d frames", name, n, len(whole), len(got))
			}
		}
	}

	// Only the checksum, far behind the image that is read, shows this.
	spoilt := gzipped(slices.Concat(fitsPixel(primary, 0xee), fitsPixel(extension, 2, "EXTNAME='MASK'")), gzip.NoCompression)
	spoilt[bytes.Index(spoilt, []byte("  \xee"))+2]++
	huge := fitsUnit([]byte{1}, primary, "BITPIX=-64", "NAXIS=2", "NAXIS1=30000", "NAXIS2=30000")
	tiles := contents(t, writeAll(t, "a.fz", frames[0]))
	for words, c := range map[string]struct {
		content []byte
		kind    error
	}{
		"checksum":      {spoilt, corrupt},
		"declares":      {huge, corrupt},
		"ends before":   {gzipped(huge, gzip.BestSpeed), corrupt},
		"BITPIX":        {fitsUnit(nil, primary, "BITPIX=12", "NAXIS=0"), corrupt},
		"NAXIS2":        {fitsUnit(nil, primary, "BITPIX=8", "NAXIS=2", "NAXIS1=1", "NAXIS2=-1"), corrupt},
		"BZERO":         {fitsPixel(primary, 1, "BZERO=none"), corrupt},
		"header alone":  {fitsPrimary(), unsupported},
		"tables":        {bytes.Replace(tiles, []byte("ZIMAGE "), []byte("ZOTHER "), 1), unsupported},
		"funpack":       {bytes.Replace(tiles, []byte("'RICE_1  '"), []byte("'PLIO_1  '"), 1), unsupported},
		"tile 1: damag": {slices.Concat(tiles[:2*2880], []byte{0x7f}, tiles[2*2880+1:]), corrupt},
	} {
		var err error
		if n := allocated(func() { _, err = decodeAll(imageio.OpenBytes(c.content)) }); n > 8<<20 {
			t.Errorf("%s: %d bytes were allocated", words, n)
		}
		wantError(t, err, c.kind, words)
	}
}

// The zeros that pad a file are no sign of a crash, even where they start with a block of the disk.
func TestFITSPaddingIsNoDamage(t *testing.T) {
	img := pixel.Wrap(bytes.Repeat([]byte{1}, 8192-2880), 83, 64, pixel.Gray)
	if notes := pagesOf(t, writeAll(t, "a.fits", img))[0].Notes; notes != nil {
		t.Errorf("a sound file has the notes %q", notes)
	}
	wiped := contents(t, writeAll(t, "a.fits", img))
	clear(wiped[4096:])
	if notes := pagesOf(t, save(t, "a.fits", wiped))[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], "4096") {
		t.Errorf("a wiped file has the notes %q", notes)
	}
}
