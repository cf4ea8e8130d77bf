package media_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o666))
}

// dots writes a NumPy stack, under any name, with a frame of one pixel for each letter.
func dots(t *testing.T, name, letters string) {
	t.Helper()
	header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, 1, 1), }", len(letters))
	put(t, name, fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", header, letters))
}

var dot = media.Shape{Width: 1, Height: 1, Format: pixel.Gray8}

func pump(ctx context.Context, in *media.Input, emit func(*pixlane.Result) error) error {
	device, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		return err
	}
	defer device.Close()
	return pixlane.Pipeline{Device: device, Download: true}.Run(ctx, in, emit)
}

// read returns the pixels of all an input's frames.
func read(t *testing.T, opts media.InputOptions, names ...string) (string, error) {
	t.Helper()
	in, err := media.Open(t.Context(), names, opts)
	if err != nil {
		return "", err
	}
	defer in.Close()
	var pixels []byte
	frames := 0
	err = pump(t.Context(), in, func(r *pixlane.Result) error {
		if from := r.Tag.(media.Origin); from.Frame != opts.First+r.Index {
			t.Errorf("%v: result %d is numbered %d", names, r.Index, from.Frame)
		}
		pixels, frames = append(pixels, r.Image.Pix...), frames+1
		return nil
	})
	if info := in.Info(); err == nil && !info.Live && info.Frames != frames {
		t.Errorf("%v: %d frames were foretold, and %d read", names, info.Frames, frames)
	}
	return string(pixels), err
}

func expect(t *testing.T, want string, opts media.InputOptions, names ...string) {
	t.Helper()
	if got, err := read(t, opts, names...); got != want || err != nil {
		t.Errorf("%v, frames %d:%d: got %q, %v; want %q", names, opts.First, opts.End, got, err, want)
	}
}

func wantError(t *testing.T, err, kind error, phrase string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v; want %q about %q", err, kind, phrase)
	}
}

const prose = "Some notes on the experiment, long enough to be no cut-off header."

func TestNames(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, letters := range map[string]string{
		"run2/img10.npy": "d", "run2/IMG2.NPY": "bc", "run2/img1.npy": "a", "run2/.img0.npy": "!", "run2/inner/img3.npy": "!",
		"run10/é 日本": "e", "take[1]/x1.npy": "f", "take[1]/x[1].npy": "g", "take1/x1.npy": "h",
	} {
		dots(t, name, letters)
	}
	put(t, "run2/notes.txt", prose)
	for name, want := range map[string]string{
		"run2": "abcd", "run2/": "abcd", "run2/*": "abcd", "run2/img?.npy": "a", "run*": "abcde", "run*/": "abcde", "run*/*": "abcde",
		"run2/.img0.npy": "!", "take[1]": "fg", "take[1]/x[1].npy": "g", "take[1]/x?.npy": "f", "take[12]/x[1].npy": "h",
	} {
		expect(t, want, media.InputOptions{}, name)
	}
	expect(t, "eabcde", media.InputOptions{}, "run10", "run2", "run10")
}

func TestBadInputIsRefusedAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "strays/notes.txt", prose)
	must(t, os.Mkdir("nothing", 0o777))
	for folder, content := range map[string]string{"empty": "", "garbled": prose, "cut": "\x89PNG\r\n\x1a\n\x00\x00"} {
		dots(t, folder+"/1.npy", "a")
		put(t, folder+"/2.png", content)
	}
	dots(t, "netpbm/1.npy", "a")
	put(t, "netpbm/2.PGM", prose)
	for name, kind := range map[string]error{
		"missing.tif": fs.ErrNotExist, "*.tif": fs.ErrNotExist, "nothing": fs.ErrNotExist, "[": fs.ErrNotExist,
		"strays": imageio.ErrFormat, "strays/notes.txt": imageio.ErrFormat,
		"empty": imageio.ErrCorrupt, "garbled": imageio.ErrFormat, "cut": imageio.ErrCorrupt, "netpbm": imageio.ErrFormat,
		"": pixlane.ErrInvalid,
	} {
		_, err := media.Open(t.Context(), []string{name}, media.InputOptions{})
		wantError(t, err, kind, name)
	}
	// A damaged file that is never reached does no harm.
	expect(t, "a", media.InputOptions{End: 1}, "cut")
}

func TestEveryRangeOfFrames(t *testing.T) {
	t.Chdir(t.TempDir())
	dots(t, "1", "abc")
	dots(t, "2", "de")
	dots(t, "3", "fg")
	const all = "abcdefg"
	for _, middle := range []string{"2", "-"} {
		for first := range len(all) + 1 {
			for end := range len(all) + 2 {
				opts := media.InputOptions{First: first, End: end, Raw: dot, Stdin: strings.NewReader("de")}
				switch _, err := read(t, media.InputOptions{First: first, End: end}, "1", "2", "3"); {
				case first == len(all) || end != 0 && end <= first:
					if err == nil {
						t.Errorf("%d:%d is no error", first, end)
					}
				case end == 0:
					expect(t, all[first:], opts, "1", middle, "3")
				default:
					expect(t, all[first:min(end, len(all))], opts, "1", middle, "3")
				}
			}
		}
	}
}

func TestRawFramesInAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	opts := media.InputOptions{Raw: media.Shape{Width: 4, Height: 1, Format: pixel.Gray8}}
	put(t, "in/1.bin", "abcd")
	put(t, "in/2.raw", "\xFF\xD8\xFF\xE0") // as a JPEG begins
	put(t, "in/notes.txt", "hello")
	expect(t, "abcd\xFF\xD8\xFF\xE0", opts, "in")
	put(t, "in/3.bin", "cut")
	_, err := read(t, opts, "in")
	wantError(t, err, imageio.ErrCorrupt, "3.bin")
}

func TestWhiteLevelAndNotes(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.pgm", "P5 1 1 1023\n\x00\x07")
	for white, want := range map[float64]float64{0: 1023, 500: 500} {
		in, err := media.Open(t.Context(), []string{"a.pgm"}, media.InputOptions{White: white})
		must(t, err)
		must(t, pump(t.Context(), in, func(r *pixlane.Result) error {
			if got := r.Frame.WhiteLevel(); got != want {
				t.Errorf("the white level is %v, want %v", got, want)
			}
			return nil
		}))
	}

	header := "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 1, 1), }"
	put(t, "double.npy", fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", header, strings.Repeat("\x01", 16)))
	var notes []string
	_, err := read(t, media.InputOptions{Note: func(text string) { notes = append(notes, text) }}, "double.npy", "./double.npy")
	if err != nil || len(notes) != 1 || !strings.HasPrefix(notes[0], "double.npy: ") {
		t.Errorf("got notes %q, %v; want one about precision", notes, err)
	}
}

func TestFewFilesAreOpen(t *testing.T) {
	open := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Skip("open files cannot be counted here:", err)
		}
		return len(entries)
	}
	t.Chdir(t.TempDir())
	for i := range 200 {
		dots(t, fmt.Sprint("in/", i), "ab")
	}
	before := open()
	in, err := media.Open(t.Context(), []string{"in"}, media.InputOptions{})
	must(t, err)
	var counts []int
	enough := errors.New("enough")
	err = pump(t.Context(), in, func(r *pixlane.Result) error {
		if counts = append(counts, open()-before); r.Index == 300 {
			return enough
		}
		return nil
	})
	in.Close()
	if !errors.Is(err, enough) || slices.Max(counts) > 6 || open() > before {
		t.Errorf("%v: up to %d files were open, and %d still are", err, slices.Max(counts), open()-before)
	}
}

func TestStalledStreamCanBeCancelled(t *testing.T) {
	stalled, w := io.Pipe()
	defer w.Close()
	in, err := media.Open(t.Context(), []string{"-"}, media.InputOptions{Raw: dot, Stdin: io.MultiReader(bytes.NewReader([]byte{1}), stalled)})
	must(t, err)
	defer in.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wantError(t, pump(ctx, in, func(*pixlane.Result) error { cancel(); return nil }), context.Canceled, "")
}
