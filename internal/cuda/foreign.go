package cuda

import (
	"fmt"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// IsDeviceAddress reports whether an address is in a GPU's memory, where the host cannot read it.
// It is false as long as no GPU has been looked for.
func IsDeviceAddress(address uintptr) bool {
	if !cudriver.Started() {
		return false
	}
	found, err := cudriver.Lookup(cudriver.Address(address))
	return err == nil && found.Type == cudriver.DeviceMemory && found.Managed == 0
}

// untouchable reports whether host pixels are in managed memory that any goroutine's kernel may close to the host.
// The copy engines can always take them.
func (d *device) untouchable(host pixel.Image) bool {
	if !d.gpu.exclusive {
		return false
	}
	found, err := cudriver.Lookup(cudriver.Address(uintptr(unsafe.Pointer(&host.Pix[0]))))
	return err == nil && found.Managed != 0
}

func (d *device) Vouch(s backend.Surface, stream uintptr) (ready func() error, err error) {
	address := cudriver.Address(s.Addr)
	var first cudriver.Allocation
	if err := d.context.do(func() (err error) {
		if first, err = cudriver.Lookup(address); err != nil {
			return err
		}
		return d.checkForeign(s, first)
	}); err != nil {
		return nil, err
	}
	return func() error {
		return d.context.do(func() error {
			if now, err := cudriver.Lookup(address); err != nil {
				return err
			} else if now.ID != first.ID {
				return fmt.Errorf("%w: the device memory at %#x was freed by its owner; keep it until the frame that wraps it is closed",
					pixel.ErrInvalid, address)
			}
			return cudriver.Stream(stream).Wait()
		})
	}, nil
}

// checkForeign refuses whatever would make a kernel fault, since that ends all use of the GPU by the process.
func (d *device) checkForeign(s backend.Surface, a cudriver.Allocation) error {
	// Sizes are in float64, because a wild stride can overflow an integer.
	offset, rows := float64(int64(s.Addr)-int64(a.Start)), float64(s.Height-1)*float64(s.Stride)
	start, end := offset+min(rows, 0), offset+max(rows, 0)+float64(s.Width*s.Format.Size())
	sample := s.Format.Type().Size()
	switch {
	case a.Type != cudriver.DeviceMemory:
		return fmt.Errorf("%w: %#x is a host address, or freed memory, but was given as device memory; upload host pixels instead of wrapping them",
			pixel.ErrInvalid, s.Addr)
	case int(a.Ordinal) != d.gpu.ordinal && a.Managed == 0:
		return fmt.Errorf("%w: the memory at %#x is on cuda:%d, but the device is %s; open that GPU instead",
			fault.ErrMismatch, s.Addr, a.Ordinal, d.gpu.Name)
	case a.Context != d.context.handle && !d.context.shared:
		return fmt.Errorf("%w: the memory at %#x is not in this device's private context; open the device with the shared context to wrap it",
			fault.ErrMismatch, s.Addr)
	case a.Context != d.context.handle && a.Context != 0:
		return fmt.Errorf("%w: the memory at %#x is in a private context, not in the shared one", fault.ErrMismatch, s.Addr)
	case start < 0 || end > float64(a.Size):
		return fmt.Errorf("%w: %v with stride %d at %#x spans the bytes %.0f to %.0f of an allocation of only %d",
			pixel.ErrInvalid, s.Image, s.Stride, s.Addr, start, end, a.Size)
	case int(s.Addr)%sample != 0 || s.Stride%sample != 0:
		return fmt.Errorf("%w: the address %#x and the stride %d must be multiples of the %d bytes in a sample of %v",
			pixel.ErrInvalid, s.Addr, s.Stride, sample, s.Format)
	}
	return nil
}
