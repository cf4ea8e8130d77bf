package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/media"
)

// run is what every verb does: it puts the inputs through one pipeline, into the outputs.
func (o *options) run(ctx context.Context, con *console) error {
	deviceName, err := o.deviceName()
	if err != nil {
		return err
	}
	if err := o.serving.open(con); err != nil {
		return err
	}
	in, err := o.openInputs(ctx, con)
	if err != nil {
		return err
	}
	defer in.close()
	info := in.frames.Info()
	if err := in.addResize(ctx); err != nil {
		return err
	}
	device, choice, err := o.openDevice(deviceName, info)
	if err != nil {
		return err
	}
	defer func() {
		in.close() // a capture is at work on the device until then
		device.Close()
	}()
	// The steps go first, so that the outputs know of the files that those read.
	pipeline, unload, err := in.loadSteps(ctx, device)
	if err != nil {
		return err
	}
	defer unload()
	if err := in.checkRaw(); err != nil {
		return err
	}
	o.video.Interrupt, o.video.PixelAspect = ctx.Done(), pixelAspect(info, pipeline.Steps)
	out, err := o.createOutputs(con, in, in.makesFloats(pipeline.Steps))
	if err != nil {
		return err
	}
	defer out.close()
	finish, err := out.publish(ctx, con)
	if err != nil {
		return err
	}
	defer finish()
	out.pixelSizes = pixelSizes{steps: pipeline.Steps, format: info.Largest.Format}
	if choice != "" {
		con.noteOnce(choice)
	}
	in.frames.SetDevice(device)
	for _, output := range out.all {
		output.SetDevice(device)
	}
	if err := in.addStages(ctx, &pipeline); err != nil {
		return err
	}
	if o.overlay != "" {
		out.overlayer = o.newOverlayer(&pipeline)
	}
	frames, err := in.source(ctx, device)
	if err != nil {
		return err
	}

	// A bar would be mixed up with results that reach the terminal, directly or through a pipe.
	if o.serving == nil && (out.print == nil || isRegularFile(con.stdout)) {
		con.startProgress(info.Frames)
	}
	verdicts := tally{until: o.until}
	emit := func(r *pixlane.Result) error {
		defer con.advance()
		o.noteResult(con, r)
		if o.watch != nil {
			o.watch(r)
		}
		failed := o.job.Failed(r)
		if err := out.write(r, failed); err != nil {
			return err
		}
		return verdicts.add(len(failed) == 0, o.awaits(r, len(failed) == 0))
	}
	if pipeline.Timed = o.timing; o.timing {
		var laps stopwatch
		emit = laps.around(emit)
		defer laps.print(con, device.Info().Name)
	}
	switch {
	case o.serving != nil:
		err = o.serving.run(ctx, in, out, pipeline, frames, emit)
	case info.Live:
		err = runLive(ctx, frames, func(ctx context.Context, frames pixlane.Source) error { return pipeline.Run(ctx, frames, emit) })
	default:
		err = cmp.Or(pipeline.Run(ctx, frames, emit), context.Cause(ctx))
	}
	con.stopProgress()
	if errors.Is(err, errReached) {
		err = nil
	}
	if failed, ok := errors.AsType[*pixlane.FrameError](err); ok {
		failed.Index += o.frames.first
	}
	switch {
	case err == nil && out.written == 0 && out.readsCamera() && in.frames.Dropped() > 0:
		err = fmt.Errorf("no whole frame came from the camera, which lost %s", count(in.frames.Dropped(), "frame"))
	case err == nil && out.written == 0:
		con.note("stopped before the first frame")
		noteDrops(con, in.frames, out)
	case err == nil, info.Live && out.written > 0: // live frames cannot be had again, so they are kept whatever happened
		err = cmp.Or(err, out.commit(con))
		noteDrops(con, in.frames, out)
	}
	if err != nil {
		return err
	}
	return verdicts.outcome(con)
}

// runLive takes an interruption for the source's normal end, so that the frames in flight are finished.
func runLive(interruption context.Context, live pixlane.Source, run func(context.Context, pixlane.Source) error) error {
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
	err := run(context.WithoutCancel(interruption), source)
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
	o.noteCutLists(con, r)
	noteUnbalanced(con, r)
	o.noteRawPicture(con, r)
	if slices.ContainsFunc(r.Matches, func(m pixlane.Match) bool { return m.AtLimit }) {
		con.noteOnce("a match lies at a limit of the frame, the angles or the scales, so its pose is not reliable; --json and --csv mark it at_limit")
	}
	switch color := r.Frame.Format().Layout().Colors() > 1; {
	case o.balance && r.Gains == nil:
		con.noteOnce("--balance leaves grey frames as they are; if they are a colour mosaic, add --bayer")
	case o.balance && color && !o.hasJob() && // a step may have made the colour
		o.correction.Bayer != "":
		con.noteOnce("--bayer does not apply to colour frames, which are balanced by their channels")
	}
}

// noteDrops says how many live frames are missing from the results, and from each video.
func noteDrops(con *console, in *media.Input, out *outputs) {
	if n := in.Dropped(); n > 0 && out.readsCamera() {
		con.note(fmt.Sprintf("lost %s of the camera; 'lost' in --json and --csv says where", count(n, "frame")))
	} else if n > 0 {
		con.note(fmt.Sprintf("dropped %s of the screen, since frames came faster than they could be processed; try a lower --fps or a smaller --region", count(n, "frame")))
	}
	for _, o := range out.all {
		if n := o.Dropped(); n > 0 {
			con.note(fmt.Sprintf("dropped %s from %s, since frames came faster than the encoder could take them", count(n, "frame"), o.name))
		}
	}
}
