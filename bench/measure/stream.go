package main

import (
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// stream corrects, measures and matches frames from a ring of pinned buffers, as fast as the pipeline takes them.
// A frame's latency runs from the moment that it is taken to the moment that its result is delivered.
func (j *job) stream(img pixel.Image) answer {
	const buffers, warmUp = 8, 100
	var ring [buffers]pixel.Image
	for i := range ring {
		ring[i] = img
		ring[i].Pix = slices.Clone(img.Pix)
		j.pin(ring[i])
	}
	pipeline := pixlane.Pipeline{Device: j.device, FlatField: j.flatField(), Stats: true, Pattern: j.pattern(pixlane.Range{}), Find: pixlane.FindOptions{MaxMatches: 1}}
	if j.err != nil {
		return answer{}
	}

	var last pixlane.Result
	var before, after runtime.MemStats
	var first, end time.Duration
	latencies := make([]float64, 0, 1<<20)
	start, taken := time.Now(), 0
	var deadline time.Time
	source := pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
		if taken++; taken == warmUp {
			runtime.ReadMemStats(&before)
			deadline = time.Now().Add(time.Duration(j.Seconds * float64(time.Second)))
		} else if taken > 2*warmUp && time.Now().After(deadline) {
			return io.EOF
		}
		in.Image, in.Time = ring[taken%buffers], time.Since(start)
		return nil
	})
	j.err = pipeline.Run(context.Background(), source, func(r *pixlane.Result) error {
		if end = time.Since(start); r.Index <= warmUp {
			first = end
			return nil
		}
		latencies, last = append(latencies, (end-r.Time).Seconds()), *r
		return nil
	})
	if j.err != nil {
		return answer{}
	}
	runtime.ReadMemStats(&after)
	frames := float64(len(latencies))
	return answer{
		Seconds: (end - first).Seconds() / frames,
		Result:  map[string]any{"stats": last.Stats, "matches": last.Matches},
		Extra:   map[string]float64{"p99": quantile(latencies, 0.99), "allocated": float64(after.TotalAlloc-before.TotalAlloc) / frames},
	}
}
