package imageio_test

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func repeat(t testing.TB, path string, img pixel.Image, frames int) string {
	return create(t, path, func(w *imageio.Writer) {
		for range frames {
			check(t, w.Write(img, nil))
		}
	})
}

func decodeInto(t testing.TB, path string, dst pixel.Image) {
	r, err := imageio.Open(path)
	check(t, err)
	check(t, eachPage(r, func(p *imageio.Page) error { return p.Decode(dst) }))
}

func TestWritingAllocatesNothingPerFrame(t *testing.T) {
	img := noise(8, 8, pixel.Gray16, 0)
	for _, kind := range []imageio.Kind{imageio.TIFF, imageio.NPY, imageio.Raw} {
		if n := allocated(func() {
			w, err := imageio.NewWriter(&disk{math.MaxInt}, kind)
			for i := 0; i < 100_000 && err == nil; i++ {
				err = w.Write(img, nil)
			}
			check(t, err)
			check(t, w.Close())
		}); n > 500_000 {
			t.Errorf("%v: 100,000 frames allocated %d bytes", kind, n)
		}
	}
}

func TestReadingAllocatesNoFrames(t *testing.T) {
	const frames, size = 100, 256 * 256 * 2
	img := noise(256, 256, pixel.Gray16, 0)
	for _, name := range []string{"a.tif", "a.npy"} {
		path := repeat(t, filepath.Join(t.TempDir(), name), img, frames)
		if n := allocated(func() { decodeInto(t, path, img) }); n > frames*size/10 {
			t.Errorf("%s: %d bytes allocated for each frame of %d", name, n/frames, size)
		}
	}
	r, err := imageio.NewRawReader(bytes.NewReader(make([]byte, frames*size)), 256, 256, pixel.Gray16)
	check(t, err)
	// The bound is loose because, under the race detector, a sync.Pool drops a quarter of what it is given.
	if n := allocated(func() { check(t, eachPage(r, func(p *imageio.Page) error { return p.Decode(img) })) }); n > frames*size/2 {
		t.Errorf("a stream: %d bytes allocated for each frame of %d", n/frames, size)
	}
}

func BenchmarkStack(b *testing.B) {
	for _, c := range []struct{ side, frames int }{{2048, 32}, {4, 10_000}, {4, 100_000}} {
		img, path := noise(c.side, c.side, pixel.Gray16, 0), filepath.Join(b.TempDir(), "a.tif")
		run := func(name string, f func(*testing.B)) {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", name, c.frames, c.side, c.side), func(b *testing.B) {
				repeat(b, path, img, c.frames)
				b.SetBytes(int64(c.frames * c.side * img.Stride))
				b.ReportAllocs()
				for b.Loop() {
					f(b)
				}
			})
		}
		run("write", func(b *testing.B) { repeat(b, path, img, c.frames) })
		run("read", func(b *testing.B) { decodeInto(b, path, img) })
	}
}
