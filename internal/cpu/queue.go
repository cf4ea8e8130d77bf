package cpu

import (
	"context"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
)

var implemented = backend.Kernels[*device]{}

// implement says how the CPU runs a kind of kernel.
func implement[K any](run func(*device, *K)) { backend.Implement(implemented, run) }

// A queue runs each kernel at once, so it has nothing to hold or to wait for.
type queue struct {
	*device
	ctx context.Context
}

func (d *device) Queue(ctx context.Context) backend.Queue {
	own := *d
	own.crew = d.crew.Until(ctx.Done())
	return queue{&own, ctx}
}

func (q queue) Run(k backend.Kernel) error {
	if !crew.Try(func() { implemented.Run(q.device, k) }) {
		return context.Cause(q.ctx)
	}
	return nil
}

func (queue) Wait() error { return nil }
