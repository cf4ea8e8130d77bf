package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/internal/loading"
	"github.com/pixlane/pixlane/internal/relay"
	"github.com/pixlane/pixlane/media"
)

// inputs are all that a run reads. Those that were not asked for are zero.
type inputs struct {
	*options
	con                     *console
	frames                  *media.Input
	flats                   *flats.Set
	patternFiles, maskFiles loading.Files
	all                     []*media.Input
	stdinTaken              bool
}

// openInputs reads only headers, so that a missing file is found before any work.
func (o *options) openInputs(ctx context.Context, con *console) (in *inputs, err error) {
	in = &inputs{options: o, con: con}
	if in.frames, err = in.open(ctx, o.inputs, o.frameOptions()); err != nil {
		if errors.Is(err, imageio.ErrFormat) && o.raw.Format == "" {
			err = fmt.Errorf("%w; headerless frames need --raw WxH:FORMAT", err)
		}
		if flats.MeantAsRange(err, o.inputs) {
			err = fmt.Errorf("%w; choose the input's frames with --frames A:B", err)
		}
		return nil, asUsage(cmp.Or(o.misnamedCamera(), err))
	}
	ctx = in.loading(ctx, true)
	var errs [3]error
	if o.corrects() {
		in.flats, errs[0] = flats.Open(ctx, o.correction)
	}
	in.patternFiles, errs[1] = loading.From(ctx).Files(ctx, "pattern", false, o.pattern)
	in.maskFiles, errs[2] = loading.From(ctx).Files(ctx, "mask", false, o.mask)
	return in, asUsage(cmp.Or(errs[:]...))
}

func (o *options) frameOptions() media.InputOptions {
	return media.InputOptions{Packed: o.raw, First: o.frames.first, End: o.frames.end, Duration: o.duration, White: o.white}
}

// loading returns a context in which the files that flags or steps name become inputs too.
func (in *inputs) loading(ctx context.Context, flags bool) context.Context {
	return loading.With(ctx, loading.Setting{Note: in.con.noteOnce, Flags: flags, Open: in.openReference})
}

// referenceFrames is how many a camera gives for a flat or a dark, which leaves a quarter of their noise.
const referenceFrames = 16

func (in *inputs) openReference(ctx context.Context, names []string, asTaken bool) (*media.Input, error) {
	var opts media.InputOptions
	if asTaken {
		opts.Packed = in.raw
	}
	if slices.ContainsFunc(names, media.IsScreen) {
		if len(names) > 1 {
			return nil, usagef("the screen gives one picture here, and cannot be combined with other inputs")
		}
		opts.End = 1
	}
	if slices.ContainsFunc(names, camera.IsName) {
		if opts.End = 1; asTaken {
			opts.End = referenceFrames
		}
	}
	return in.open(ctx, names, opts)
}

func (in *inputs) open(ctx context.Context, names []string, opts media.InputOptions) (opened *media.Input, err error) {
	opts.Stdin, opts.Note, opts.FPS, opts.ScreenRegion, opts.HideCursor = in.con.stdin, in.con.noteOnce, in.fps, in.screenRegion, in.hideCursor
	opts.Camera = in.cameraOptions(in.con)
	stdin := slices.Contains(names, stdio)
	switch open := func() (*media.Input, error) { return media.Open(ctx, names, opts) }; {
	case stdin && in.stdinTaken: // by a step, whose files show only as it is loaded
		return nil, errStdinTwice
	case stdin && isTerminal(in.con.stdin):
		return nil, usagef("- reads raw frames from stdin, which is a terminal; pipe them in")
	case slices.ContainsFunc(names, media.IsScreen): // to list the monitors may wait for the X server
		opened, err = relay.Call(ctx, open)
	default:
		opened, err = open()
	}
	if err == nil {
		in.all, in.stdinTaken = append(in.all, opened), in.stdinTaken || stdin
	}
	return opened, err
}

// settled returns the correction's options, with those of a saved calibration.
func (in *inputs) settled() flats.Request {
	if in.flats != nil {
		return in.flats.Request
	}
	return in.correction
}

// checkRaw is for when all the inputs are open.
func (in *inputs) checkRaw() error {
	if in.raw.Format != "" && in.readsCamera() && len(in.all) == 1 {
		return usagef("--raw does nothing for a camera; choose its format with --set PixelFormat=NAME")
	}
	if in.raw.Format != "" && !slices.ContainsFunc(in.all, func(input *media.Input) bool { return input.Info().Raw }) {
		return usagef("--raw does nothing here: every input is an image file, which says its own size and format")
	}
	return nil
}

func (in *inputs) close() {
	for _, input := range in.all {
		input.Close()
	}
}
