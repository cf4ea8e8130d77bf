package pixlane_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

var errMine = errors.New("mine")

// callbacks are the places where a pipeline calls the user's code with a frame.
var callbacks = []string{"next", "load", "first stage", "second stage", "emit"}

// runWith runs 20 frames through every callback, each of which calls visit, and returns how many were emitted in full.
func runWith(ctx context.Context, t *testing.T, d *pixlane.Device, depth int, visit func(ctx context.Context, place string, i int) error) (emitted int, err error) {
	step := func(ctx context.Context, place, i int) error {
		dawdle(place, i)
		return visit(ctx, callbacks[place], i)
	}
	src := &ledger{length: 20, prepare: func(ctx context.Context, i int, in *pixlane.Input) error {
		in.Load = func() error { return step(ctx, 1, i) }
		return step(ctx, 0, i)
	}}
	defer src.wantReleased(t)
	p := pixlane.Pipeline{Device: d, Depth: depth}
	for _, place := range []int{2, 3} {
		p.Stages = append(p.Stages, func(ctx context.Context, r *pixlane.Result) error { return step(ctx, place, r.Index) })
	}
	err = p.Run(ctx, src, func(r *pixlane.Result) error {
		if r.Index != emitted {
			t.Errorf("got frame %d, want %d", r.Index, emitted)
		}
		if err := step(ctx, 4, r.Index); err != nil {
			return err
		}
		emitted++
		return nil
	})
	return emitted, err
}

// everywhere runs a test for each callback, at the start, in the middle and at the end of a stream.
func everywhere(t *testing.T, test func(t *testing.T, d *pixlane.Device, depth int, where string, at int)) {
	for _, where := range callbacks {
		for _, depth := range []int{1, 4} {
			for _, at := range []int{0, 9, 19} {
				t.Run(fmt.Sprintf("%s,depth=%d,frame=%d", where, depth, at), func(t *testing.T) {
					bubble(t, func(t *testing.T, d *pixlane.Device) { test(t, d, depth, where, at) })
				})
			}
		}
	}
}

func TestPipelineEmitsTheFramesBeforeAnError(t *testing.T) {
	everywhere(t, func(t *testing.T, d *pixlane.Device, depth int, where string, at int) {
		emitted, err := runWith(t.Context(), t, d, depth, func(_ context.Context, place string, i int) error {
			switch {
			case place == where && i == at:
				return errMine
			case place == "load" && i > at:
				return errors.New("a later frame's error, which may come first")
			}
			return nil
		})
		want := "mine"
		if where == "first stage" || where == "second stage" {
			want = fmt.Sprintf("%d.tif (frame %d): mine", at, at)
		}
		if !errors.Is(err, errMine) || err.Error() != want || emitted != at {
			t.Errorf("got %d frames and %v, want %d and %s", emitted, err, at, want)
		}
	})
}

func TestPipelineEndsWithItsContext(t *testing.T) {
	everywhere(t, func(t *testing.T, d *pixlane.Device, depth int, where string, at int) {
		ctx, cancel := context.WithCancelCause(t.Context())
		go func() {
			time.Sleep(time.Hour) // fake time passes only once all else waits
			cancel(errMine)
		}()
		emitted, err := runWith(ctx, t, d, depth, func(ctx context.Context, place string, i int) error {
			if place != where || i != at {
				return nil
			}
			<-ctx.Done()
			return context.Cause(ctx)
		})
		if err != errMine || emitted != at { //nolint:errorlint // the cause comes back bare
			t.Errorf("got %d frames and %v, want %d and the context's cause", emitted, err, at)
		}
	})
}

func TestPipelineDoesNotStartAfterItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	src := &ledger{length: 3}
	if err := (pixlane.Pipeline{Device: openCPU(t)}).Run(ctx, src, discard); !errors.Is(err, context.Canceled) || len(src.released) != 0 {
		t.Errorf("got %v after reading %d frames", err, len(src.released))
	}
}

func TestPipelineStopsAWaitingSourceOnAnError(t *testing.T) {
	bubble(t, func(t *testing.T, d *pixlane.Device) {
		_, err := runWith(t.Context(), t, d, 4, func(ctx context.Context, place string, i int) error {
			switch {
			case place == "next" && i == 1:
				<-ctx.Done()
				return ctx.Err()
			case place == "emit":
				synctest.Wait()
				return errMine
			}
			return nil
		})
		if !errors.Is(err, errMine) {
			t.Errorf("got %v, want the error of emit", err)
		}
	})
}

func wantPanic(t *testing.T) {
	t.Helper()
	if got := recover(); got != "mine" {
		t.Errorf("got the panic %v, want the callback's", got)
	}
}

func TestPipelinePassesOnAPanic(t *testing.T) {
	everywhere(t, func(t *testing.T, d *pixlane.Device, depth int, where string, at int) {
		defer wantPanic(t)
		_, _ = runWith(t.Context(), t, d, depth, func(_ context.Context, place string, i int) error {
			if place == where && i == at {
				panic("mine")
			}
			return nil
		})
	})
}

func TestPipelinePassesOnAPanicThatFollowsAnError(t *testing.T) {
	bubble(t, func(t *testing.T, d *pixlane.Device) {
		defer wantPanic(t)
		_, _ = runWith(t.Context(), t, d, 4, func(ctx context.Context, place string, i int) error {
			switch {
			case place == "load" && i == 1:
				<-ctx.Done()
				panic("mine")
			case place == "emit":
				time.Sleep(time.Hour) // fake time passes only once all else waits
				return errMine
			}
			return nil
		})
	})
}

// This is what t.Fatal does in a callback.
func TestPipelineReportsGoexit(t *testing.T) {
	everywhere(t, func(t *testing.T, d *pixlane.Device, depth int, where string, at int) {
		_, err := runWith(t.Context(), t, d, depth, func(_ context.Context, place string, i int) error {
			if place == where && i == at {
				runtime.Goexit()
			}
			return nil
		})
		if err == nil || errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want an error that says what happened", err)
		}
	})
}

func TestPipelineTakesAWrappedEOFForAFailure(t *testing.T) {
	cut := fmt.Errorf("the stack is cut off: %w", io.EOF)
	src := pixlane.SourceFunc(func(context.Context, *pixlane.Input) error { return cut })
	if err := (pixlane.Pipeline{Device: openCPU(t)}).Run(t.Context(), src, discard); !errors.Is(err, cut) {
		t.Errorf("got %v, want %v", err, cut)
	}
}

func TestPipelineNamesTheFrameThatAStageRefuses(t *testing.T) {
	d := openCPU(t)
	closed := get(d.NewFrame(4, 3, pixel.Gray16))
	must(t, closed.Close())
	swap := func(_ context.Context, r *pixlane.Result) error {
		if r.Index == 5 {
			r.Frame = closed
		}
		return nil
	}
	small := pixlane.Input{Image: filled(2, 2, pixel.Gray16, 0)}
	for name, c := range map[string]struct {
		pixlane.Pipeline
		fifth pixlane.Input
		kind  error
	}{
		"no pixels":      {kind: pixlane.ErrInvalid},
		"closed frame":   {fifth: pixlane.Input{Frame: closed}, kind: pixlane.ErrClosed},
		"another device": {fifth: pixlane.Input{Frame: get(openCPU(t).NewFrame(4, 3, pixel.Gray16))}, kind: pixlane.ErrMismatch},
		"replaced frame": {pixlane.Pipeline{Stages: []pixlane.Stage{swap}}, small, pixlane.ErrInvalid},
		"region":         {pixlane.Pipeline{Region: image.Rect(1, 1, 3, 3)}, small, pixlane.ErrMismatch},
		"calibration": {
			pixlane.Pipeline{FlatField: get(d.NewFlatField(pixlane.Calibration{Dark: pixlane.Mean(speckled(4, 3, pixel.Gray8))}))}, small, pixlane.ErrMismatch,
		},
		"pattern": {
			pixlane.Pipeline{Pattern: get(d.NewPattern(speckled(3, 3, pixel.Gray8), pixlane.PatternOptions{})), Scores: true}, small, pixlane.ErrMismatch,
		},
	} {
		src := &ledger{length: 12, prepare: func(_ context.Context, i int, in *pixlane.Input) error {
			if i == 5 {
				in.Image, in.Frame = c.fifth.Image, c.fifth.Frame
			}
			return nil
		}}
		c.Device = d
		emitted := 0
		err := c.Run(t.Context(), src, func(*pixlane.Result) error { emitted++; return nil })
		wantError(t, name, err, c.kind, "5.tif (frame 5)")
		if e, ok := errors.AsType[*pixlane.FrameError](err); !ok || e.Index != 5 || e.Name != "5.tif" || emitted != 5 {
			t.Errorf("%s: got %#v after %d frames, want a FrameError after 5", name, err, emitted)
		}
		src.wantReleased(t)
	}
}

func TestPipelineRefusesBadSettingsBeforeReading(t *testing.T) {
	d, src := openCPU(t), &ledger{length: 1}
	for name, p := range map[string]pixlane.Pipeline{
		"no device":              {},
		"negative depth":         {Device: d, Depth: -1},
		"huge depth":             {Device: d, Depth: 1 << 30},
		"scores with no pattern": {Device: d, Scores: true},
	} {
		wantError(t, name, p.Run(t.Context(), src, discard), pixlane.ErrInvalid)
	}
	wantError(t, "no source", pixlane.Pipeline{Device: d}.Run(t.Context(), nil, discard), pixlane.ErrInvalid)
	wantError(t, "no emit", pixlane.Pipeline{Device: d}.Run(t.Context(), src, nil), pixlane.ErrInvalid)
	if len(src.released) != 0 {
		t.Error("the source was read")
	}
}
