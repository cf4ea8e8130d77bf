package main

import (
	"math"
	"testing"

	"github.com/pixlane/pixlane/internal/chessboard"
)

// A value that a flag accepts is within that flag's limits.
func FuzzFlagValues(f *testing.F) {
	for _, text := range []string{"4x6", "1280x720", "64x48:BayerRG12p", "newest", "20ms", "0.5", "8M", "-180:180", "3:10", "1,2,3,4"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := func(value any, err error, good bool) {
			t.Helper()
			if err == nil && !good {
				t.Errorf("%q is accepted as %+v", text, value)
			}
		}
		board, err := parseBoard(text)
		want(board, err, min(board.X, board.Y) >= chessboard.MinSide && max(board.X, board.Y) <= chessboard.MaxSide)
		size, err := parseSize(text)
		want(size, err, min(size.X, size.Y) >= 1 && max(size.X, size.Y) <= 99999)
		raw, err := parseRaw(text)
		want(raw, err, err != nil || raw.Len() >= raw.Width*raw.Height && min(raw.Width, raw.Height) >= 1)
		queue, err := parseQueue(text)
		want(queue, err, queue >= 1 && queue <= 1000)
		fire, err := parseTrigger(text)
		want(fire, err, fire.lines != (fire.interval > 0))
		seconds, err := parseSeconds(text)
		want(seconds, err, seconds > 0 && seconds <= math.MaxFloat32)
		rate, err := parseBitRate(text)
		want(rate, err, rate >= 1e3 && rate <= 2e9)
		angles, err := parseAngles(text)
		want(angles, err, angles.Min <= angles.Max && angles.Max-angles.Min <= 360)
		frames, err := parseRange(text)
		want(frames, err, frames.first >= 0 && (frames.end == 0 || frames.end > frames.first))
		region, err := parseRegion(text)
		want(region, err, !region.Empty() && min(region.Min.X, region.Min.Y) >= 0)
	})
}
