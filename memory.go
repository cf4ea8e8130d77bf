package pixlane

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Memory is a frame's pixels, as other code sees them.
type Memory struct {
	// Image has the frame's size, format, stride and white level. Its Pix is set only on the CPU.
	pixel.Image
	// Pointer is the CUdeviceptr of the top-left pixel, Context the CUcontext that is current during the loan, and
	// Stream the CUstream to queue work on. All three are zero on the CPU.
	Pointer, Context, Stream uintptr
}

// Borrow lends the frame's memory to use, which may read and write it until it returns.
// Borrow then waits for the work queued on the stream.
func (f *Frame) Borrow(use func(Memory) error) error {
	s, err := f.enter()
	if err != nil {
		return err
	}
	defer f.leave()
	return f.device().Backend.Lend(func(context, stream uintptr) error {
		return use(memoryOf(s, context, stream))
	})
}

func memoryOf(s backend.Surface, context, stream uintptr) Memory {
	return Memory{s.Image, uintptr(s.Addr), context, stream}
}

// Wrap returns memory that the caller owns as a frame, without a copy. It must outlive the frame.
//
// On the CPU that is m.Image. On a GPU it is at m.Pointer, with a nil Pix, and usually needs [Options.SharedContext].
// The driver is asked first what the pointer is, so a host address, another GPU's memory or too short an allocation is
// refused, and so is later use of freed memory. Each call on the frame first waits for m.Stream, which must outlive it
// too; zero is CUDA's default stream. m.Context is ignored.
func (d *Device) Wrap(m Memory) (*Frame, error) {
	f, err := d.core.Wrap(backend.Surface{Image: m.Image, Addr: uint64(m.Pointer)}, m.Stream)
	if err != nil {
		return nil, err
	}
	return (*Frame)(f), nil
}
