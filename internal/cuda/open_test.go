package cuda

import (
	"errors"
	"os"
	"testing"

	"github.com/pixlane/pixlane/internal/fault"
)

func openOrSkip(t testing.TB, variant string) *device {
	t.Helper()
	d, err := Open(0, variant, false)
	if errors.Is(err, fault.ErrUnavailable) && os.Getenv("PIXLANE_REQUIRE_CUDA") != "1" {
		t.Skip(err)
	}
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d.(*device)
}
