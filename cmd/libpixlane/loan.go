package main

// #include "pixlane.h"
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/pixlane/pixlane"
)

// A loan is a goroutine that stays inside Frame.Borrow until the host, on any thread, closes it.
type loan struct {
	returned chan struct{}
	ended    chan error
}

// loans bounds their number, because on a GPU each holds a thread, and Go ends the process at 10000 of those.
var loans = make(chan struct{}, 4096)

func (*loan) kind() kind { return loanKind }

func (l *loan) Close() error {
	close(l.returned)
	return <-l.ended
}

func borrow(f *pixlane.Frame) (*loan, pixlane.Memory) {
	select {
	case loans <- struct{}{}:
	default:
		fail(C.PXL_TOO_LARGE, "%d loans are open, which is the limit; end each with pxl_close", cap(loans))
	}
	l, lent := &loan{make(chan struct{}), make(chan error)}, make(chan pixlane.Memory)
	hold := func(m pixlane.Memory) error {
		if m.Pix != nil {
			var pinner runtime.Pinner
			pinner.Pin(&m.Pix[0])
			defer pinner.Unpin()
			m.Pointer = uintptr(unsafe.Pointer(&m.Row(0)[0]))
		}
		lent <- m
		<-l.returned
		return nil
	}
	go func() {
		err := try(func() { check(f.Borrow(hold)) })
		<-loans
		l.ended <- err
	}()
	select {
	case m := <-lent:
		return l, m
	case err := <-l.ended:
		panic(err)
	}
}

func pxlFrameBorrow(h handle, pixelsAt, strideAt, contextAt, streamAt address) (object, handle) {
	f := use("frame", h)
	pixels, stride := result[uintptr]("pixels", pixelsAt), result[int]("stride", strideAt)
	context, stream := result[uintptr]("context", contextAt), result[uintptr]("stream", streamAt)
	l, m := borrow(f.Frame)
	*pixels, *stride, *context, *stream = m.Pointer, m.Stride, m.Context, m.Stream
	return l, 0
}
