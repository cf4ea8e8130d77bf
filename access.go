package pixlane

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// enter returns the frame's pixels, which stay allocated until leave.
func (f *Frame) enter() (backend.Surface, error) {
	if f == nil {
		return backend.Surface{}, errNilFrame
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

// inspect is a plain call: it records one operation on the frame, and waits for it.
func (f *Frame) inspect(record func(q *core.Queue, src backend.Surface) error) error {
	if f == nil {
		return errNilFrame
	}
	return f.device().Do(func(q *core.Queue) error {
		src, err := q.Use(f.core())
		if err != nil {
			return err
		}
		return record(q, src)
	})
}

// use returns the pixels of a frame that is on the queue's device, as the thing named is.
func (f *Frame) use(q *core.Queue, thing string) (backend.Surface, error) {
	if f == nil {
		return backend.Surface{}, errNilFrame
	}
	s, err := q.Use(f.core())
	if err != nil {
		return s, err
	}
	return s, f.on(q.Device, thing)
}

// transform is a plain call that maps pixels to pixels.
func transform(dst, src *Frame, mayWiden bool, record func(q *core.Queue, dst, src backend.Surface) error) error {
	return src.inspect(func(q *core.Queue, in backend.Surface) error {
		out, err := dst.use(q, "the source")
		if err != nil {
			return err
		}
		if err := checkDestination(out.Image, in.Image, mayWiden); err != nil {
			return err
		}
		if dst.core().Overlaps(src.core()) {
			return errOverlap
		}
		return record(q, out, in)
	})
}

var errNilFrame = invalid("the frame is nil")

var errOverlap = invalid("the destination overlaps the source; they must be the same pixels or apart")

// checkDestination wants src's size and format or, if the stage may widen, its layout with float32 samples.
func checkDestination(dst, src pixel.Image, mayWiden bool) error {
	widened := mayWiden && dst.Format == src.Format.Layout().With(pixel.Float32)
	if dst.Bounds() != src.Bounds() || dst.Format != deviceFormat(src.Format) && !widened {
		return mismatch("the source is %v, but the destination is %v", src, dst)
	}
	return nil
}
