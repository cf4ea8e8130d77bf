// Package devicetest opens devices for tests.
package devicetest

import (
	"errors"
	"os"
	"testing"

	"github.com/pixlane/pixlane"
)

// Open returns a device that is closed when the test ends. A missing GPU skips the test, unless PIXLANE_REQUIRE_CUDA is 1.
func Open(t testing.TB, opts pixlane.Options) *pixlane.Device {
	t.Helper()
	d, err := pixlane.Open(opts)
	if opts.Device == "cuda" && errors.Is(err, pixlane.ErrUnavailable) && os.Getenv("PIXLANE_REQUIRE_CUDA") != "1" {
		t.Skip("no GPU:", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// OnEach runs a test once with the name of the CPU, and then with that of a GPU.
func OnEach(t *testing.T, test func(t *testing.T, device string)) {
	for _, device := range []string{"cpu", "cuda"} {
		t.Run(device, func(t *testing.T) { test(t, device) })
	}
}
