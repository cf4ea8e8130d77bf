package pixlane_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/pixel"
)

// The tests of this package cover the API's rules. Its arithmetic is tested in internal/testkit/conformance.

// get returns a call's value, and panics on an error that the test has no reason to expect.
func get[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openCPU(t *testing.T) *pixlane.Device { return devicetest.Open(t, pixlane.Options{Device: "cpu"}) }

// filled returns an image whose channels all hold v.
func filled(width, height int, format pixel.Format, v float64) pixel.Image {
	m := get(pixel.New(width, height, format))
	for i := range width * height {
		for c := range format.Layout().Channels() {
			m.Set(i%width, i/width, c, v)
		}
	}
	return m
}

// speckled returns the same random image for the same size and integer format.
func speckled(width, height int, format pixel.Format) pixel.Image {
	m := get(pixel.New(width, height, format))
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)
	return m
}

var kinds = []error{
	pixlane.ErrInvalid, pixlane.ErrMismatch, pixlane.ErrTooLarge, pixlane.ErrClosed,
	pixlane.ErrUnavailable, pixlane.ErrOutOfMemory, pixlane.ErrDeviceLost,
}

// wantError checks that err is of one kind only, and that it says each of the words.
func wantError(t *testing.T, what string, err, kind error, words ...string) {
	t.Helper()
	for _, k := range kinds {
		if errors.Is(err, k) != errors.Is(kind, k) {
			t.Errorf("%s: got the error %v, want one of the kind %q", what, err, kind)
			return
		}
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%s: the error %q does not say %q", what, err, word)
		}
	}
}

func totalAllocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// allocated returns how many bytes f allocates.
func allocated(f func()) uint64 {
	before := totalAllocated()
	f()
	return totalAllocated() - before
}
