package pixlane

import (
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// The kinds of error, to be told apart with [errors.Is].
var (
	// ErrInvalid is an argument that makes no sense by itself.
	ErrInvalid = pixel.ErrInvalid
	// ErrMismatch is two things that do not go together, by size, format or device.
	ErrMismatch = fault.ErrMismatch
	// ErrTooLarge is a size past one of the limits.
	ErrTooLarge = pixel.ErrTooLarge
	// ErrClosed is the use of something after its Close.
	ErrClosed = core.ErrClosed
	// ErrUnavailable is a device, or a variant of the kernels, that this machine does not have.
	ErrUnavailable = fault.ErrUnavailable
	// ErrOutOfMemory is a device with no room left. It stays usable.
	ErrOutOfMemory = fault.ErrOutOfMemory
	// ErrDeviceLost is a fault after which nothing on the device works. Close it.
	ErrDeviceLost = fault.ErrDeviceLost
)

// A DriverError is a call that the CUDA driver refused, to be found with [errors.As]. Its field Call holds the call with
// its arguments, Name the error's name, such as CUDA_ERROR_OUT_OF_MEMORY, and Code its number.
type DriverError = cudriver.Error

func invalid(format string, args ...any) error  { return fault.Invalid(format, args...) }
func mismatch(format string, args ...any) error { return fault.Mismatch(format, args...) }
