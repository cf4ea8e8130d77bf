package pixlane

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// enter returns the frame's pixels, which stay allocated until leave.
func (f *Frame) enter() (backend.Surface, error) {
	if f == nil {
		return backend.Surface{}, invalid("the frame is nil")
	}
	if err := f.core().Enter(); err != nil {
		return backend.Surface{}, err
	}
	return f.core().Surface(), nil
}

func (f *Frame) leave() { f.core().Life().Leave() }

func (f *Frame) device() *core.Device { return f.core().Device() }

// on reports an error unless the frame is on the device that holds the thing named.
func (f *Frame) on(d *core.Device, thing string) error {
	if f.device() != d {
		return mismatch("the frame is on %s, but %s was made on another open device (%s); make both on one",
			f.device().Info.Name, thing, d.Info.Name)
	}
	return nil
}

// transform checks the two frames of a stage that maps pixels to pixels, and holds them while it runs.
func transform(dst, src *Frame, mayWiden bool, stage func(dst, src backend.Surface) error) error {
	in, err := src.enter()
	if err != nil {
		return err
	}
	defer src.leave()
	out, err := dst.enter()
	if err != nil {
		return err
	}
	defer dst.leave()
	if err := src.on(dst.device(), "the destination"); err != nil {
		return err
	}
	if err := checkDestination(out.Image, in.Image, mayWiden); err != nil {
		return err
	}
	if dst.core().Overlaps(src.core()) {
		return errOverlap
	}
	return stage(out, in)
}

var errOverlap = invalid("the destination overlaps the source; they must be the same pixels or apart")

// checkDestination wants src's size and format or, if the stage may widen, its layout with float32 samples.
func checkDestination(dst, src pixel.Image, mayWiden bool) error {
	widened := mayWiden && dst.Format == src.Format.Layout().With(pixel.Float32)
	if dst.Bounds() != src.Bounds() || dst.Format != deviceFormat(src.Format) && !widened {
		return mismatch("the source is %v, but the destination is %v", src, dst)
	}
	return nil
}
