package cudriver

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/dynlib"
)

// An Error is a call that the driver refused.
type Error struct {
	Call string // with its arguments
	Name string // such as CUDA_ERROR_OUT_OF_MEMORY
	Code int    // the CUresult
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s failed with %s (%d): %s", e.Call, e.Name, e.Code, likelyCause(e.Code))
}

// Unwrap returns the kind of the error, if it has one that a caller can act on.
func (e *Error) Unwrap() error {
	switch e.Code {
	case 2:
		return fault.ErrOutOfMemory
	case 4, 214, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 999:
		return fault.ErrDeviceLost
	}
	return nil
}

func likelyCause(code int) string {
	switch code {
	case 1:
		return "an argument is out of range, or names memory that was freed or never pinned"
	case 3, 4:
		return "the driver is not running in this process, as after a fork or during exit"
	case 35, 36:
		return "the driver is too old; update it"
	case 101:
		return "there is no GPU with that number"
	case 201, 400, 709:
		return "the context or stream no longer exists, or belongs to another context; was the device reset, or the stream destroyed?"
	case 701:
		return "the GPU has too few registers or too little shared memory for the kernel"
	case 800, 801:
		return "this GPU, its driver or the system does not allow the call"
	case 2:
		return "the GPU's memory, or the host's pinned memory, is used up; close frames, or other programs that use the GPU"
	case 34:
		return "the library found is the CUDA toolkit's stub, not the driver; remove its stubs folder from the library path"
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
	return "this is not expected; please report it with the output of `pixlane doctor`"
}

var cuGetErrorName = declare("cuGetErrorName", "error &")

func errorName(code int) string {
	var name uintptr
	_, _, _ = purego.SyscallN(cuGetErrorName.address, uintptr(code), uintptr(unsafe.Pointer(&name)))
	return cmp.Or(dynlib.StringAt(name), "an unknown error")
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
