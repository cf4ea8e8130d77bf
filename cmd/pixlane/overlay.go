package main

import (
	"context"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/drawing"
	"github.com/pixlane/pixlane/internal/verdict"
)

// An overlayer paints the pictures of --overlay, and leaves the pipeline's last picture as it is.
type overlayer struct {
	drawing.Painter
	tap   drawing.Tap
	rules verdict.Rules
}

const overlayStep = "--overlay"

// newOverlayer adds a step to the pipeline.
func (o *options) newOverlayer(p *pixlane.Pipeline) *overlayer {
	v := &overlayer{rules: o.rules()}
	step := pixlane.Step{Name: overlayStep, Op: &v.tap, From: declare.Backdrop(o.job.Steps)}
	if o.pattern != "" { // which is looked for in the last picture
		step.From, v.Stretch = "", true
	}
	p.Steps = append(p.Steps, step)
	return v
}

// paint returns a frame that is valid until the next call. It finishes even after Ctrl-C, as live frames in flight do.
func (v *overlayer) paint(r *pixlane.Result) (*pixlane.Frame, error) {
	defer extendLap(r, overlayStep, time.Now())
	view := v.tap.View(r)
	return v.Paint(context.Background(), view.Frame, view.Place(view.Drawing(v.rules)))
}
