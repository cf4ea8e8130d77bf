package tiff

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// Most tests are in package imageio. These need to reach inside.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stack returns a file of n frames, each one pixel whose value is its index.
func stack(t *testing.T, n int, classicLimit int64) []byte {
	f, err := os.Create(filepath.Join(t.TempDir(), "a.tif"))
	check(t, err)
	defer f.Close()
	w := NewWriter(f)
	w.classicLimit = classicLimit
	for i := range n {
		check(t, w.Write(pixel.Wrap([]float32{float32(i)}, 1, 1, pixel.Gray), Meta{}))
	}
	check(t, w.Close())
	content, err := os.ReadFile(f.Name())
	check(t, err)
	return content
}

type countingReader struct {
	*bytes.Reader
	calls int
}

func (r *countingReader) ReadAt(b []byte, offset int64) (int, error) {
	r.calls++
	return r.Reader.ReadAt(b, offset)
}

// readStack checks a file from stack, and returns the number of reads that took.
func readStack(t *testing.T, content []byte, n int) int {
	source := &countingReader{Reader: bytes.NewReader(content)}
	r, err := Open(raster.NewFile(source, source.Size()))
	check(t, err)
	if r.frames != n {
		t.Fatalf("got %d frames, want %d", r.frames, n)
	}
	got := []float32{-1}
	for i := range n {
		frame, err := r.frame(i)
		check(t, err)
		if check(t, frame.Decode(pixel.Wrap(got, 1, 1, pixel.Gray))); got[0] != float32(i) {
			t.Fatalf("frame %d holds %v", i, got[0])
		}
	}
	return source.calls
}

func TestBigTIFFOnlyWhenNeeded(t *testing.T) {
	size := int64(len(stack(t, 3, 1<<20)))
	for limit, magic := range map[int64]string{size: "II*", size - 1: "II+", 20: "II+"} {
		content := stack(t, 3, limit)
		if string(content[:3]) != magic {
			t.Errorf("a file of %d bytes with the limit %d starts with %q, want %q", size, limit, content[:3], magic)
		}
		readStack(t, content, 3)
	}
}

func TestWorkIsLinearInPages(t *testing.T) {
	const pages = 100_000
	if calls := readStack(t, stack(t, pages, 1<<30), pages); calls > 6*pages {
		t.Errorf("%d pages took %d reads", pages, calls)
	}
}
