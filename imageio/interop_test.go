package imageio_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// sameSamples compares frames with a file of float32 samples that a script has saved.
func sameSamples(t *testing.T, path string, frames ...pixel.Image) {
	t.Helper()
	var got []float64
	for _, img := range frames {
		got = append(got, values(img)...)
	}
	if !slices.EqualFunc(got, pixel.Samples[float32](contents(t, path)), func(a float64, b float32) bool { return a == float64(b) }) {
		t.Errorf("the samples differ from those in %s", filepath.Base(path))
	}
}

func TestReadsWhatOthersWrite(t *testing.T) {
	for group, modules := range map[string]string{"tiff": "tifffile", "codecs": "tifffile, imagecodecs", "npy": "numpy", "pillow": "numpy, PIL"} {
		t.Run(group, func(t *testing.T) {
			var files map[string]struct {
				Format string
				Shape  [3]int
				White  float64
				Lossy  bool
			}
			dir := t.TempDir()
			check(t, json.Unmarshal(python(t, modules, "make_files.py", group, dir), &files))
			if len(files) == 0 {
				t.Fatal("the script made no files")
			}
			for name, want := range files {
				t.Run(name, func(t *testing.T) {
					pages := pagesOf(t, filepath.Join(dir, name))
					var frames []pixel.Image
					for i, p := range pages {
						if [3]int{len(pages), p.Height, p.Width} != want.Shape || p.Format.String() != want.Format || p.White != want.White || want.Lossy != (len(p.Notes) > 0) {
							t.Fatalf("page %d of %d is %+v, want %+v", i, len(pages), p, want)
						}
						tight, err := p.Image()
						check(t, err)
						frames = append(frames, tight)

						got, same := padded(p.Width, p.Height, p.Format, i == 0), padded(p.Width, p.Height, p.Format, i == 0)
						check(t, p.Decode(got))
						check(t, pixel.Copy(same, tight))
						if !bytes.Equal(got.Pix, same.Pix) {
							t.Fatalf("page %d: the stride %d changes the pixels, or the padding was written", i, got.Stride)
						}
					}
					sameSamples(t, filepath.Join(dir, name+".want"), frames...)
				})
			}
		})
	}
}

// A description is what tifffile or NumPy finds in a file.
type description struct {
	Shape                   []int
	Type, Axes, Description string
	Resolution              [3]float64 // x, y and the unit
	Big                     bool
}

func describe(t *testing.T, path string) (d description) {
	t.Helper()
	check(t, json.Unmarshal(python(t, "tifffile", "describe.py", path), &d))
	return d
}

func TestPythonReadsWhatWeWrite(t *testing.T) {
	for format, dtype := range map[pixel.Format]string{
		pixel.Gray8: "uint8", pixel.Gray16: "uint16", pixel.BGRX8: "uint8", pixel.BGRA16: "uint16", pixel.RGB32F: "float32",
		pixel.Gray.With(pixel.Int16): "int16",
	} {
		for _, ending := range []string{".tif", ".npy"} {
			t.Run(format.String()+ending, func(t *testing.T) {
				frames := []pixel.Image{noise(7, 5, format, 0), noise(7, 5, format, 1), noise(7, 5, format, 2)}
				path, shape := writeAll(t, "a"+ending, frames...), []int{3, 5, 7}
				if n := format.Layout().Channels(); n > 1 {
					shape = append(shape, n)
				}
				if d := describe(t, path); !slices.Equal(d.Shape, shape) || d.Type != dtype || d.Big {
					t.Errorf("found %+v, want %v of %s", d, shape, dtype)
				}
				sameSamples(t, path+".got", frames...)
			})
		}
	}
}

// TestLibtiffRoundTrip has libtiff read our files and store them in other ways, which we then read.
func TestLibtiffRoundTrip(t *testing.T) {
	for _, format := range []pixel.Format{pixel.Gray8, pixel.Gray16, pixel.Gray32F, pixel.BGR8, pixel.RGBA16} {
		frames := []pixel.Image{noise(131, 67, format, 0), noise(33, 9, format, 1)}
		options := []string{"-c none -B -r 3", "-c lzw", "-c lzw:2 -B", "-c zip:2 -8", "-c packbits", "-c zip -t -w 32 -l 16", "-c lzw -f lsb2msb"}
		if format.Type() == pixel.Float32 {
			options = append(options, "-c zip:3")
		} else if format == pixel.BGR8 {
			options = append(options, "-c lzw:2 -p separate")
		}
		path := writeAll(t, "ours.tif", frames...)
		if info := string(tool(t, "tiffinfo", "-D", path)); strings.Count(info, "Image Width") != 2 {
			t.Errorf("tiffinfo does not find two pages:\n%s", info)
		}
		for _, option := range options {
			t.Run(fmt.Sprint(format, option), func(t *testing.T) {
				copied := filepath.Join(t.TempDir(), "theirs.tif")
				tool(t, "tiffcp", append(strings.Fields(option), path, copied)...)
				got, err := readAll(copied)
				check(t, err)
				sameFrames(t, got, frames)
			})
		}
	}
}

func TestLibtiffJPEG(t *testing.T) {
	for _, format := range []pixel.Format{pixel.Gray8, pixel.RGB8} {
		ramp := noise(70, 45, format, 0)
		for y := range ramp.Height {
			for i := range ramp.Row(y) {
				ramp.Row(y)[i] = uint8(i/format.Size() + y + i%format.Size()*60)
			}
		}
		path := writeAll(t, "ours.tif", ramp)
		for _, option := range []string{"-c jpeg:100 -r 16", "-c jpeg:r:100 -r 16", "-c jpeg:100 -t -w 32 -l 32", "-c jpeg:r:100 -r 16 -p separate"} {
			copied := filepath.Join(t.TempDir(), "theirs.tif")
			tool(t, "tiffcp", append(strings.Fields(option), path, copied)...)
			got, err := imageio.ReadFile(copied)
			check(t, err)
			if !slices.EqualFunc(values(got), values(ramp), func(a, b float64) bool { return math.Abs(a-b) <= 3 }) {
				t.Errorf("%v with %s is not close to the original", format, option)
			}
		}
	}
}

func sameFrames(t testing.TB, got, want []pixel.Image) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b pixel.Image) bool { return a.Bounds() == b.Bounds() && slices.Equal(values(a), values(b)) }) {
		t.Fatalf("got the frames %v, whose sizes or samples are not those of %v", got, want)
	}
}

func TestChannelsOfStacks(t *testing.T) {
	dir := t.TempDir()
	python(t, "tifffile", "make_axes.py", dir)
	for _, name := range []string{"imagej", "imagej-one-directory", "ome", "ome-channel-slowest", "ome-planes", "ome-two-series"} {
		pages := pagesOf(t, filepath.Join(dir, name+".tif"))
		if len(pages) != 24 {
			t.Errorf("%s has %d pages, want 24", name, len(pages))
		}
		for i, p := range pages {
			img, err := p.Image()
			check(t, err)
			if want := int(img.At(0, 0, 0)); p.Channel != want || p.Channels != 2 || len(p.Notes) > 0 {
				t.Errorf("%s, page %d: channel %d of %d with the notes %q, want %d of 2", name, i, p.Channel, p.Channels, p.Notes, want)
			}
		}
	}
	if p := pagesOf(t, filepath.Join(dir, "plain.tif"))[1]; p.Channel != 0 || p.Channels != 1 {
		t.Errorf("a plain stack's page is channel %d of %d", p.Channel, p.Channels)
	}

	// tiffcp keeps the whole stack's description with any pages that it copies.
	for _, selection := range []string{"imagej.tif,0", "imagej.tif,0,1,2", "ome.tif,0,1,2"} {
		part := filepath.Join(t.TempDir(), "part.tif")
		tool(t, "tiffcp", filepath.Join(dir, selection), part)
		if pages := pagesOf(t, part); len(pages) != strings.Count(selection, ",") || pages[0].Channels != 1 || len(pages[0].Notes) != 1 {
			t.Errorf("%s: %d pages, the first %+v; want plain pages with a note", selection, len(pages), pages[0])
		}
	}
}

func TestAxesAreCarriedWhileTrue(t *testing.T) {
	dir := t.TempDir()
	python(t, "tifffile", "make_axes.py", dir)
	span := func(from, to int) (pages []int) {
		for i := from; i < to; i++ {
			pages = append(pages, i)
		}
		return pages
	}
	imageJ, ome := [3]float64{4, 2, 1}, [3]float64{40000, 20000, 3}
	for _, c := range []struct {
		file       string
		pages      []int
		axes       string // I is an axis with no name
		shape      []int
		resolution [3]float64
		has, lacks string
	}{
		{"imagej", span(0, 24), "TZCYX", []int{4, 3, 2}, imageJ, "unit=um spacing=1.5 finterval=0.25", "max="},
		{"imagej-one-directory", span(0, 24), "TZCYX", []int{4, 3, 2}, imageJ, "unit=um", ""},
		{"imagej", span(6, 18), "TZCYX", []int{2, 3, 2}, imageJ, "unit=um spacing=1.5", ""},
		{"imagej", span(6, 12), "ZCYX", []int{3, 2}, imageJ, "unit=um spacing=1.5 zorigin=5", "frames"},
		{"imagej", span(8, 12), "ZCYX", []int{2, 2}, imageJ, "unit=um spacing=1.5 zorigin=4", "frames"},
		{"imagej", span(9, 10), "YX", nil, imageJ, "unit=um spacing=1.5", "channels"},
		{"imagej", span(4, 8), "IYX", []int{4}, imageJ, "unit=um", "channels spacing"},
		{"imagej-no-axis", span(3, 9), "IYX", []int{6}, [3]float64{1, 1, 1}, "spacing=1.5", "slices"},
		{"imagej", span(1, 13), "IYX", []int{12}, imageJ, "unit=um", "channels spacing"},
		{"imagej", span(0, 7), "IYX", []int{7}, imageJ, "unit=um", "channels spacing"},
		{"imagej", append(span(1, 24), 0), "IYX", []int{24}, imageJ, "unit=um", "channels"},
		{"ome", span(0, 24), "TZCYX", []int{4, 3, 2}, ome, `PhysicalSizeX="0.25" DAPI &lt;é&gt; Type="float"`, ""},
		{"ome-planes", span(12, 24), "TZCYX", []int{2, 3, 2}, ome, "DAPI", "DeltaT"},
		{"ome", span(6, 10), "ZCYX", []int{2, 2}, ome, `PhysicalSizeZ="1.5" DAPI GFP`, ""},
		{"ome", span(0, 5), "IYX", []int{5}, ome, "", "OME"},
		{"ome-channel-slowest", span(0, 24), "CTZYX", []int{2, 4, 3}, ome, "DAPI", ""},
		{"ome-channel-slowest", span(12, 24), "TZYX", []int{4, 3}, ome, `PhysicalSizeZ="1.5" GFP`, "DAPI"},
		{"ome-channel-slowest", span(4, 6), "ZYX", []int{2}, ome, `PhysicalSizeZ="1.5" DAPI`, "GFP"},
		{"ome-channel-slowest", span(9, 15), "IYX", []int{6}, ome, "", "OME"},
		{"ome-two-series", span(0, 24), "IYX", []int{24}, [3]float64{1, 1, 1}, "", "OME"},
		{"plain", span(0, 2), "IYX", []int{2}, [3]float64{300, 150, 2}, "", "shape"},
	} {
		t.Run(fmt.Sprint(c.file, c.pages[0], "+", len(c.pages)), func(t *testing.T) {
			pages := pagesOf(t, filepath.Join(dir, c.file+".tif"))
			var frames []pixel.Image
			path := create(t, filepath.Join(t.TempDir(), "out.tif"), func(w *imageio.Writer) {
				for _, i := range c.pages {
					frames = append(frames, noise(6, 5, pixel.Gray32F, uint64(i)))
					check(t, w.Write(frames[len(frames)-1], pages[i].Meta))
				}
			})
			d := describe(t, path)
			if d.Axes != c.axes || !slices.Equal(d.Shape, append(c.shape, 5, 6)) || d.Resolution != c.resolution {
				t.Errorf("found %+v, want %+v", d, c)
			}
			for _, word := range strings.Fields(c.has + " " + c.lacks) {
				if want := strings.Contains(c.has, word); strings.Contains(d.Description, word) != want {
					t.Errorf("the description %q should contain %q: %v", d.Description, word, want)
				}
			}
			sameSamples(t, path+".got", frames...)
			if p := pagesOf(t, path)[0]; (p.Channels == 2) != strings.Contains(c.axes, "C") || len(p.Notes) > 0 {
				t.Errorf("we read back %d channels, with the notes %q", p.Channels, p.Notes)
			}
		})
	}
}

func TestStackOver4GB(t *testing.T) {
	if os.Getenv("PIXLANE_LONG") != "1" {
		t.Skip("this writes 4.3 GB: set PIXLANE_LONG=1")
	}
	const frames = 516
	img := noise(2048, 2048, pixel.Gray16, 0)
	path := create(t, filepath.Join(t.TempDir(), "big.tif"), func(w *imageio.Writer) {
		for i := range frames {
			img.Set(0, 0, 0, float64(i))
			check(t, w.Write(img, nil))
		}
	})
	pages, got := pagesOf(t, path), noise(2048, 2048, pixel.Gray16, 3)
	if len(pages) != frames {
		t.Fatalf("got %d frames, want %d", len(pages), frames)
	}
	for i, p := range pages {
		check(t, p.Decode(got))
		if img.Set(0, 0, 0, float64(i)); !bytes.Equal(got.Pix[:2048*2048*2], img.Pix[:2048*2048*2]) {
			t.Fatalf("frame %d differs", i)
		}
	}

	last := filepath.Join(t.TempDir(), "last.tif")
	tool(t, "tiffcp", fmt.Sprint(path, ",", frames-1), last)
	copied, err := readAll(last)
	check(t, err)
	sameFrames(t, copied, []pixel.Image{img})

	if d := describe(t, path); !d.Big || !slices.Equal(d.Shape, []int{frames, 2048, 2048}) {
		t.Errorf("tifffile finds %+v", d)
	}
	sameSamples(t, path+".got", img)
}

func TestAnUnspecifiedFourthSampleIsNoAlpha(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.tif")
	check(t, imageio.WriteFile(path, pixel.Wrap([]uint8{1, 2, 3, 0}, 1, 1, pixel.RGBA)))
	// The entry for ExtraSamples: tag 338, one short, with the value 2 or 0.
	entry := "\x52\x01\x03\x00\x01\x00\x00\x00"
	img, err := imageio.ReadFile(save(t, "x.tif", []byte(strings.Replace(string(contents(t, path)), entry+"\x02", entry+"\x00", 1))))
	check(t, err)
	if img.Format != pixel.RGBX8 || string(img.Pix[:3]) != "\x01\x02\x03" {
		t.Errorf("got %v %v, want rgbx8 1 2 3", img, img.Pix)
	}
}

func TestNothingIsLeftOutInSilence(t *testing.T) {
	dir := t.TempDir()
	python(t, "tifffile, PIL", "make_traps.py", dir)
	for name, cause := range map[string]string{
		"volume.tif": "5 slices", "truncated-twice.tif": "5 frames", "truncated-second.tif": "5 frames",
	} {
		_, err := readAll(filepath.Join(dir, name))
		wantError(t, err, imageio.ErrUnsupported, name, cause)
	}
	for name, want := range map[string]string{
		"several.npy": "other arrays", "turned-le.jpg": "turned", "turned-be.jpg": "turned",
		"one-channel.npy": "37 frames of 1x53", "one-channel-stack.npy": "",
		"upright-le.jpg": "", "upright-be.jpg": "", "progressive-restarts.jpg": "", "progressive-restarts-444.jpg": "", "progressive.jpg": "", "restarts.jpg": "",
	} {
		p := pagesOf(t, filepath.Join(dir, name))[0]
		_, err := p.Image()
		if notes := strings.Join(p.Notes, "\n"); err != nil || !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%s: got the notes %q and the error %v, want a note with %q", name, notes, err, want)
		}
	}
}
