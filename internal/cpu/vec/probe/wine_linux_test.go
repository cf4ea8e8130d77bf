package probe

import (
	"strings"
	"testing"

	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/wine"
)

func TestUnderWine(t *testing.T) {
	if len(kernel.Sets()) == 1 {
		t.Skip("this processor lacks avx2")
	}
	if output := wine.Start(t, "").Test(t, "."); !strings.Contains(output, "--- PASS: TestFaultsPanic/avx2 ") {
		t.Fatalf("the tests did not run:\n%s", output)
	}
}
