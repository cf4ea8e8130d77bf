package cuda

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// A pin is the caller's memory while it is registered with the driver.
type pin struct {
	host    []byte
	address cudriver.Address
	pinner  runtime.Pinner
}

// livePins keeps a pin that is never closed from the garbage collector, which would end the program on finding it.
var livePins sync.Map

func (d *device) Pin(mem []byte) (func() error, error) {
	p := &pin{host: mem}
	p.pinner.Pin(&mem[0])
	err := d.context.do(func() (err error) {
		if err = cudriver.Register(mem); err != nil {
			return err
		}
		if p.address, err = cudriver.AddressOf(mem); err != nil {
			return errors.Join(err, cudriver.Unregister(mem))
		}
		return nil
	})
	if err != nil {
		p.pinner.Unpin()
		if errors.Is(err, fault.ErrDeviceLost) {
			return nil, err
		}
		// The Jetson Nano registers no memory, and no GPU all kinds of it. Such memory is staged.
		return func() error { return nil }, nil
	}
	livePins.Store(p, nil)
	d.pinMu.Lock()
	d.pins = append(d.pins, p)
	d.pinMu.Unlock()
	return func() error {
		d.pinMu.Lock()
		d.pins = slices.DeleteFunc(d.pins, func(other *pin) bool { return other == p })
		d.pinMu.Unlock()
		defer livePins.Delete(p)
		defer p.pinner.Unpin()
		return d.context.free(func() error { return errors.Join(cudriver.WaitForContext(), cudriver.Unregister(mem)) })
	}, nil
}

// pinned returns the device address of an image's top-left pixel, if all its rows lie in one pin.
func (d *device) pinned(img pixel.Image) (cudriver.Address, bool) {
	addressOf := func(b []byte) int { return int(uintptr(unsafe.Pointer(&b[0]))) }
	top, bottom := addressOf(img.Row(0)), addressOf(img.Row(img.Height-1))
	start, end := min(top, bottom), max(top, bottom)+len(img.Row(0))
	d.pinMu.RLock()
	defer d.pinMu.RUnlock()
	for _, p := range d.pins {
		if base := addressOf(p.host); start >= base && end <= base+len(p.host) {
			return p.address + cudriver.Address(top-base), true
		}
	}
	return 0, false
}

// mapped returns pinned pixels as the kernels see them. It passes over rows that are not whole vectors, which they
// would move across the bus a sample at a time.
func (d *device) mapped(host pixel.Image) (backend.Surface, bool) {
	address, ok := d.pinned(host)
	if !ok || address%16 != 0 || host.Stride%16 != 0 || len(host.Row(0))%4 != 0 {
		return backend.Surface{}, false
	}
	host.Pix = nil
	return backend.Surface{Image: host, Addr: uint64(address)}, true
}
