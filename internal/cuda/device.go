// Package cuda is the back end for NVIDIA GPUs.
//
// A device owns a private context. Each call borrows a queue, which is a stream with the buffers that its kernels
// need, and waits for it before it returns; calls from several goroutines therefore overlap on the GPU.
package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/cudriver"
)

// Variants returns the names of the kernel variants, slowest first. They go with kernels.Architectures.
func Variants() []string { return []string{"baseline", "dp4a", "tensor"} }

// The variants, as indices.
const (
	baseline = iota
	dp4a
	tensor
)

type device struct {
	info    backend.Info
	context cudriver.Context
	variant int
	// multiprocessors and float64Penalty, how many times slower float64 is than float32, size and choose the kernels.
	multiprocessors, float64Penalty int

	modules modules
	// Transfers have queues of their own, so that they don't each come to hold a matcher's scratch memory.
	computing, moving queues

	pinMu sync.RWMutex
	pins  []*pin
}

// Open opens a GPU. An empty variant is the fastest that it can run.
func Open(ordinal int, variant string) (backend.Device, error) {
	if err := cudriver.Init(); err != nil {
		return nil, err
	}
	d := &device{info: backend.Info{Name: fmt.Sprintf("cuda:%d", ordinal)}}
	if err := d.open(ordinal, variant); err != nil {
		return nil, fmt.Errorf("%w: %s: %w", backend.ErrUnavailable, d.info.Name, err)
	}
	return d, nil
}

func (d *device) open(ordinal int, variant string) error {
	count, err := cudriver.DeviceCount()
	if err != nil {
		return err
	}
	if ordinal >= count {
		return fmt.Errorf("GPUs are numbered from 0, and this machine has %d", count)
	}
	gpu, err := cudriver.DeviceAt(ordinal)
	if err != nil {
		return err
	}
	var major, minor int
	var errs [5]error
	d.info.Model, errs[0] = gpu.Name()
	major, errs[1] = gpu.Attribute(cudriver.CapabilityMajor)
	minor, errs[2] = gpu.Attribute(cudriver.CapabilityMinor)
	d.multiprocessors, errs[3] = gpu.Attribute(cudriver.Multiprocessors)
	d.float64Penalty, errs[4] = gpu.Attribute(cudriver.SingleToDoubleRatio)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}

	d.variant = max(slices.Index(Variants(), variant), baseline)
	for variant == "" && d.variant < tensor && kernels.Architectures[d.variant+1] <= 10*major+minor {
		d.variant++
	}
	d.info.Kernels = Variants()[d.variant]
	d.modules.architecture = kernels.Architectures[d.variant]
	if need := d.modules.architecture; need > 10*major+minor {
		return fmt.Errorf("the %s kernels need compute capability %d.%d, and the %s has %d.%d",
			d.info.Kernels, need/10, need%10, d.info.Model, major, minor)
	}

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if d.context, err = gpu.NewContext(); err != nil {
		return err
	}
	if err := cudriver.PopContext(); err != nil {
		return errors.Join(err, d.context.Destroy())
	}
	return nil
}

func (d *device) Info() backend.Info { return d.info }

// Close takes the streams, modules and queues' buffers with the context.
func (d *device) Close() error { return d.context.Destroy() }

// do calls work with the context current. That is a state of the thread, which the goroutine must not leave meanwhile.
func (d *device) do(work func() error) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.context.Push(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, cudriver.PopContext()) }()
	return work()
}

func (d *device) Lend(use func(context, stream uintptr) error) error {
	return d.run(&d.moving, func(q *queue) error { return use(uintptr(d.context), uintptr(q.stream)) })
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, b int) int { return ceilDiv(a, b) * b }
