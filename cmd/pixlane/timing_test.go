package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pixlane/pixlane"
)

func TestTimingChangesNoResult(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		part := texture(16, 12)
		s.save("part.png", part)
		s.save("film.tif", planted(even(64, 48, 90), part, [2]int{20, 10}), even(64, 48, 90))
		s.put("job.yaml", []byte("steps: [{op: blur, sigma: 0.5}, {name: part, op: find, pattern: part.png, threshold: 0.6}, {op: stats, follow: part}]"))
		const line = "run film.tif --job job.yaml --json -q"
		timed := s.run(line + " --timing")
		s.equal(timed.stdout, s.run(line).stdout)
		s.contains(timed.stderr, "2 frames", "median", " read ", " blur ", " part ", " stats ", " write ")
		return ""
	})
}

func TestTheTableOfTimes(t *testing.T) {
	var watch stopwatch
	for _, ms := range []time.Duration{90, 3, 1, 7} {
		watch.add([]pixlane.Lap{{Name: "read", Time: time.Millisecond}, {Name: "stats", Time: ms * time.Millisecond}, {Name: "stats", Time: 4 * time.Millisecond}})
	}
	watch.add([]pixlane.Lap{{Name: "read", Time: time.Millisecond}})
	var printed strings.Builder
	watch.print(&console{stderr: &printed}, "cpu")
	_, table, _ := strings.Cut(printed.String(), "first")
	newShell(t).equal(strings.Join(strings.Fields(table), " "), "read 1.000 12% 1.000 1.000 stats 3.000 38% 7.000 90.000 stats 4.000 50% 4.000 4.000 sum 8.000")
}

func TestPaintingCountsForTheOverlayAndNotForWriting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var watch stopwatch
		err := watch.around(func(r *pixlane.Result) error {
			time.Sleep(2 * time.Second)
			defer extendLap(r, overlayStep, time.Now())
			time.Sleep(5 * time.Second)
			return nil
		})(&pixlane.Result{Laps: []pixlane.Lap{{Name: overlayStep, Time: time.Second}}})
		if overlay, write := watch.laps[0].first, watch.laps[1].first; err != nil || overlay != 6*time.Second || write != 2*time.Second {
			t.Errorf("got %v for the overlay, %v for writing, and %v; want 6s and 2s", overlay, write, err)
		}
	})
}
