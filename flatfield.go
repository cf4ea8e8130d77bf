package pixlane

import (
	"cmp"
	"context"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A FlatField is a calibration, worked out once and kept on a device.
type FlatField struct {
	device     *core.Device
	life       *core.Life
	model      *calibrate.Model
	correctors *core.Cache[pixel.Layout, backend.Corrector]
	variation  backend.Variation
}

// NewFlatField works out a calibration. It keeps no reference to c's images.
// With none at all it fits frames of any size, and only adds the offset or converts to float32.
func (d *Device) NewFlatField(c Calibration) (*FlatField, error) {
	model, err := c.model(d)
	if err != nil {
		return nil, err
	}
	variation, err := model.Variation(0, 0)
	if err != nil {
		return nil, err
	}
	return newFlatField(d.core, model, variation)
}

func newFlatField(d *core.Device, model *calibrate.Model, variation backend.Variation) (_ *FlatField, err error) {
	ff := &FlatField{device: d, model: model, variation: variation, correctors: new(core.Cache[pixel.Layout, backend.Corrector])}
	ff.life, err = d.Adopt("the flat field", func() (_ func() error, err error) {
		// Colour waits for the first frame, which tells the order of the channels.
		if model.Shape.Colors == 1 {
			_, err = ff.corrector(pixel.Gray)
		}
		return ff.correctors.Close, err
	})
	if err != nil {
		return nil, err
	}
	return ff, nil
}

// For returns the flat field for one frame, and costs next to nothing. The two share their memory, and to close either
// closes both.
//
// The exposure scales the dark, if [Calibration.Bias] allows that; 0 is the calibration's own. along runs from 0 at
// [Calibration.Flat] to 1 at [Calibration.FlatAfter], if there is one.
func (ff *FlatField) For(exposure, along float64) (*FlatField, error) {
	variation, err := ff.model.Variation(exposure, along)
	if err != nil {
		return nil, err
	}
	if !ff.model.Varies() || variation == ff.variation {
		return ff, nil
	}
	own := *ff
	own.variation = variation
	return &own, nil
}

// BadSamples returns the number of bad samples. Each channel of a colour pixel counts by itself.
func (ff *FlatField) BadSamples() int { return ff.model.Bad }

// Save writes the calibration to a TIFF file, for [Calibration.File]. The file appears whole, replacing any that was
// there, or not at all.
func (ff *FlatField) Save(path string) error {
	if err := ff.life.Enter(); err != nil {
		return err
	}
	defer ff.life.Leave()
	return calibrate.Save(path, calibrate.Header{Channels: make([]calibrate.Channel, 1), PerFile: 1}, ff.model)
}

// Close frees the calibration.
func (ff *FlatField) Close() error { return ff.life.Close() }

// Correct corrects src into dst, which has src's size and layout. A fourth sample passes through.
//
// If dst has src's integer type, results are rounded half to even and clamped to 0 and the white level, and a
// saturated sample stays at the white level. If dst is float32, it takes the bare formula, negatives included.
func (ff *FlatField) Correct(dst, src *Frame) error {
	if err := ff.life.Enter(); err != nil {
		return err
	}
	defer ff.life.Leave()
	return transform(dst, src, true, func(q *core.Queue, out, in backend.Surface) error {
		out.White = calibrate.White(out.Format, in.Image, ff.model.Transmission)
		if err := ff.checkMosaic(src.Bayer()); err != nil {
			return err
		}
		if err := ff.record(q, src, out, in); err != nil {
			return err
		}
		dst.mark(out.White, src.Bayer())
		return nil
	})
}

// Operation returns [FlatField.Correct] for a [Step]. It makes float32 pictures if float is set, or for transmission.
func (ff *FlatField) Operation(float bool) Operation {
	return PlanFunc(func(in Picture) (Plan, error) {
		out := in
		if float || ff.model.Transmission {
			out.Format = in.Format.Layout().With(pixel.Float32)
		}
		out.White, out.Bayer = calibrate.White(out.Format, in.image(), ff.model.Transmission), cmp.Or(Bayer(ff.model.Bayer), in.Bayer)
		return Plan{Makes: out, InPlace: true, Run: func(_ context.Context, w *Work) error {
			t := w.task()
			return ff.record(t.Queue, (*Frame)(t.SrcFrame), t.Dst, t.Src)
		}}, ff.checkMosaic(in.Bayer)
	})
}

func (ff *FlatField) checkMosaic(frame Bayer) error {
	if own := Bayer(ff.model.Bayer); own != "" && frame != "" && own != frame {
		return mismatch("the calibration is for a mosaic of %s, but the frame is one of %s; make it again with the frames' camera settings", own, frame)
	}
	return nil
}

func (ff *FlatField) record(q *core.Queue, frame *Frame, dst, src backend.Surface) error {
	if err := cmp.Or(q.Hold(ff.life), frame.on(ff.device, "the flat field")); err != nil {
		return err
	}
	corrector, err := ff.correctorFor(dst.Image, src.Image)
	if err != nil {
		return err
	}
	return q.Run(&backend.Correct{Dst: dst, Src: src, With: corrector})
}

// CorrectImage is [FlatField.Correct] from host memory to host memory.
// If both images are pinned (see [Device.Pin]), the transfers to and from a GPU run at the same time.
func (ff *FlatField) CorrectImage(dst, src pixel.Image) error {
	if err := ff.life.Enter(); err != nil {
		return err
	}
	defer ff.life.Leave()
	for _, m := range []pixel.Image{src, dst} {
		if err := m.Check(); err != nil {
			return err
		}
	}
	if err := checkDestination(dst, src, true); err != nil {
		return err
	}
	if core.Overlap(dst, src) {
		return errOverlap
	}
	corrector, err := ff.correctorFor(dst, src)
	if err != nil {
		return err
	}
	dst.White = src.White
	if src.Format.Type() != pixel.Int16 {
		if done, err := ff.device.CorrectHost(corrector, dst, src); done {
			return err
		}
	}
	return ff.device.Do(func(q *core.Queue) error { return correctOnDevice(q, corrector, dst, src) })
}

func correctOnDevice(q *core.Queue, corrector backend.Corrector, dst, src pixel.Image) error {
	in, err := q.Scratch(src.Width, src.Height, deviceFormat(src.Format))
	if err != nil {
		return err
	}
	out := in
	if dst.Format != in.Format {
		if out, err = q.Scratch(dst.Width, dst.Height, dst.Format); err != nil {
			return err
		}
	}
	in.White, out.White = src.White, src.White
	if err := q.Upload(in, src); err != nil {
		return err
	}
	if err := q.Run(&backend.Correct{Dst: out, Src: in, With: corrector}); err != nil {
		return err
	}
	return q.Download(dst, out)
}

func (ff *FlatField) correctorFor(dst, src pixel.Image) (backend.Corrector, error) {
	if err := ff.model.Fit(src); err != nil {
		return nil, err
	}
	if ff.model.Transmission && dst.Format.Type() != pixel.Float32 {
		return nil, mismatch("transmission needs a float32 destination, not %v", dst.Format)
	}
	corrector, err := ff.corrector(src.Format.Layout())
	if err == nil && ff.model.Varies() {
		corrector = corrector.Varied(ff.variation)
	}
	return corrector, err
}

func (ff *FlatField) corrector(layout pixel.Layout) (backend.Corrector, error) {
	return ff.correctors.Get(layout, func() (c backend.Corrector, err error) {
		err = ff.device.WithRoom(func() (err error) {
			c, err = ff.device.Backend.NewCorrector(ff.model.For(layout))
			return err
		})
		return c, err
	})
}
