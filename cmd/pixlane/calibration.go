package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/channels"
	"github.com/pixlane/pixlane/media"
)

// calibrated returns the frames, each with the flat field for its channel.
func (o *options) calibrated(ctx context.Context, con *console, device *pixlane.Device, in *inputs) (_ pixlane.Source, err error) {
	if !o.corrects() {
		return in.frames, nil
	}
	references, several := in.references, false
	for _, r := range references {
		if err := r.read(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", r.flag, err)
		}
		several = several || r.set.Len() > 1
	}
	shared := o.calibration
	if shared.BadPixels, err = oneImage(ctx, in.badPixels, "--bad-pixels"); err != nil {
		return nil, err
	}

	// Which channels of the references go together shows only with the frames, unless each has just one.
	flatFields := map[[3]int]*pixlane.FlatField{}
	prepare := func(chosen [3]int, channel string) (err error) {
		c := shared
		c.Flat, c.Dark, c.FlatDark = references[0].set.Reference(chosen[0]), references[1].set.Reference(chosen[1]), references[2].set.Reference(chosen[2])
		if flatFields[chosen], err = device.NewFlatField(c); err != nil {
			files := describe("--flat", strings.Join(o.flat, " "), "--dark", strings.Join(o.dark, " "),
				"--flat-dark", strings.Join(o.flatDark, " "), "--bad-pixels", o.badPixels)
			return fmt.Errorf("%s%s: %w", files, channel, err)
		}
		o.noteBadSamples(con, flatFields[chosen].BadSamples(), in.frames.Info().Largest, channel)
		if !several {
			for _, r := range references {
				r.set.Free()
			}
		}
		// Working out the gain takes several times the memory that the run will. Let the run reuse it.
		runtime.GC()
		return nil
	}
	if !several {
		if err := prepare([3]int{}, ""); err != nil {
			return nil, err
		}
	}

	return pixlane.SourceFunc(func(ctx context.Context, frame *pixlane.Input) (err error) {
		if err := in.frames.Next(ctx, frame); err != nil {
			return err
		}
		from := frame.Tag.(media.Origin)
		var chosen [3]int
		for i, r := range references {
			if chosen[i], err = r.find(con, frame.Name, from); err != nil {
				return err
			}
		}
		if flatFields[chosen] == nil {
			err = prepare(chosen, " in channel "+channels.Label(from))
		}
		frame.FlatField = flatFields[chosen]
		return err
	}), nil
}

func (o *options) noteBadSamples(con *console, n int, frame media.Shape, channel string) {
	noun := "bad pixel"
	if frame.Format.Layout().Colors() > 1 {
		noun = "bad sample"
	}
	switch {
	case n == 0:
	case o.calibration.Repair:
		con.note("repairing " + count(n, noun) + channel)
	default:
		con.note("the calibration has " + count(n, noun) + channel + ", which --repair would fill in")
	}
}
