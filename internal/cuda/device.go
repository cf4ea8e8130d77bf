// Package cuda is the back end for NVIDIA GPUs.
//
// A queue is a stream with the buffers that its kernels need. Each user borrows one until it has waited for its work,
// so the work of several goroutines overlaps on the GPU.
package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/fault"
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
	gpu     GPU
	context context
	variant int

	modules modules
	// Transfers have queues of their own, so that they don't each come to hold a matcher's scratch memory.
	computing, moving queues

	pinMu sync.RWMutex
	pins  []*pin
}

// Open opens a GPU, in a private context or the shared one. An empty variant is the fastest that it can run.
func Open(ordinal int, variant string, shared bool) (backend.Device, error) {
	gpus, err := GPUs()
	if err != nil {
		return nil, err
	}
	if ordinal >= len(gpus) {
		return nil, fmt.Errorf("%w: cuda:%d: GPUs are numbered from 0, and this machine has %d", fault.ErrUnavailable, ordinal, len(gpus))
	}
	gpu := gpus[ordinal]
	d := &device{gpu: gpu, variant: max(slices.Index(Variants(), cmp.Or(variant, gpu.Kernels)), baseline)}
	d.modules.architecture = kernels.Architectures[d.variant]
	if need := d.modules.architecture; need > gpu.Capability {
		return nil, fmt.Errorf("%w: %s: the %s kernels need compute capability %d.%d, and the %s has %d.%d", fault.ErrUnavailable,
			gpu.Name, Variants()[d.variant], need/10, need%10, gpu.Model, gpu.Capability/10, gpu.Capability%10)
	}
	if d.context, err = openContext(gpu.handle, shared); err != nil {
		return nil, fmt.Errorf("%w: %s: %w", fault.ErrUnavailable, gpu.Name, err)
	}
	return d, nil
}

func (d *device) Info() backend.Info {
	return backend.Info{Name: d.gpu.Name, Model: d.gpu.Model, Kernels: Variants()[d.variant]}
}

func (d *device) Close() error {
	err := d.context.free(func() error { return errors.Join(d.computing.close(), d.moving.close(), d.modules.close()) })
	return errors.Join(err, d.context.close())
}

func (d *device) Lend(use func(context, stream uintptr) error) error {
	return d.context.do(func() (err error) {
		q, err := d.moving.take(d)
		if err != nil {
			return err
		}
		defer func() {
			// The borrower may have reset the context, and so destroyed the stream. do looks for that first.
			err = cmp.Or(err, d.context.do(q.stream.Wait))
			d.moving.put(q)
		}()
		return use(uintptr(d.context.handle), uintptr(q.stream))
	})
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, b int) int { return ceilDiv(a, b) * b }
