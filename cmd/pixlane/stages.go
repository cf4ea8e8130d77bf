package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/chart"
	"github.com/pixlane/pixlane/media"
)

// pipeline sets up the stages that the options ask for, except the correction, which each frame brings with it.
// What it makes on the device ends with the device.
func (o *options) pipeline(ctx context.Context, device *pixlane.Device, in *inputs) (p pixlane.Pipeline, err error) {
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
	return p, nil
}

// depth keeps every core decoding, as far as the frames in flight fit in a modest amount of memory.
func depth(frame media.Shape) int {
	const memory = 96 << 20
	return max(2, min(max(4, runtime.GOMAXPROCS(0)), 16, memory/(frame.Width*frame.Height*frame.Format.Size())))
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
