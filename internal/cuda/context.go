package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

var errReset = fmt.Errorf("%w: the host program called cudaDeviceReset, which destroyed the shared context and all memory in it; "+
	"close this device and open it again, or use a private context, which a reset cannot touch", fault.ErrDeviceLost)

// A context is private, or the primary one that the CUDA runtime also uses.
type context struct {
	gpu    cudriver.Device
	handle cudriver.Context
	shared bool
	// A reset of the shared context leaves its handle the same, and hands out the same addresses again.
	// It shows only in that this allocation no longer has this ID.
	sentinel   cudriver.Address
	sentinelID uint64
}

func openContext(gpu cudriver.Device, shared bool) (c context, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c = context{gpu: gpu, shared: shared}
	if !shared {
		if c.handle, err = gpu.NewContext(); err != nil {
			return c, err
		}
		return c, cudriver.PopContext()
	}
	if c.handle, err = gpu.RetainPrimary(); err != nil {
		return c, err
	}
	err = c.do(func() (err error) {
		if c.sentinel, err = cudriver.Alloc(1); err != nil {
			return err
		}
		found, err := cudriver.Lookup(c.sentinel)
		c.sentinelID = found.ID
		return err
	})
	if err != nil {
		return c, errors.Join(err, c.close())
	}
	return c, nil
}

// do calls work with the context current. That is a state of the thread, which the goroutine must not leave meanwhile.
func (c *context) do(work func() error) (err error) {
	if c.sentinelID != 0 {
		if found, err := cudriver.Lookup(c.sentinel); err != nil {
			return err
		} else if found.ID != c.sentinelID {
			return errReset
		}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := c.handle.Push(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, cudriver.PopContext()) }()
	return work()
}

// free is do for work that frees things. After a reset they are gone, and their handles may be someone else's.
func (c *context) free(work func() error) error {
	if err := c.do(work); !errors.Is(err, errReset) {
		return err
	}
	return nil
}

func (c *context) close() (err error) {
	if !c.shared {
		return c.handle.Destroy()
	}
	if c.sentinel != 0 {
		err = c.free(func() error { return cudriver.Free(c.sentinel) })
	}
	return errors.Join(err, c.gpu.ReleasePrimary())
}
