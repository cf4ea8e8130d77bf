package main

import (
	"image"
	"slices"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/video"
)

// options are all that a command line can say. Each verb has the flags for some of them.
type options struct {
	inputs []string
	raw    media.Shape
	frames frameRange
	white  float64

	duration     time.Duration
	fps          float64
	screenRegion image.Rectangle
	hideCursor   bool

	flat, dark, flatDark referenceNames
	combine, badPixels   string
	sameFlat, unnamed    bool
	calibration          pixlane.Calibration // without its images
	float, balance       bool

	region image.Rectangle
	stats  bool
	plot   string

	pattern, mask   string
	compare         pixlane.PatternOptions // without its mask
	find            pixlane.FindOptions
	scores, overlay string

	output    string
	video     video.Options // without its rate
	force     bool
	csv, json bool
	emptyRows bool
	device    string
}

// stdio is the name of stdin as an input and of stdout as an output.
const stdio = "-"

func (o *options) corrects() bool {
	return o.flat != nil || o.dark != nil || o.badPixels != "" || o.calibration.Offset != 0
}

// reads returns the names of all that is read. Those that were not given are empty.
func (o *options) reads() []string {
	return slices.Concat(o.inputs, o.flat.inputs(), o.dark.inputs(), o.flatDark.inputs(), []string{o.badPixels, o.pattern, o.mask})
}

// writes returns the names of the outputs that take every frame, likewise.
func (o *options) writes() []string { return []string{o.output, o.overlay, o.scores} }

func (o *options) writesVideo() bool { return slices.ContainsFunc(o.writes(), media.IsVideo) }
