// Package relay carries a helper goroutine's panic to the goroutine that it works for, which may be able to recover.
package relay

import (
	"context"
	"runtime/debug"
	"sync/atomic"
)

// A Panic keeps the first one that it catches.
type Panic struct{ cause atomic.Pointer[any] }

// Catch calls work, and keeps its panic, which may be a fault in memory that a host program has taken away.
func (p *Panic) Catch(work func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			p.cause.CompareAndSwap(nil, new(cause))
		}
	}()
	work()
}

// Resume panics with what was caught, if anything.
func (p *Panic) Resume() {
	if cause := p.cause.Load(); cause != nil {
		panic(*cause)
	}
}

// Await calls work that cannot be cut short, and reports whether it ended before stop was closed. If not, it goes on alone.
func Await(stop <-chan struct{}, work func()) (finished bool) {
	if stop == nil {
		work()
		return true
	}
	var failure Panic
	done := make(chan struct{})
	go func() {
		defer close(done)
		failure.Catch(work)
	}()
	select {
	case <-done:
		failure.Resume()
		return true
	case <-stop:
		return false
	}
}

// Call is [Await] for a call with a result. If ctx ends first, it returns the cause of that.
func Call[T any](ctx context.Context, call func() (T, error)) (none T, _ error) {
	var result T
	var err error
	if !Await(ctx.Done(), func() { result, err = call() }) {
		return none, context.Cause(ctx)
	}
	return result, err
}
