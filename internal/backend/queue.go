package backend

import (
	"cmp"
	"context"
	"reflect"

	"github.com/pixlane/pixlane/pixel"
)

// A Kernel points to the parameters of some work, such as a [Copy]. Its type says which work that is.
type Kernel any

// A Queue carries out work in order, at any time between Run and the end of Wait. One goroutine uses it at a time.
type Queue interface {
	// Run records a kernel. Its memory must stay, and its results may not be read, until Wait has returned nil.
	// A kernel that fails may have been recorded in part. The queue takes more all the same.
	Run(Kernel) error
	// Lend is Memory.Lend with the queue's own stream, and without the wait.
	Lend(use func(context, stream uintptr) error) error
	// Wait returns when all the work is done, and ends the use of the queue. It is due even after an error.
	Wait() error
}

// Do carries out one kernel, and waits for it.
func Do(d Device, k Kernel) error {
	q := d.Queue(context.Background())
	return cmp.Or(q.Run(k), q.Wait())
}

// Kernels holds a back end's way to run each kind of kernel, on a Q of its own.
type Kernels[Q any] map[reflect.Type]func(Q, Kernel)

// Implement adds the way to run the kernels that point to a K.
func Implement[Q, K any](all Kernels[Q], run func(Q, *K)) {
	all[reflect.TypeFor[*K]()] = func(q Q, k Kernel) { run(q, k.(*K)) }
}

// Run runs a kernel, which every back end must have.
func (all Kernels[Q]) Run(q Q, k Kernel) { all[reflect.TypeOf(k)](q, k) }

// Copy copies a surface to one of the same size and format.
type Copy struct{ Dst, Src Surface }

// Upload is Memory.Upload in its place in a queue.
type Upload struct {
	Dst Surface
	Src pixel.Image
}

// Download is Memory.Download in its place in a queue.
type Download struct {
	Dst pixel.Image
	Src Surface
}
