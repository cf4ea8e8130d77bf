// Package fault holds the kinds of error that errors.Is tells apart, for every layer to report.
package fault

import (
	"errors"
	"fmt"

	"github.com/pixlane/pixlane/pixel"
)

// The kinds, besides those of package pixel.
var (
	ErrMismatch    = errors.New("mismatch")
	ErrUnavailable = errors.New("device unavailable")
	ErrOutOfMemory = errors.New("out of device memory")
	ErrDeviceLost  = errors.New("device lost")
)

// Invalid reports an argument that makes no sense by itself.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", pixel.ErrInvalid, fmt.Sprintf(format, args...))
}

// Mismatch reports two things that do not go together.
func Mismatch(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMismatch, fmt.Sprintf(format, args...))
}

// New returns an error that wraps kind and says only the formatted text.
func New(kind error, format string, args ...any) error {
	return &fault{kind, fmt.Sprintf(format, args...)}
}

type fault struct {
	kind error
	text string
}

func (f *fault) Error() string { return f.text }
func (f *fault) Unwrap() error { return f.kind }
