package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/pixlane/pixlane"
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
	out, err := o.createOutputs(con, in)
	if err != nil {
		return err
	}
	defer out.close()
	info := in.frames.Info()
	device, err := o.openDevice(con, deviceName, info)
	if err != nil {
		return err
	}
	defer device.Close()
	pipeline, err := o.pipeline(ctx, con, device, in)
	if err != nil {
		return err
	}

	var source pixlane.Source = in.frames
	if info.Live {
		ctx, source = context.WithoutCancel(ctx), untilInterrupted(ctx, source)
	}
	// Results that scroll by on the terminal are their own progress bar.
	if out.print == nil || !isTerminal(con.stdout) {
		con.startProgress(info.Frames)
	}
	frames := 0
	err = pipeline.Run(ctx, source, func(r *pixlane.Result) error {
		o.noteResult(con, r)
		if err := out.write(r, pipeline.Pattern); err != nil {
			return err
		}
		frames++
		con.advance()
		return nil
	})
	con.stopProgress()
	if failed, ok := errors.AsType[*pixlane.FrameError](err); ok {
		failed.Index += o.frames.first
	}
	switch {
	case err == nil && frames == 0:
		con.note("stopped before the first frame")
	case err == nil, info.Live && frames > 0: // live frames cannot be had again, so they are kept whatever happened
		err = cmp.Or(err, out.commit(con, frames))
	}
	return err
}

// untilInterrupted makes the end of interruption the normal end of a live source, so that the frames in flight are finished.
func untilInterrupted(interruption context.Context, live pixlane.Source) pixlane.Source {
	return pixlane.SourceFunc(func(ctx context.Context, in *pixlane.Input) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(interruption, cancel)()
		err := interruption.Err()
		if err == nil {
			err = live.Next(ctx, in)
		}
		if err != nil && err != io.EOF { //nolint:errorlint // only the bare io.EOF is the end
			// Ctrl-C also stops the program that feeds stdin, whose cut-off frame may arrive before the signal does.
			select {
			case <-ctx.Done():
			case <-time.After(200 * time.Millisecond):
			}
			if interruption.Err() != nil {
				return io.EOF
			}
		}
		return err
	})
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
