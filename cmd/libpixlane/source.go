package main

// #include "pixlane.h"
import "C"

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/pixlane/pixlane"
)

// A supplier is a texture's, a screen's or a video's side of a source.
type supplier interface {
	io.Closer
	// next returns a view of the next frame, or nil at the end.
	next(ctx context.Context) (*pixlane.Frame, time.Duration)
	properties() values
}

type source struct {
	supplier
	device handle
	life   context.Context
	end    context.CancelCauseFunc
	busy   sync.Mutex // held throughout next and Close
}

func newSource(s supplier, device handle) (object, handle) {
	life, end := context.WithCancelCause(context.Background())
	return &source{supplier: s, device: device, life: life, end: end}, device
}

func (*source) kind() kind { return sourceKind }

func (*source) closesFirst() {}

func (s *source) Close() error {
	s.end(failure{C.PXL_CLOSED, errors.New("the source was closed during the call")})
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.supplier.Close()
}

func pxlSourceNext(h handle, timeAt address) (object, handle) {
	s, seconds := get[*source]("source", h), result[float64]("time", timeAt)
	s.busy.Lock()
	defer s.busy.Unlock()
	check(context.Cause(s.life))
	disown(h)
	f, t := s.next(s.life)
	if *seconds = t.Seconds(); f == nil {
		return nil, 0
	}
	return &frame{Frame: f, device: s.device}, h
}

// An inlet copies the pictures of a [pixlane.Source] to one frame, which the host may then change.
type inlet struct {
	device *pixlane.Device
	from   interface {
		pixlane.Source
		io.Closer
	}
	blame int // the kind of the source's own failures
	input pixlane.Input
	frame *pixlane.Frame
}

func (l *inlet) next(ctx context.Context) (*pixlane.Frame, time.Duration) {
	in := &l.input
	err := l.from.Next(ctx, in)
	if errors.Is(err, io.EOF) {
		return nil, 0
	}
	check(blame(l.blame, err))
	if in.Release != nil {
		defer in.Release()
	}
	size, format := in.Image.Bounds().Size(), in.Image.Format
	if in.Frame != nil {
		size, format = in.Frame.Bounds().Size(), in.Frame.Format()
	}
	if l.frame == nil || l.frame.Bounds().Size() != size || l.frame.Format() != format {
		check(l.free())
		l.frame = must(l.device.NewFrame(size.X, size.Y, format))
	}
	if in.Frame != nil {
		check(pixlane.Copy(l.frame, in.Frame))
	} else {
		check(l.frame.Upload(in.Image))
	}
	return must(l.frame.Region(l.frame.Bounds())), in.Time
}

func (l *inlet) free() (err error) {
	if l.frame != nil {
		err, l.frame = l.frame.Close(), nil
	}
	return err
}

func (l *inlet) Close() error { return errors.Join(l.from.Close(), l.free()) }
