package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// A reference is the flat or a dark, for each channel that its files declare. It has none if it was not given.
type reference struct {
	flag     string
	names    []string
	channels []*pixlane.Reference
}

func (r reference) of(channel int) *pixlane.Reference {
	if r.channels == nil {
		return nil
	}
	return r.channels[channel%len(r.channels)]
}

// calibrated returns the frames, each with the flat field for its channel.
func (o *options) calibrated(ctx context.Context, con *console, device *pixlane.Device, in *inputs) (_ pixlane.Source, err error) {
	if !o.corrects() {
		return in.frames, nil
	}
	references := [...]reference{{flag: "--flat", names: o.flat}, {flag: "--dark", names: o.dark}, {flag: "--flat-dark", names: o.flatDark}}
	channels := 1
	for i, input := range []*media.Input{in.flat, in.dark, in.flatDark} {
		if references[i].channels, err = o.combined(ctx, input); err != nil {
			return nil, fmt.Errorf("%s: %w", references[i].flag, err)
		}
		channels = max(channels, len(references[i].channels))
	}
	c := o.calibration
	if c.BadPixels, err = oneImage(ctx, in.badPixels, "--bad-pixels"); err != nil {
		return nil, err
	}

	flatFields, bad := make([]*pixlane.FlatField, channels), 0
	for i := range flatFields {
		c.Flat, c.Dark, c.FlatDark = references[0].of(i), references[1].of(i), references[2].of(i)
		if flatFields[i], err = device.NewFlatField(c); err != nil {
			files := describe("--flat", strings.Join(o.flat, " "), "--dark", strings.Join(o.dark, " "),
				"--flat-dark", strings.Join(o.flatDark, " "), "--bad-pixels", o.badPixels)
			if channels > 1 {
				files += fmt.Sprintf(", channel %d", i)
			}
			return nil, fmt.Errorf("%s: %w", files, err)
		}
		bad += flatFields[i].BadSamples()
	}
	o.noteBadSamples(con, bad, in.frames.Info().Largest)

	for _, r := range references {
		clear(r.channels) // from here on only their number matters
	}
	// Working out the gain takes several times the memory that the run will. Let the run reuse it.
	runtime.GC()

	return pixlane.SourceFunc(func(ctx context.Context, frame *pixlane.Input) error {
		if err := in.frames.Next(ctx, frame); err != nil {
			return err
		}
		from := frame.Tag.(media.Origin)
		frame.FlatField = flatFields[from.Channel%channels]
		for _, r := range references {
			if err := o.checkChannels(r, frame.Name, from.Channels); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

func (o *options) checkChannels(r reference, stack string, declared int) error {
	has := len(r.channels)
	if has == 0 || has == declared || has == 1 && o.sameFlat {
		return nil
	}
	advice := "give one with the same channels"
	if has == 1 {
		advice += ", or add --same-flat to use it for them all"
	}
	return fmt.Errorf("%s has %s, but %s %s has %d; %s", stack, count(declared, "channel"), r.flag, strings.Join(r.names, " "), has, advice)
}

// combined returns the mean or the median of each channel of an input, which may be nil.
func (o *options) combined(ctx context.Context, in *media.Input) (channels []*pixlane.Reference, err error) {
	if in == nil {
		return nil, nil
	}
	start := pixlane.Mean
	if o.combine == "median" {
		start = pixlane.Median
	}
	err = eachImage(ctx, in, func(img pixel.Image, from media.Origin) error {
		for first := channels == nil; first && len(channels) < from.Channels; {
			channels = append(channels, start())
		}
		if from.Channels != len(channels) {
			return fmt.Errorf("it has %s, but the files before it have %d", count(from.Channels, "channel"), len(channels))
		}
		return channels[from.Channel].Add(img)
	})
	return channels, err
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
