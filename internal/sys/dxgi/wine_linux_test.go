package dxgi

import (
	"strings"
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/wine"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
)

// TestUnderWine also runs package screen's test for Windows, since a prefix is slow to make.
func TestUnderWine(t *testing.T) {
	prefix := wine.Start(t, xvfb.Start(t, "640x480x24").Display)
	for test, dir := range map[string]string{"TestPictures": ".", "TestDesktop": "../../../screen"} {
		t.Run(test, func(t *testing.T) {
			t.Chdir(dir)
			if output := prefix.Test(t, "^"+test+"$", "PIXLANE_DEVICE=cpu"); !strings.Contains(output, "--- PASS: "+test+" ") {
				t.Fatalf("the test did not run:\n%s", output)
			}
		})
	}
}
