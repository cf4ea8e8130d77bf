package conformance

import (
	"context"
	"fmt"
	"image"
	"io"
	"testing"

	"github.com/pixlane/pixlane"
)

// feed yields the pictures in turn as images of every storage, in the pipeline's own memory, and as frames on the device.
func feed(t *testing.T, d *pixlane.Device, pictures []picture) pixlane.Source {
	var inputs []func(in *pixlane.Input) error
	for i, p := range pictures {
		switch i % 3 {
		case 0:
			h := storages[i/3%len(storages)].pinnedIf(i%2 == 1).holdFor(t, d, p)
			t.Cleanup(func() { h.unchanged(t) })
			inputs = append(inputs, func(in *pixlane.Input) error { in.Image = h.Image; return nil })
		case 1:
			f := placement{}.place(t, d, p)
			t.Cleanup(func() { f.unchanged(t) })
			inputs = append(inputs, func(in *pixlane.Input) error { in.Frame = f.Frame; return nil })
		default:
			inputs = append(inputs, func(in *pixlane.Input) error {
				err := in.Allocate(p.size.X, p.size.Y, p.format.public())
				in.Image.White = p.white
				in.Load = func() error {
					for y := range p.size.Y {
						p.encodeRow(y, in.Image.Pix[rowStart(in.Image, y):])
					}
					return nil
				}
				return err
			})
		}
	}
	return pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
		if len(inputs) == 0 {
			return io.EOF
		}
		next := inputs[0]
		inputs = inputs[1:]
		return next(in)
	})
}

// An expected result is what the reference makes of one frame of a pipeline.
type expected struct {
	scene      scene
	pixels     picture
	gains      []float64
	stats      table
	tolerances []float64
	histogram  table
	scores     func(*testing.T, outcome)
}

func TestPipelineGray(t *testing.T) { testEveryStage(t, gray16, gray16, gray16, gray8) }

func TestPipelineColor(t *testing.T) { testEveryStage(t, bgrx8, bgrx8, rgb16) }

// testEveryStage runs a stream of integer frames whose format changes on the way.
func testEveryStage(t *testing.T, formats ...format) {
	r := seeded(fmt.Sprint(formats))
	size := scaled(image.Pt(161, 93), image.Pt(45, 24))
	region := image.Rectangle{Max: size}.Inset(3)
	c := calibrationFor(r, "flat+dark+dead+repair", blank(size, formats[0]))
	s := scene{pattern: noise(r, image.Pt(11, 9), formats[0]), mask: maskOf(r, "disc", image.Pt(11, 9)), method: pixlane.ZNCC}
	opts := pixlane.FindOptions{Threshold: new(0.1), MaxMatches: 20}
	var raws []picture
	var wants []expected
	for i := range scaled(30, 5) {
		raw := tinted(r, rough(r, size, formats[i%len(formats)]))
		corrected, _ := c.correct(raw, false)
		var want expected
		want.pixels, want.gains = corrected.balance("RGGB")
		s.frame = want.pixels.cut(region.Min, region.Size())
		want.stats, want.tolerances = s.frame.stats()
		want.histogram, want.scores, want.scene = s.frame.histogram(16, 0, 0), s.verifier(r), s
		raws, wants = append(raws, raw), append(wants, want)
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		p := pixlane.Pipeline{
			Device: d, FlatField: c.on(t, d), Balance: &pixlane.BalanceOptions{Bayer: pixlane.RGGB}, Region: region, Stats: true,
			Histogram: &pixlane.HistogramOptions{Bins: 16}, Pattern: s.patternOn(t, d), Find: opts, Download: true, Scores: true,
		}
		emitted := 0
		must(t, p.Run(t.Context(), feed(t, d, raws), func(got *pixlane.Result) error {
			want, name := wants[emitted], fmt.Sprintf("frame %d (%v), ", emitted, raws[emitted])
			emitted++
			report(t, name+"pixels", pictureOf(got.Image).difference(want.pixels, sameValue))
			report(t, name+"gains", gainsTable(got.Gains).difference(gainsTable(want.gains), withinShare(1e-15)))
			report(t, name+"stats", statsTable(t, want.pixels.format, got.Stats).difference(want.stats, withinEach(want.tolerances)))
			report(t, name+"histogram", tableOfHistogram(got.Histogram).difference(want.histogram, sameValue))
			scores := pictureOf(got.Scores)
			want.scores(t, outcome{pixels: scores})
			matches, more := want.scene.selectMatches(scores, opts)
			report(t, name+"matches", matchTable(got.Matches, got.More, region.Min).difference(matchTable(matches, more, image.Point{}), nearCenters))
			return nil
		}))
		if emitted != len(raws) {
			t.Errorf("got %d results, want %d", emitted, len(raws))
		}
	})
}

// Frames of any size and format become float32, and a stage of the user's own runs on them.
func TestPipelineToFloat(t *testing.T) {
	r := seeded(t.Name())
	var raws []picture
	for _, f := range thin(r, 6, hostFormats) {
		raws = append(raws, rough(r, pick(r, smallSizes...), f))
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		c := calibration{offset: 0.25}
		ff := c.on(t, d)
		addOffset := func(_ context.Context, r *pixlane.Result) error { return ff.Correct(r.Frame, r.Frame) }
		emitted := 0
		p := pixlane.Pipeline{Device: d, Float: true, Stages: []pixlane.Stage{addOffset}, Download: true}
		must(t, p.Run(t.Context(), feed(t, d, raws), func(got *pixlane.Result) error {
			want, _ := c.correct(raws[emitted], true)
			report(t, fmt.Sprint("frame ", emitted), pictureOf(got.Image).difference(want, sameValue))
			emitted++
			return nil
		}))
		if emitted != len(raws) {
			t.Errorf("got %d results, want %d", emitted, len(raws))
		}
	})
}
