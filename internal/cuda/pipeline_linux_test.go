package cuda_test

import (
	"context"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

func TestAPipelineWaitsOnceAFrame(t *testing.T) {
	needEmulator(t)
	d := open(t, false)
	scene, err := pixel.New(96, 64, pixel.Gray16)
	must(t, err)
	_, _ = rand.NewChaCha8([32]byte{}).Read(scene.Pix)
	dark := pixel.Wrap(slices.Repeat([]uint16{3}, 96*64), 96, 64, pixel.Gray)
	flatField, err := d.NewFlatField(pixlane.Calibration{Dark: pixlane.Mean(dark)})
	must(t, err)
	pattern, err := d.NewPattern(scene.Region(image.Rect(40, 20, 56, 36)), pixlane.PatternOptions{})
	must(t, err)
	find, err := pattern.Operation(pixlane.FindOptions{})
	must(t, err)
	kernel := pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) {
		return pixlane.Plan{Makes: in, Run: func(_ context.Context, w *pixlane.Work) error {
			return w.Borrow(func(dst, _ pixlane.Memory) error {
				fill(t, dst, 1)
				return nil
			})
		}}, nil
	})

	for name, p := range map[string]pixlane.Pipeline{
		"correct, stats and match": {FlatField: flatField, Stats: true, Pattern: pattern},
		"steps": {Stats: true, Download: true, Steps: []pixlane.Step{
			{Op: flatField.Operation(false)}, {Name: "find", Op: find}, {Op: find, Region: image.Rect(8, 8, 64, 64)},
			{Op: op.Balance{Bayer: pixlane.RGGB}}, {Op: op.Histogram{}}, {Op: op.Resize{Width: 48}}, {Op: kernel},
		}},
	} {
		p.Device, p.Depth = d, 1
		const frames = 10
		var waits []int
		pinned := pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
			if len(waits) == frames {
				return io.EOF
			}
			if err := in.Allocate(scene.Width, scene.Height, scene.Format); err != nil {
				return err
			}
			return pixel.Copy(in.Image, scene)
		})
		must(t, p.Run(t.Context(), pinned, func(r *pixlane.Result) error {
			waits = append(waits, callDriver(t, "emulatorWaits"))
			matches, stepped := r.Tables["find"].([]pixlane.Match)
			if !stepped {
				matches = r.Matches
			} else if r.Stats[0].Mean != 0x0101 {
				t.Errorf("%s: the borrowed kernel left a mean of %v", name, r.Stats[0].Mean)
			}
			if len(matches) != 1 || matches[0].X != 40 || matches[0].Y != 20 {
				t.Errorf("%s: found %v", name, matches)
			}
			return nil
		}))
		// The first few frames also grow the queue's memory.
		if got := waits[frames-1] - waits[frames/2-1]; got != frames/2 {
			t.Errorf("%s: the last %d frames took %d waits", name, frames/2, got)
		}
	}
}
