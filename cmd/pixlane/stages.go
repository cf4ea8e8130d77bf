package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/chart"
	"github.com/pixlane/pixlane/media"
)

// pipeline sets up the stages that the options ask for. What it makes on the device ends with the device.
func (o *options) pipeline(ctx context.Context, con *console, device *pixlane.Device, in *inputs) (p pixlane.Pipeline, err error) {
	p = pixlane.Pipeline{
		Device: device, Float: o.float, Region: o.region, Stats: o.stats || o.plot != "", Find: o.find,
		Download: o.output != "" && !media.IsVideo(o.output) || o.overlay != "", Scores: o.scores != "",
		Depth: depth(in.frames.Info().Largest),
	}
	if o.balance {
		p.Balance = &pixlane.BalanceOptions{Bayer: o.calibration.Bayer}
	}
	if o.plot != "" {
		p.Histogram = chart.HistogramOptions()
	}
	if o.pattern != "" {
		if p.Pattern, err = o.newPattern(ctx, device, in); err != nil {
			return p, err
		}
	}
	if o.corrects() {
		if p.FlatField, err = o.newFlatField(ctx, device, in); err != nil {
			return p, err
		}
		o.noteBadSamples(con, p.FlatField.BadSamples(), in.frames.Info().Largest)
	}
	return p, nil
}

// depth keeps every core decoding, as far as the frames in flight fit in a modest amount of memory.
func depth(frame media.Shape) int {
	const memory = 96 << 20
	return max(2, min(max(4, runtime.GOMAXPROCS(0)), 16, memory/(frame.Width*frame.Height*frame.Format.Size())))
}

func (o *options) corrects() bool {
	return o.flat != nil || o.dark != nil || o.badPixels != "" || o.calibration.Offset != 0
}

func (o *options) newFlatField(ctx context.Context, device *pixlane.Device, in *inputs) (_ *pixlane.FlatField, err error) {
	c := o.calibration
	if c.Flat, err = o.reference(ctx, in.flat); err != nil {
		return nil, fmt.Errorf("--flat: %w", err)
	}
	if c.Dark, err = o.reference(ctx, in.dark); err != nil {
		return nil, fmt.Errorf("--dark: %w", err)
	}
	if c.FlatDark, err = o.reference(ctx, in.flatDark); err != nil {
		return nil, fmt.Errorf("--flat-dark: %w", err)
	}
	if c.BadPixels, err = oneImage(ctx, in.badPixels, "--bad-pixels"); err != nil {
		return nil, err
	}
	flatField, err := device.NewFlatField(c)
	if err != nil {
		files := describe("--flat", strings.Join(o.flat, " "), "--dark", strings.Join(o.dark, " "),
			"--flat-dark", strings.Join(o.flatDark, " "), "--bad-pixels", o.badPixels)
		return nil, fmt.Errorf("%s: %w", files, err)
	}
	// Working out the gain takes several times the memory that the run will. Let the run reuse it.
	runtime.GC()
	return flatField, nil
}

func (o *options) reference(ctx context.Context, in *media.Input) (*pixlane.Reference, error) {
	if in == nil {
		return nil, nil
	}
	reference := pixlane.Mean()
	if o.combine == "median" {
		reference = pixlane.Median()
	}
	return reference, eachImage(ctx, in, reference.Add)
}

func (o *options) noteBadSamples(con *console, n int, frame media.Shape) {
	noun := "bad pixel"
	if frame.Format.Layout().Colors() > 1 {
		noun = "bad sample"
	}
	switch {
	case n == 0:
	case o.calibration.Repair:
		con.note("repairing " + count(n, noun))
	default:
		con.note("the calibration has " + count(n, noun) + ", which --repair would fill in")
	}
}

func (o *options) newPattern(ctx context.Context, device *pixlane.Device, in *inputs) (*pixlane.Pattern, error) {
	img, err := oneImage(ctx, in.pattern, "--pattern")
	if err != nil {
		return nil, err
	}
	opts := o.compare
	if opts.Mask, err = oneImage(ctx, in.mask, "--mask"); err != nil {
		return nil, err
	}
	pattern, err := device.NewPattern(img, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", describe("--pattern", o.pattern, "--mask", o.mask), err)
	}
	return pattern, nil
}
