package op_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

// checkFilter holds a filter's plan to what reading around each pixel implies, and has it refuse each bad option by name.
func checkFilter(t *testing.T, filter pixlane.Operation, bad map[string]pixlane.Operation) {
	t.Helper()
	raw, want := described(9, 7, pixel.Gray16, 4095, pixlane.RGGB), described(9, 7, pixel.Gray16, 4095, "")
	if plan, err := filter.Plan(raw); err != nil || plan.Makes != want || plan.InPlace {
		t.Errorf("%#v makes %v (in place: %v, error %v), want %v apart from its source", filter, plan.Makes, plan.InPlace, err, want)
	}
	for says, o := range bad {
		if _, err := o.Plan(raw); !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), says) {
			t.Errorf("%#v gives %v, want %q", o, err, says)
		}
	}
}

func TestBlursPlan(t *testing.T) {
	checkFilter(t, op.Blur{}, map[string]pixlane.Operation{
		"sigma is -1": op.Blur{Sigma: -1}, "sigma is NaN": op.Blur{Sigma: math.NaN()}, "from 0.1 to 100": op.Blur{Sigma: 100.01},
	})
}
