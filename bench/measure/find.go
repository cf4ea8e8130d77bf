package main

import (
	"errors"
	"image"
	"sync"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// A cut is a pattern that is cut from one of a job's frames, which lie one under another, and is looked for there.
type cut struct{ Frame, X, Y int }

// A finding is what the search for a cut gave.
type finding struct {
	Seconds float64
	Matches []pixlane.Match
}

// find times each cut with default options. Learning takes far longer than finding, so all are learned at once, beforehand.
func (j *job) find(frames pixel.Image) answer {
	height := frames.Height / (j.Cuts[len(j.Cuts)-1].Frame + 1)
	frameOf := func(c cut) pixel.Image {
		return frames.Region(image.Rect(0, c.Frame*height, frames.Width, (c.Frame+1)*height))
	}
	opts := j.Look
	opts.Mask = j.read(j.Mask)
	patterns, errs := make([]*pixlane.Pattern, len(j.Cuts)), make([]error, len(j.Cuts))
	var learning sync.WaitGroup
	for i, c := range j.Cuts {
		learning.Go(func() {
			patterns[i], errs[i] = j.device.NewPattern(frameOf(c).Region(opts.Mask.Bounds().Add(image.Pt(c.X, c.Y))), opts)
		})
	}
	learning.Wait()
	j.err = errors.Join(j.err, errors.Join(errs...))

	findings := make([]finding, len(j.Cuts))
	var frame *pixlane.Frame
	for i, c := range j.Cuts {
		pattern := own(j, func() (*pixlane.Pattern, error) { return patterns[i], nil })
		if i == 0 || c.Frame != j.Cuts[i-1].Frame {
			frame = j.upload(frameOf(c))
		}
		findings[i].Seconds = j.time(func() (err error) {
			findings[i].Matches, _, err = pattern.Find(frame, pixlane.FindOptions{})
			return err
		})
	}
	return answer{Result: findings}
}
