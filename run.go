package pixlane

import (
	"context"
	"io"
)

// A run is the state that the slots of one Run share.
type run struct {
	Pipeline
	src               Source
	emit              func(*Result) error
	reading, emitting turns
	ordering          []turns // for each step that takes the frames in order
	keepsState        bool
	version           uint64 // of the last frame that was read
	latest            *slot  // has the last result that was emitted
}

// work takes every Depth-th frame from the source to its result. It returns nil at the source's end.
func (r *run) work(ctx context.Context, s *slot, first int) error {
	for index := first; ; index += r.Depth {
		if err := r.reading.wait(ctx, index); err != nil {
			return err
		}
		err := r.src.Next(ctx, s.begin())
		ended := err == io.EOF //nolint:errorlint // a wrapped EOF is a source that was cut off
		// A repeat keeps the turn at the source until it is done, so that the slot with its result takes no new frame.
		repeats := err == nil && r.repeats(s.input.Version)
		if err == nil && !repeats {
			r.reading.pass(index)
			err = s.process(ctx, index)
		}
		if err := r.emitting.wait(ctx, index); err != nil {
			return err
		}
		if ended {
			return nil
		}
		if repeats {
			err = s.repeat(ctx, index)
		} else if err == nil {
			err = s.deliver(s)
		}
		if err != nil {
			return err
		}
		s.finish()
		if r.emitting.pass(index); repeats {
			r.reading.pass(index)
		}
	}
}

// turns lets the frames through one step in order. Each slot has a channel, and one token goes round them.
type turns []chan struct{}

func newTurns(slots int) turns {
	t := make(turns, slots)
	for i := range t {
		t[i] = make(chan struct{}, 1)
	}
	t[0] <- struct{}{}
	return t
}

func (t turns) wait(ctx context.Context, index int) error {
	select {
	case <-t[index%len(t)]:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (t turns) pass(index int) { t[(index+1)%len(t)] <- struct{}{} }
