package main

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/pixlane/pixlane"
)

// A usageError is a command line that could never work.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A failure is any other error of a verb.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// errReaderLeft ends a run whose printed results nobody reads any more, as in "pixlane stats ... | head". It is not shown.
var errReaderLeft = fmt.Errorf("stdout was closed: %w", syscall.EPIPE)

// classify tells a verb's wrong usage from its failure, and adds the advice that only the command can give.
func classify(err error) error {
	_, usage := errors.AsType[usageError](err)
	switch {
	case err == nil, usage:
		return err
	case errors.Is(err, fs.ErrExist):
		err = fmt.Errorf("%w; add --force to replace it", err)
	case errors.Is(err, pixlane.ErrOutOfMemory):
		err = suggestCPU(err)
	}
	return failure{err}
}

func suggestCPU(err error) error {
	return fmt.Errorf("%w; --device cpu gives the same results without a GPU", err)
}

// asUsage is for the calls whose arguments come straight from the command line, so that an invalid one is the user's.
func asUsage(err error) error {
	if errors.Is(err, pixlane.ErrInvalid) {
		return usageError{err}
	}
	return err
}
