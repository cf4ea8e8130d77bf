package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// inputs are all that a job reads. Those that were not asked for are nil.
type inputs struct {
	frames, badPixels *media.Input
	pattern, mask     *media.Input
	references        [3]reference // the flat, the dark and the flat's dark
	all               []*media.Input
}

// openInputs reads only headers, so that a missing file is found before any work.
func (o *options) openInputs(ctx context.Context, con *console) (*inputs, error) {
	image := media.InputOptions{Stdin: con.stdin, Note: con.noteOnce, FPS: o.fps, ScreenRegion: o.screenRegion, HideCursor: o.hideCursor}
	camera := image
	camera.Raw = o.raw
	frames := camera
	frames.First, frames.End, frames.Duration, frames.White = o.frames.first, o.frames.end, o.duration, o.white

	type wanted struct {
		to    **media.Input
		flag  string
		names []string
		opts  media.InputOptions
	}
	in, usesRaw := &inputs{references: o.references()}, false
	all := []wanted{{&in.frames, "", o.inputs, frames}}
	for _, r := range in.references {
		if err := r.check(); err != nil {
			return nil, err
		}
		for _, p := range r.parts {
			all = append(all, wanted{&p.input, r.flag + ": ", p.names, camera})
		}
	}
	for _, want := range append(all,
		wanted{&in.badPixels, "--bad-pixels: ", ifGiven(o.badPixels), camera},
		wanted{&in.pattern, "--pattern: ", ifGiven(o.pattern), image},
		wanted{&in.mask, "--mask: ", ifGiven(o.mask), image},
	) {
		if len(want.names) == 0 {
			continue
		}
		if slices.Contains(want.names, stdio) && isTerminal(con.stdin) {
			return nil, usagef("- reads raw frames from stdin, which is a terminal; pipe them in")
		}
		if want.to != &in.frames && slices.ContainsFunc(want.names, media.IsScreen) {
			if len(want.names) > 1 {
				return nil, usagef("%sthe screen gives one picture here, and cannot be combined with other inputs", want.flag)
			}
			want.opts.End = 1
		}
		opened, err := openInput(ctx, want.names, want.opts)
		if errors.Is(err, imageio.ErrFormat) && o.raw == (media.Shape{}) && in.frames == nil {
			err = fmt.Errorf("%w; headerless frames need --raw WxH:FORMAT", err)
		}
		if err != nil {
			return nil, asUsage(fmt.Errorf("%s%w", want.flag, err))
		}
		*want.to, in.all, usesRaw = opened, append(in.all, opened), usesRaw || opened.Info().Raw
	}
	if o.raw != (media.Shape{}) && !usesRaw {
		return nil, usagef("--raw does nothing here: every input is an image file, which says its own size and format")
	}
	return in, nil
}

func openInput(ctx context.Context, names []string, opts media.InputOptions) (*media.Input, error) {
	open := func() (*media.Input, error) { return media.Open(ctx, names, opts) }
	if slices.ContainsFunc(names, media.IsScreen) { // to list the monitors may wait for the X server
		return interruptibly(ctx, open)
	}
	return open()
}

func ifGiven(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

func (in *inputs) close() {
	for _, input := range in.all {
		input.Close()
	}
}

// eachImage calls use with an input's frames, each of which is valid until use returns.
func eachImage(ctx context.Context, in *media.Input, use func(pixel.Image, media.Origin) error) error {
	var frame pixlane.Input
	for {
		if err := in.Next(ctx, &frame); err == io.EOF { //nolint:errorlint // a wrapped EOF is a file that was cut off
			return nil
		} else if err != nil {
			return err
		}
		err := frame.Load()
		if err == nil {
			if err = use(frame.Image, frame.Tag.(media.Origin)); err != nil {
				err = fmt.Errorf("%s: %w", frame.Name, err)
			}
		}
		frame.Release()
		if err != nil {
			return err
		}
	}
}

// oneImage reads an input that has one frame. It returns the zero Image for a nil input.
func oneImage(ctx context.Context, in *media.Input, flag string) (image pixel.Image, err error) {
	if in == nil {
		return image, nil
	}
	err = eachImage(ctx, in, func(img pixel.Image, _ media.Origin) error {
		if image.Pix != nil {
			return errors.New(flag + " takes one image, but there are several")
		}
		image = img
		image.Pix = slices.Clone(img.Pix)
		return nil
	})
	return image, err
}

// describe names the files behind some flags, for an error that may be the fault of any of them.
func describe(flagsAndNames ...string) string {
	var given []string
	for pair := range slices.Chunk(flagsAndNames, 2) {
		if pair[1] != "" {
			given = append(given, pair[0]+" "+pair[1])
		}
	}
	return strings.Join(given, ", ")
}
