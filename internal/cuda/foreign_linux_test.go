package cuda_test

import (
	"bytes"
	"errors"
	"image"
	"strings"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/cuda"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/pixel"
)

func open(t *testing.T, shared bool) *pixlane.Device {
	t.Helper()
	return devicetest.Open(t, pixlane.Options{Device: "cuda", SharedContext: shared})
}

// foreign uploads an image on a device that stands for another library, and describes its memory.
func foreign(t *testing.T, owner *pixlane.Device, img pixel.Image) (f *pixlane.Frame, m pixlane.Memory) {
	t.Helper()
	f, err := owner.Upload(img)
	must(t, err)
	must(t, f.Borrow(func(lent pixlane.Memory) error {
		m.Image, m.Pointer = lent.Image, lent.Pointer
		return nil
	}))
	return f, m
}

func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("the error is %v; want %v with %q", err, kind, words)
	}
}

func wantPixels(t *testing.T, f *pixlane.Frame, want pixel.Image) {
	t.Helper()
	got, err := f.Image()
	must(t, err)
	for y := range want.Height {
		if !bytes.Equal(got.Row(y), want.Row(y)) {
			t.Fatalf("row %d is %v, want %v", y, got.Row(y), want.Row(y))
		}
	}
}

func TestWrap(t *testing.T) {
	d, img := open(t, true), noise(37, 9, pixel.Gray16)
	owned, m := foreign(t, open(t, true), img)
	f, err := d.Wrap(m)
	must(t, err)
	wantPixels(t, f, img)
	if !cuda.IsDeviceAddress(m.Pointer) || cuda.IsDeviceAddress(uintptr(unsafe.Pointer(&img.Pix[0]))) {
		t.Error("host and device addresses are confused")
	}

	flipped, upsideDown := m, img
	flipped.Pointer, flipped.Stride, upsideDown.Stride = m.Pointer+uintptr(8*m.Stride), -m.Stride, -img.Stride
	g, err := d.Wrap(flipped)
	must(t, err)
	wantPixels(t, g, upsideDown)
	wantError(t, pixlane.Copy(g, f), pixlane.ErrInvalid, "overlaps")

	region, err := f.Region(image.Rect(1, 1, 5, 5))
	must(t, err)
	must(t, owned.Close())
	_, err = region.Sums()
	wantError(t, err, pixlane.ErrInvalid, "freed")
}

func TestWrapRefuses(t *testing.T) {
	d, private, img := open(t, true), open(t, false), noise(32, 9, pixel.Gray16)
	_, good := foreign(t, d, img)
	_, elsewhere := foreign(t, private, img)
	for words, spoil := range map[string]func(*pixlane.Memory){
		"host address":  func(m *pixlane.Memory) { m.Pointer = uintptr(unsafe.Pointer(&img.Pix[0])) },
		"host memory":   func(m *pixlane.Memory) { m.Pix = img.Pix },
		"bytes 0 to":    func(m *pixlane.Memory) { m.Height = 1 << 20 },
		"bytes -":       func(m *pixlane.Memory) { m.Stride = -1 << 62 },
		"count bytes":   func(m *pixlane.Memory) { m.Stride = m.Width },
		"be multiples ": func(m *pixlane.Memory) { m.Pointer, m.Height = m.Pointer+1, 2 },
	} {
		m := good
		spoil(&m)
		_, err := d.Wrap(m)
		wantError(t, err, pixlane.ErrInvalid, words)
	}
	_, err := d.Wrap(elsewhere)
	wantError(t, err, pixlane.ErrMismatch, "private context")
	_, err = private.Wrap(good)
	wantError(t, err, pixlane.ErrMismatch, "shared context")

	f, err := d.Wrap(good)
	must(t, err)
	wantPixels(t, f, img)
}

func TestReset(t *testing.T) {
	img := noise(20, 5, pixel.Gray8)
	safe, _ := foreign(t, open(t, false), img)
	lost, _ := foreign(t, open(t, true), img)
	if code := callDriver(t, "cuDevicePrimaryCtxReset", 0); code != 0 {
		t.Fatalf("the reset failed with %d", code)
	}
	_, err := lost.Image()
	wantError(t, err, pixlane.ErrDeviceLost, "cudaDeviceReset")

	// Starting the context again hands out the same addresses.
	fresh, _ := foreign(t, open(t, true), img)
	_, err = lost.Image()
	wantError(t, err, pixlane.ErrDeviceLost, "cudaDeviceReset")
	must(t, lost.Close())
	wantPixels(t, fresh, img)
	wantPixels(t, safe, img)
}
