package cuda_test

import (
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// A gauge watches the memory of the process and of the GPU, which nothing else may be using.
type gauge struct {
	t            *testing.T
	frame        *pixlane.Frame
	host, device int
}

func newGauge(t *testing.T) (*gauge, *pixlane.Device) {
	if os.Getenv("PIXLANE_LONG") != "1" || testing.Short() {
		t.Skip("in the long suite: set PIXLANE_LONG=1")
	}
	d := open(t, true)
	frame, _ := foreign(t, d, noise(1, 1, pixel.Gray8))
	return &gauge{t: t, frame: frame}, d
}

func (g *gauge) read() (host, device int) {
	// Go's allocator and the driver's, which is the C library's, both hold on to what has been freed unless asked.
	debug.FreeOSMemory()
	if trim, err := purego.Dlsym(purego.RTLD_DEFAULT, "malloc_trim"); err == nil {
		_, _, _ = purego.SyscallN(trim, 0)
	}
	statm, _ := os.ReadFile("/proc/self/statm")
	var size, resident, free, total int
	_, err := fmt.Sscan(string(statm), &size, &resident)
	must(g.t, err)
	must(g.t, g.frame.Borrow(func(pixlane.Memory) error {
		if code := callDriver(g.t, "cuMemGetInfo_v2", uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total))); code != 0 {
			return fmt.Errorf("cuMemGetInfo failed with %d", code)
		}
		return nil
	}))
	return resident * os.Getpagesize(), total - free
}

// The driver takes device memory 2 MiB at a time.
func (g *gauge) wantLevel() {
	host, device := g.read()
	g.t.Logf("the host's memory grew by %d KiB, and the GPU's by %d KiB", (host-g.host)>>10, (device-g.device)>>10)
	if host-g.host > 16<<20 || device-g.device > 2<<20 {
		g.t.Error("the memory is not level")
	}
}

// everyStage returns a pipeline that finds a pattern at (9, 5) in img.
func everyStage(t *testing.T, d *pixlane.Device, img pixel.Image) pixlane.Pipeline {
	ff, err := d.NewFlatField(pixlane.Calibration{Dark: pixlane.Mean(pixel.Wrap(make([]uint8, img.Width*img.Height), img.Width, img.Height, pixel.Gray))})
	must(t, err)
	pattern, err := d.NewPattern(img.Region(image.Rect(9, 5, 17, 13)), pixlane.PatternOptions{})
	must(t, err)
	return pixlane.Pipeline{Device: d, FlatField: ff, Stats: true, Pattern: pattern, Download: true}
}

func wantMatch(r *pixlane.Result) error {
	if len(r.Matches) != 1 || r.Matches[0].X != 9 || r.Matches[0].Y != 5 {
		return fmt.Errorf("frame %d has the matches %v", r.Index, r.Matches)
	}
	return nil
}

func TestLongMillionFrames(t *testing.T) {
	const frames, warmUp = 1_000_000, 50_000
	g, d := newGauge(t)
	img, taken := noise(64, 32, pixel.Gray8), 0
	source := pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
		if taken++; taken > frames {
			return io.EOF
		}
		in.Image = img
		return nil
	})
	must(t, everyStage(t, d, img).Run(context.Background(), source, func(r *pixlane.Result) error {
		switch r.Index {
		case warmUp:
			g.host, g.device = g.read()
		case frames - 1:
			g.wantLevel()
		}
		return wantMatch(r)
	}))
}

func TestLongThousandCycles(t *testing.T) {
	const cycles, warmUp = 1000, 50
	g, d := newGauge(t)
	img := noise(512, 256, pixel.Gray8)
	for i := range warmUp + cycles {
		if i == warmUp {
			g.host, g.device = g.read()
		}
		// A private context takes too long to make for every cycle to have one.
		other, err := pixlane.Open(pixlane.Options{Device: "cuda", SharedContext: i%100 != 0})
		must(t, err)
		frame, memory := foreign(t, other, img)
		wrapped, err := other.Wrap(memory)
		must(t, err)
		wantPixels(t, wrapped, img)
		must(t, frame.Close())
		must(t, other.Close())

		pin, err := d.Pin(img.Pix)
		must(t, err)
		p := everyStage(t, d, img)
		p.Float, p.Scores, p.Depth = i%2 == 1, true, 1
		must(t, p.Run(context.Background(), pixlane.Images(img), wantMatch))
		for _, object := range []io.Closer{pin, p.FlatField, p.Pattern} {
			must(t, object.Close())
		}
	}
	g.wantLevel()
}
