package main

import "context"

// interruptibly makes a call that cannot be cancelled, and leaves it to the end of the process if ctx ends first.
func interruptibly[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
