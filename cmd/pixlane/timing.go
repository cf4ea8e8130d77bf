package main

import (
	"fmt"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/report"
)

// A stopwatch gathers the laps of a run, for --timing.
type stopwatch struct {
	laps   []*lapTimes
	frames int
}

// lapTimes keeps the first frame's time apart, since that includes planning, allocation and the loading of kernels.
type lapTimes struct {
	name         string
	first, worst time.Duration
	later        []time.Duration // the latest keptLaps of them
	seen         int             // in how many frames
}

const keptLaps = 10000

// around returns an emit that also takes the laps. The last is its own time, less what it has added to the others.
func (s *stopwatch) around(emit func(*pixlane.Result) error) func(*pixlane.Result) error {
	return func(r *pixlane.Result) error {
		start, before := time.Now(), sumOf(r.Laps)
		err := emit(r)
		s.add(append(r.Laps, pixlane.Lap{Name: "write", Time: time.Since(start) + before - sumOf(r.Laps)}))
		return err
	}
}

func sumOf(laps []pixlane.Lap) (sum time.Duration) {
	for _, lap := range laps {
		sum += lap.Time
	}
	return sum
}

// extendLap is for work on a result that belongs to one of its steps. It adds the time since start to that step's lap, if there is one.
func extendLap(r *pixlane.Result, step string, start time.Time) {
	if i := slices.IndexFunc(r.Laps, func(lap pixlane.Lap) bool { return lap.Name == step }); i >= 0 {
		r.Laps[i].Time += time.Since(start)
	}
}

// add takes a frame's laps. Some may be left out, as for a screen that has not changed, and names may repeat.
func (s *stopwatch) add(laps []pixlane.Lap) {
	s.frames++
	next := 0
	for _, lap := range laps {
		if ahead := slices.IndexFunc(s.laps[next:], func(t *lapTimes) bool { return t.name == lap.Name }); ahead >= 0 {
			next += ahead
		} else {
			s.laps = slices.Insert(s.laps, next, &lapTimes{name: lap.Name})
		}
		s.laps[next].add(lap.Time)
		next++
	}
}

func (t *lapTimes) add(took time.Duration) {
	switch t.seen++; {
	case t.seen == 1:
		t.first = took
		return
	case len(t.later) < keptLaps:
		t.later = append(t.later, took)
	default:
		t.later[(t.seen-2)%keptLaps] = took
	}
	t.worst = max(t.worst, took)
}

func (t *lapTimes) median() time.Duration {
	if len(t.later) == 0 {
		return t.first
	}
	return slices.Sorted(slices.Values(t.later))[len(t.later)/2]
}

func (s *stopwatch) print(con *console, device string) {
	if s.frames == 0 {
		return
	}
	con.say(fmt.Sprintf("times in milliseconds of %s on %s, one frame and one step at a time", count(s.frames, "frame"), device))
	var total time.Duration
	for _, t := range s.laps {
		total += t.median()
	}
	ms := func(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()*1000) }
	w := tabwriter.NewWriter(con.stderr, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "\tmedian\tshare\tworst\tfirst\t")
	for _, t := range s.laps {
		share := 100 * float64(t.median()) / float64(max(total, 1))
		fmt.Fprintf(w, "%s\t%s\t%.0f%%\t%s\t%s\t\n", report.Printable(t.name), ms(t.median()), share, ms(max(t.worst, t.median())), ms(t.first))
	}
	fmt.Fprintf(w, "sum\t%s\t\n", ms(total))
	_ = w.Flush() // there is nowhere left to say that stderr has failed
}
