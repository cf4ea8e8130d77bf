package main

import (
	"fmt"
	"math"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/spotcheck"
)

func aboveWhiteNote(f spotcheck.AboveWhite) string {
	advice := "check --white-level"
	if f.Shift > 0 {
		advice = fmt.Sprintf("they seem to be held in the upper bits, which needs --white-level %d", f.White<<f.Shift)
	}
	return fmt.Sprintf("%v lie far above the white level %d, up to %d, and count as saturated; %s (only a few frames are checked)",
		f.Finding, f.White, f.Max, advice)
}

func (o *options) clampedNote(f spotcheck.Clamped) string {
	return fmt.Sprintf("%v fell below 0 and were clamped, which raises the mean; --float keeps them, as does --offset %.0f (only a few frames are checked)",
		f.Finding, math.Ceil(o.calibration.Offset-f.Min))
}
