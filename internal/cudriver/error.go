package cudriver

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
)

// A Code is a CUresult.
type Code uint32

// An Error is a call that the driver refused.
type Error struct {
	Call string // with its arguments
	Code Code
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s failed with %s (%d)", e.Call, e.Code.name(), e.Code)
	if cause := e.Code.cause(); cause != "" {
		text += ": " + cause
	}
	return text
}

// Unwrap returns the kind of the error, if it has one that a caller can act on.
func (e *Error) Unwrap() error {
	switch e.Code {
	case 2:
		return backend.ErrOutOfMemory
	case 4, 214, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 999:
		return backend.ErrDeviceLost
	}
	return nil
}

func (c Code) cause() string {
	switch c {
	case 2:
		return "the GPU's memory, or the host's pinned memory, is used up; close frames, or other programs that use the GPU"
	case 34:
		return "the library found is the CUDA toolkit's stub, not the driver; take its stubs folder off the library path"
	case 46:
		return "the GPU is taken by another process in exclusive mode"
	case 100:
		return "there is no NVIDIA GPU, or CUDA_VISIBLE_DEVICES hides it"
	case 214:
		return "the GPU's memory has a hardware fault"
	case 218, 221, 222:
		return "the driver could not compile the kernels; update or reinstall it"
	case 700, 714, 715, 716, 717, 718, 719:
		return "a kernel faulted, perhaps one run on a borrowed frame; restart the process"
	case 702:
		return "the display's watchdog stopped a kernel; restart the process"
	case 803, 804:
		return "the driver's library and its kernel module do not match; reboot after updating it"
	case 999:
		return "the GPU has stopped answering, as some do after the computer sleeps; reload the driver or reboot"
	}
	return ""
}

var cuGetErrorName = declare("cuGetErrorName", "error &")

func (c Code) name() string {
	var name *[64]byte
	if cuGetErrorName.call(uintptr(c), uintptr(unsafe.Pointer(&name))) != nil {
		return "an unknown error"
	}
	n := 0
	for n < len(name) && name[n] != 0 {
		n++
	}
	return string(name[:n])
}

func (f *function) describe(args []uintptr) string {
	var shown []string
	for i, parameter := range strings.Fields(f.signature) {
		if name, address := strings.CutPrefix(parameter, "*"); address {
			shown = append(shown, fmt.Sprintf("%s=%#x", name, args[i]))
		} else if parameter != "&" {
			shown = append(shown, fmt.Sprintf("%s=%d", parameter, args[i]))
		}
	}
	return fmt.Sprintf("%s(%s)", strings.TrimSuffix(f.symbol, "_v2"), strings.Join(shown, ", "))
}

// within adds to a failed call what its plain arguments do not show.
func within(err error, format string, args ...any) error {
	if e, ok := err.(*Error); ok { //nolint:errorlint // call returns it bare
		e.Call += " " + fmt.Sprintf(format, args...)
	}
	return err
}
