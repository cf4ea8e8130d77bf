package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/chart"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/picture"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/report"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/drawing"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/internal/mqtt"
	"github.com/pixlane/pixlane/media"
)

// outputs are all that a run writes. Those that were not asked for are nil.
type outputs struct {
	*options
	frameOutput, overlayOutput, scoreOutput, plotOutput *media.Output
	all                                                 []output
	print                                               report.Printer
	publisher                                           *mqtt.Publisher
	history                                             []string
	pixelSizes                                          pixelSizes
	overlayer                                           *overlayer
	chart                                               chart.Chart
	written                                             int           // frames
	start                                               time.Duration // of the first frame
	live                                                bool
	failure                                             error // of write, which the run reports
}

type output struct {
	*media.Output
	flag, name string
}

// createOutputs refuses every name that cannot work, before anything is read or replaced.
func (o *options) createOutputs(con *console, in *inputs, floats bool) (_ *outputs, err error) {
	out := &outputs{options: o, print: in.printer(con), live: in.frames.Info().Live, history: in.history()}
	encoding := o.video
	encoding.Note = con.noteOnce
	defer func() {
		if err != nil {
			out.close()
		}
	}()
	for _, want := range []struct {
		to                 **media.Output
		flag, name, ending string
		source             *media.Input
	}{
		{&out.frameOutput, "-o", o.output, "", in.frames},
		{&out.overlayOutput, "--overlay", o.overlay, ".png", in.frames},
		{&out.scoreOutput, "--scores", o.scores, ".tif", in.frames},
		{&out.plotOutput, "--plot", o.plot, "", nil},
	} {
		if want.name == "" {
			continue
		}
		if want.name == stdio && isTerminal(con.stdout) {
			return nil, usagef("%s - writes raw frames to stdout, which is a terminal; pipe them somewhere", want.flag)
		}
		*want.to, err = media.Create(want.name, media.OutputOptions{
			Source: want.source, Protect: in.all, Force: o.force, Video: encoding, Stdout: con.stdout,
			Ending: want.ending, Float: floats, H264: o.isVideo(want.name),
		})
		if errors.Is(err, imageio.ErrUnsupported) {
			return nil, fmt.Errorf("%w; --frames :1 takes the first alone", err)
		} else if err != nil {
			return nil, asUsage(err)
		}
		out.all = append(out.all, output{*want.to, want.flag, want.name})
	}
	return out, out.checkApart()
}

func isStack(name string) bool {
	kind, ok := imageio.KindOf(name)
	return ok && kind.Stack()
}

func isPicture(name string) bool {
	kind, ok := imageio.KindOf(name)
	return ok && !kind.Stack()
}

func (out *outputs) checkApart() error {
	for i, o := range out.all {
		for _, other := range out.all[:i] {
			if path := other.SharedFile(o.Output); path != "" {
				return usagef("%s and %s would both write %s; give them different names", other.flag, o.flag, path)
			}
		}
	}
	return nil
}

func (o *options) parts() report.Parts {
	return report.Parts{Stats: o.stats, Matches: o.pattern != "", Poses: o.compare.Search == pixlane.Pyramid, EmptyRows: o.emptyRows, Job: o.jobParts(),
		Screen: slices.ContainsFunc(o.inputs, media.IsScreen)}
}

// printer returns nil if no results are to be printed.
func (in *inputs) printer(con *console) report.Printer {
	parts := in.parts()
	switch parts.Hyperstack = in.frames.Info().Hyperstack; {
	case in.json:
		return report.JSON(con.stdout, parts)
	case in.csv:
		return report.CSV(con.stdout, parts)
	case slices.Contains(in.writes(), stdio), in.serving != nil:
	case parts.Tables != nil:
		return report.Blocks(con.stdout, parts)
	case parts.Stats || parts.Matches:
		return report.Table(con.stdout, parts)
	}
	return nil
}

// write hands one frame's result to each output.
func (out *outputs) write(r *pixlane.Result, failed []string) (err error) {
	defer func() { out.failure = err }()
	from := r.Tag.(media.Origin)
	if out.frameOutput != nil {
		if err := out.writeFrame(r, from); err != nil {
			return err
		}
	}
	if out.written++; out.written == 1 {
		out.start = from.Time
	}
	from.Meta = nil // it describes the frames, not pictures of them
	if out.overlayOutput != nil {
		if err := out.writeOverlay(r, from); err != nil {
			return err
		}
	}
	if out.scoreOutput != nil {
		if err := out.writeScores(r, from); err != nil {
			return err
		}
	}
	if out.plotOutput != nil {
		out.chart.Add(from.Frame, r.Frame.Format(), r.Stats, r.Histogram)
	}
	if out.print == nil {
		return nil
	}
	return out.printResult(r, from, failed)
}

func (out *outputs) writeFrame(r *pixlane.Result, from media.Origin) error {
	if out.isVideo(out.output) {
		return out.frameOutput.WriteFrame(r.Frame, from)
	}
	if from.Meta = out.pixelSizes.apply(from.Meta, out.job.Steps); out.mayBeFITS(from) {
		from.Meta = withMosaic(from.Meta, r.Frame.Bayer())
		for _, line := range out.history {
			from.Meta = from.Meta.WithCard("HISTORY", line)
		}
	}
	err := out.frameOutput.Write(r.Image, from)
	if errors.Is(err, imageio.ErrUnsupported) && isStack(out.output) { // files written in parallel may fail for an earlier frame
		return &pixlane.FrameError{Index: r.Index, Name: r.Name, Err: err}
	}
	return err
}

// mayBeFITS spares the frames of other files the work of a header. In a folder, a file keeps its input's name.
func (out *outputs) mayBeFITS(from media.Origin) bool {
	_, named := imageio.KindOf(out.output)
	return flats.IsFITS(out.output) || !named && flats.IsFITS(from.Path)
}

func (out *outputs) writeOverlay(r *pixlane.Result, from media.Origin) error {
	painted, err := out.overlayer.paint(r)
	if err != nil {
		return err
	}
	return out.overlayOutput.WriteFrame(painted, from)
}

func (out *outputs) writeScores(r *pixlane.Result, from media.Origin) (err error) {
	img := r.Scores
	if isPicture(out.scores) || out.isVideo(out.scores) {
		if img, err = picture.HeatMap(img, out.compare.Method == pixlane.SqDiff); err != nil {
			return err
		}
	}
	return out.scoreOutput.Write(img, from)
}

func (out *outputs) printResult(r *pixlane.Result, from media.Origin, failed []string) error {
	size := r.Frame.Bounds().Size()
	result := report.Frame{
		Number: from.Frame, Source: r.Name, Width: size.X, Height: size.Y, Format: r.Frame.Format(), Stats: r.Stats, Matches: r.Matches,
		Tables: r.Tables, Failed: failed, Time: from.Time - out.start, Camera: from.Camera, Screen: from.Screen, Stale: r.Stale,
	}
	if from.Place != nil {
		result.Place = &report.Place{Channel: from.Channel, ChannelName: from.ChannelName, Plane: from.Place.Plane, Time: from.Place.Time}
	}
	if len(failed) > 0 && !out.json && !out.csv {
		result.BadParts = badParts(drawing.Of(out.rules(), r))
	}
	switch err := out.print(result); {
	case err == nil:
		return nil
	case !errors.Is(err, syscall.EPIPE):
		return fmt.Errorf("printing the results: %w", err)
	case len(out.all) == 0:
		return errReaderLeft
	default:
		return fmt.Errorf("stdout was closed at frame %d, before %s was complete: %w", from.Frame, out.all[0].name, syscall.EPIPE)
	}
}

// commit puts the files in place once all of them are whole, and says so. If one is not, nothing is replaced, and only live frames are kept.
func (out *outputs) commit(con *console) error {
	var failures []error
	failed := func(err error) bool {
		if err != nil {
			failures = append(failures, err)
		}
		return err != nil
	}
	if out.plotOutput != nil {
		failed(out.writePlot())
	}
	for _, o := range out.all {
		failed(o.Finish())
	}
	// A reader of stdout that leaves, as at Ctrl-C, spoils no file.
	whole := len(failures) == 0 && (out.failure == nil || errors.Is(out.failure, syscall.EPIPE))
	for _, o := range out.all {
		end := o.Commit
		if !whole {
			end = o.Close
		}
		kept := whole || out.live && o.Finish() == nil
		if !failed(end()) && kept && o.Output == out.frameOutput && o.name != stdio {
			con.note("wrote " + count(out.written-o.Dropped(), "frame") + " to " + o.name)
		}
	}
	if !out.live || len(failures) == 0 {
		return cmp.Or(failures...)
	}
	// Each may tell where live frames are, so none must be hidden by another, or by the error that ended the run.
	for _, err := range failures {
		if out.failure == nil || !strings.Contains(out.failure.Error(), err.Error()) {
			con.say(err.Error())
		}
	}
	return errSaid
}

// errSaid is a failure that has been explained already.
var errSaid = errors.New("an output failed")

func (out *outputs) writePlot() error {
	img, err := out.chart.Image()
	if err != nil {
		return err
	}
	return out.plotOutput.Write(img, nil)
}

// close drops what has not been committed, last first, so that a folder goes after all that was put in it.
func (out *outputs) close() {
	if out.overlayer != nil {
		defer out.overlayer.Close()
	}
	for i := len(out.all) - 1; i >= 0; i-- {
		out.all[i].Close()
	}
}
