package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// An operation sets up a pipeline that does one thing to a frame of noise.
type operation struct {
	name   string
	format pixel.Format
	set    func(p *pixlane.Pipeline, frame pixel.Image) error
}

var operations = []operation{
	{"upload and download", pixel.RGB8, func(*pixlane.Pipeline, pixel.Image) error { return nil }},
	{"correct", pixel.Gray16, func(p *pixlane.Pipeline, frame pixel.Image) (err error) {
		flat := pixlane.Mean(noise(frame.Format, 2), noise(frame.Format, 3))
		p.FlatField, err = p.Device.NewFlatField(pixlane.Calibration{Flat: flat, BadPixels: specks(), Repair: true})
		return err
	}},
	{"balance", pixel.BGRA8, func(p *pixlane.Pipeline, _ pixel.Image) error { p.Balance = &pixlane.BalanceOptions{}; return nil }},
	{"stats", pixel.RGB8, func(p *pixlane.Pipeline, _ pixel.Image) error { p.Stats = true; return nil }},
	{"histogram", pixel.Gray16, func(p *pixlane.Pipeline, _ pixel.Image) error { p.Histogram = &pixlane.HistogramOptions{}; return nil }},
	{"match", pixel.Gray8, matching(pixel.Gray8)},
	// A GPU takes a float pattern by Fourier transforms, whatever its size.
	{"match by transforms", pixel.RGB16, matching(pixel.RGB32F)},
}

func matching(format pixel.Format) func(*pixlane.Pipeline, pixel.Image) error {
	return func(p *pixlane.Pipeline, frame pixel.Image) error {
		pattern, err := pixel.New(15, 11, format)
		if err == nil {
			err = pixel.Copy(pattern, frame.Region(pattern.Bounds().Add(image.Pt(20, 9))))
		}
		if err != nil {
			return err
		}
		if format.Type() == pixel.Float32 {
			pattern.Set(0, 0, 0, 0.5)
		}
		p.Scores = true
		p.Pattern, err = p.Device.NewPattern(pattern, pixlane.PatternOptions{})
		return err
	}
}

// The odd size leaves every vector loop a remainder.
const width, height = 83, 41

func noise(format pixel.Format, seed byte) pixel.Image {
	img := pixel.Image{Pix: make([]byte, width*height*format.Size()), Width: width, Height: height, Stride: width * format.Size(), Format: format}
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(img.Pix) // it never fails
	return img
}

func specks() pixel.Image {
	img := noise(pixel.Gray8, 4)
	for i := range img.Pix {
		img.Pix[i] /= 250
	}
	return img
}

func checkOperations(d *pixlane.Device) (checks []Item) {
	reference, err := pixlane.Open(pixlane.Options{Device: "cpu", Kernels: "portable"})
	if err != nil {
		return []Item{item("open the reference", err)}
	}
	defer reference.Close()
	for _, op := range operations {
		want, wantErr := op.run(reference)
		got, err := op.run(d)
		if err = errors.Join(err, wantErr); err == nil && !reflect.DeepEqual(got, want) {
			err = fmt.Errorf("the result for %dx%d %v differs from that of the portable CPU kernels", width, height, op.format)
		}
		checks = append(checks, item(op.name, err))
	}
	return checks
}

func (op operation) run(d *pixlane.Device) (results []any, err error) {
	p, frame := pixlane.Pipeline{Device: d, Download: true, Depth: 1}, noise(op.format, 1)
	if err := op.set(&p, frame); err != nil {
		return nil, err
	}
	err = p.Run(context.Background(), pixlane.Images(frame), func(r *pixlane.Result) error {
		results = []any{rows(r.Image), rows(r.Scores), r.Gains, r.Stats, r.Histogram, r.Matches}
		return nil
	})
	return results, err
}

func rows(img pixel.Image) (all [][]byte) {
	for y := range img.Height {
		all = append(all, slices.Clone(img.Row(y)))
	}
	return all
}
