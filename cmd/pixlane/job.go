package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/spotcheck"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/media"
)

// run is what every verb does: it puts the inputs through one pipeline, into the outputs.
func (o *options) run(ctx context.Context, con *console) error {
	deviceName, err := o.deviceName()
	if err != nil {
		return err
	}
	in, err := o.openInputs(ctx, con)
	if err != nil {
		return err
	}
	defer in.close()
	info := in.frames.Info()
	device, choice, err := o.openDevice(deviceName, info)
	if err != nil {
		return err
	}
	defer func() {
		in.close() // a capture is at work on the device until then
		device.Close()
	}()
	o.video.Interrupt = ctx.Done()
	out, err := o.createOutputs(con, in)
	if err != nil {
		return err
	}
	defer out.close()
	if o.emptyRows {
		out.print = out.print.WithEmptyRows()
	}
	if choice != "" {
		con.note(choice)
	}
	in.frames.SetDevice(device)
	for _, output := range out.all {
		output.SetDevice(device)
	}
	pipeline, err := o.pipeline(ctx, device, in)
	if err != nil {
		return err
	}
	frames, err := o.calibrated(ctx, con, device, in)
	if err != nil {
		return err
	}
	frames = spotcheck.Source(frames, spotcheck.Options{
		Subtracts:  (o.dark != nil || o.calibration.Offset < 0) && !o.float && !o.calibration.Transmission,
		AboveWhite: func(f spotcheck.AboveWhite) { con.note(aboveWhiteNote(f)) },
		Clamped:    func(f spotcheck.Clamped) { con.note(o.clampedNote(f)) },
	})

	// A bar would be mixed up with results that reach the terminal, directly or through a pipe.
	if out.print == nil || isRegularFile(con.stdout) {
		con.startProgress(info.Frames)
	}
	emit := func(r *pixlane.Result) error {
		defer con.advance()
		o.noteResult(con, r)
		return out.write(r, pipeline.Pattern)
	}
	if info.Live {
		err = runLive(ctx, pipeline, frames, emit)
	} else {
		err = cmp.Or(pipeline.Run(ctx, frames, emit), context.Cause(ctx))
	}
	con.stopProgress()
	if failed, ok := errors.AsType[*pixlane.FrameError](err); ok {
		failed.Index += o.frames.first
	}
	switch {
	case err == nil && out.written == 0:
		con.note("stopped before the first frame")
	case err == nil, info.Live && out.written > 0: // live frames cannot be had again, so they are kept whatever happened
		err = cmp.Or(err, out.commit(con))
		noteDrops(con, in.frames, out)
	}
	return err
}

// runLive takes an interruption for the source's normal end, so that the frames in flight are finished.
func runLive(interruption context.Context, pipeline pixlane.Pipeline, live pixlane.Source, emit func(*pixlane.Result) error) error {
	source := pixlane.SourceFunc(func(ctx context.Context, in *pixlane.Input) error {
		if interruption.Err() != nil {
			return io.EOF
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(interruption, cancel)()
		err := live.Next(ctx, in)
		if errors.Is(err, context.Canceled) && interruption.Err() != nil {
			return io.EOF
		}
		return err
	})
	err := pipeline.Run(context.WithoutCancel(interruption), source, emit)
	if errors.Is(err, imageio.ErrCorrupt) || errors.Is(err, syscall.EPIPE) {
		// Ctrl-C also stops the programs at both ends of the pipe, which may show before the signal arrives.
		select {
		case <-interruption.Done():
			return nil
		case <-time.After(300 * time.Millisecond):
		}
	}
	return err
}

func (o *options) noteResult(con *console, r *pixlane.Result) {
	if r.More {
		con.noteOnce(fmt.Sprintf("a frame has more matches than the %d listed; raise --max-matches to see them", len(r.Matches)))
	}
	switch color := r.Frame.Format().Layout().Colors() > 1; {
	case o.balance && r.Gains == nil:
		con.noteOnce("--balance leaves grey frames as they are; if they are a colour mosaic, add --bayer")
	case o.balance && color && o.calibration.Bayer != "":
		con.noteOnce("--bayer does not apply to colour frames, which are balanced by their channels")
	}
}

// noteDrops says how many live frames are missing from the results, and from each video.
func noteDrops(con *console, in *media.Input, out *outputs) {
	if n := in.Dropped(); n > 0 {
		con.note(fmt.Sprintf("dropped %s of the screen, for want of time; try a lower --fps or a smaller --region", count(n, "frame")))
	}
	for _, o := range out.all {
		if n := o.Dropped(); n > 0 {
			con.note(fmt.Sprintf("dropped %s from %s, since they came faster than the encoder could take them", count(n, "frame"), o.name))
		}
	}
}
