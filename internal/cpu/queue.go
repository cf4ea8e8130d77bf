package cpu

import "github.com/pixlane/pixlane/internal/backend"

var implemented = backend.Kernels[*device]{}

// implement says how the CPU runs a kind of kernel.
func implement[K any](run func(*device, *K)) { backend.Implement(implemented, run) }

// A queue runs each kernel at once, so it has nothing to hold or to wait for.
type queue struct{ *device }

func (d *device) Queue() backend.Queue { return queue{d} }

func (q queue) Run(k backend.Kernel) error {
	implemented.Run(q.device, k)
	return nil
}

func (queue) Wait() error { return nil }
