package imageio_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError checks an error's kind, and that its text has all the given words.
func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got the error %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error %q lacks %q", err, word)
		}
	}
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	b, err := os.ReadFile(path)
	check(t, err)
	return b
}

func save(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, content, 0o666))
	return path
}

// eachPage calls use for the pages of a reader that has just been opened, and closes it.
func eachPage(r *imageio.Reader, use func(*imageio.Page) error) error {
	defer r.Close()
	for n := 0; ; n++ {
		page, err := r.Next()
		if errors.Is(err, io.EOF) {
			if r.Len() >= 0 && n != r.Len() {
				return errors.New("the number of frames is not Len")
			}
			return nil
		}
		if err == nil {
			err = use(page)
		}
		if err != nil {
			return err
		}
	}
}

func decodeAll(r *imageio.Reader, err error) (frames []pixel.Image, _ error) {
	if err != nil {
		return nil, err
	}
	err = eachPage(r, func(page *imageio.Page) error {
		img, err := page.Image()
		frames = append(frames, img)
		return err
	})
	return frames, err
}

func readAll(path string) ([]pixel.Image, error) { return decodeAll(imageio.Open(path)) }

// pagesOf returns a file's pages, which can be decoded until the test ends.
func pagesOf(t testing.TB, path string) []*imageio.Page {
	t.Helper()
	r, err := imageio.Open(path)
	check(t, err)
	t.Cleanup(func() { r.Close() })
	pages := make([]*imageio.Page, r.Len())
	for i := range pages {
		pages[i], err = r.Next()
		check(t, err)
	}
	return pages
}

// create lets fill write a new file of the kind that path names.
func create(t testing.TB, path string, fill func(*imageio.Writer)) string {
	t.Helper()
	f, err := os.Create(path)
	check(t, err)
	defer f.Close()
	kind, _ := imageio.KindOf(path)
	w, err := imageio.NewWriter(f, kind)
	check(t, err)
	fill(w)
	check(t, w.Close())
	return path
}

func writeAll(t testing.TB, name string, frames ...pixel.Image) string {
	t.Helper()
	return create(t, filepath.Join(t.TempDir(), name), func(w *imageio.Writer) {
		for _, img := range frames {
			check(t, w.Write(img, nil))
		}
	})
}

const padding = 0xa5

// padded returns an image whose rows have 12 bytes of padding, and whose samples are filled with it too.
func padded(width, height int, format pixel.Format, bottomUp bool) pixel.Image {
	stride := width*format.Size() + 12
	img := pixel.Image{Pix: bytes.Repeat([]byte{padding}, stride*height-12), Width: width, Height: height, Stride: stride, Format: format}
	if bottomUp {
		img.Stride = -stride
	}
	return img
}

// noise returns a random image that is tight, padded or bottom-up, according to the seed.
func noise(width, height int, format pixel.Format, seed uint64) pixel.Image {
	img, random := padded(width, height, format, seed%3 == 2), rand.New(rand.NewPCG(seed, 0))
	if seed%3 == 0 {
		img.Stride = width * format.Size()
	}
	for y := range height {
		for x := range width {
			for c := range format.Layout().Channels() {
				v := random.NormFloat64()
				if t := format.Type(); t == pixel.Int16 {
					v = float64(int16(random.Uint32()))
				} else if t != pixel.Float32 {
					v = float64(random.IntN(int(t.Max()) + 1))
				}
				img.Set(x, y, c, v)
			}
		}
	}
	return img
}

// values lists an image's channels, pixel by pixel.
func values(img pixel.Image) (list []float64) {
	for y := range img.Height {
		for x := range img.Width {
			for c := range img.Format.Layout().Channels() {
				list = append(list, img.At(x, y, c))
			}
		}
	}
	return list
}

// allocated returns how many bytes f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// tool runs a program, and returns what it prints. A complaint on stderr fails the test.
func tool(t testing.TB, name string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("%s is not installed", name)
	}
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return out
}

// installed saves starting Python twice for each script.
var installed = map[string]bool{}

// python runs a script from testdata that needs the given modules.
func python(t testing.TB, modules, script string, args ...string) []byte {
	t.Helper()
	if !installed[modules] && exec.Command("python3", "-c", "import "+modules).Run() != nil {
		t.Skipf("python3 with %s is not installed", modules)
	}
	installed[modules] = true
	return tool(t, "python3", append([]string{filepath.Join("testdata", script)}, args...)...)
}
