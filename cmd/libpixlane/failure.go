package main

// #include "pixlane.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/pixlane/pixlane"
)

// A failure is an error with one of the header's kinds.
type failure struct {
	kind int
	error
}

func (f failure) Unwrap() error { return f.error }

// call runs the body of an exported function, and returns its status.
func call(function string, body func()) C.int {
	if err := try(body); err != nil {
		return C.int(record(fmt.Errorf("%s: %w", function, err)))
	}
	return C.PXL_OK
}

// try turns any panic into an error, even a fault in memory that the host has taken away.
// Every goroutine of this package runs inside it.
func try(body func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		case interface{ Addr() uintptr }:
			err = failure{C.PXL_BAD_POINTER, fmt.Errorf(
				"the memory at %#x cannot be reached; check the lengths, and that no buffer was freed during the call", cause.Addr())}
		default:
			err = failure{C.PXL_INTERNAL, fmt.Errorf("%v; this is a bug in pixlane, so please report it", cause)}
		}
	}()
	body()
	return nil
}

// fail ends the call.
func fail(kind int, format string, args ...any) {
	panic(failure{kind, fmt.Errorf(format, args...)})
}

// check ends the call if there is an error.
func check(err error) {
	if err != nil {
		panic(failure{kindOf(err), err})
	}
}

// blame gives a kind to an error that would otherwise pass for a bug, such as a file's or another program's.
func blame(kind int, err error) error {
	if err != nil && kindOf(err) == C.PXL_INTERNAL {
		return failure{kind, err}
	}
	return err
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func kindOf(err error) int {
	if f, ok := errors.AsType[failure](err); ok {
		return f.kind
	}
	for _, k := range []struct {
		is   error
		kind int
	}{
		{pixlane.ErrUnavailable, C.PXL_UNAVAILABLE},
		{pixlane.ErrDeviceLost, C.PXL_DEVICE_LOST},
		{pixlane.ErrOutOfMemory, C.PXL_OUT_OF_MEMORY},
		{pixlane.ErrClosed, C.PXL_CLOSED},
		{pixlane.ErrTooLarge, C.PXL_TOO_LARGE},
		{pixlane.ErrMismatch, C.PXL_MISMATCH},
		{pixlane.ErrInvalid, C.PXL_INVALID},
	} {
		if errors.Is(err, k.is) {
			return k.kind
		}
	}
	if driverCode(err) != 0 {
		return C.PXL_DRIVER
	}
	return C.PXL_INTERNAL
}

func driverCode(err error) int {
	if e, ok := errors.AsType[*pixlane.DriverError](err); ok {
		return e.Code
	}
	return 0
}
