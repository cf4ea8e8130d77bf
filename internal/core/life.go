// Package core is what a Device and a Frame are inside: who owns which memory, and for how long.
package core

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrClosed is wrapped by errors about the use of something after its Close.
var ErrClosed = errors.New("used after Close")

// A Life counts the calls that are using an object, so that it can be closed at any moment: later calls fail, and
// whichever call leaves last frees it.
type Life struct {
	kind  string
	state atomic.Int64 // 2 × users, plus 1 once closed
	free  func() error
	// owner is the object that a view shows a part of.
	owner *Life
}

// View returns the life of something that owns no memory, and ends with l at the latest.
func (l *Life) View(kind string) *Life { return &Life{kind: kind, owner: l} }

// Enter begins a use, which Leave ends.
func (l *Life) Enter() error {
	if l == nil {
		return fmt.Errorf("an object that no device made was %w", ErrClosed)
	}
	for {
		state := l.state.Load()
		if state&1 != 0 {
			return fmt.Errorf("%s was %w", l.kind, ErrClosed)
		}
		if l.state.CompareAndSwap(state, state+2) {
			break
		}
	}
	if l.owner != nil {
		if err := l.owner.Enter(); err != nil {
			l.state.Add(-2)
			return err
		}
	}
	return nil
}

// Leave ends a use.
func (l *Life) Leave() {
	// The Close that left this to us has returned, so nobody is there to take an error.
	_ = l.drop()
	if l.owner != nil {
		l.owner.Leave()
	}
}

// Close frees the object now or, if it is in use, as soon as it no longer is. Closing again does nothing.
func (l *Life) Close() error {
	if l == nil || l.state.Or(1) != 0 || l.free == nil {
		return nil
	}
	return l.free()
}

func (l *Life) drop() error {
	if l.state.Add(-2) != 1 || l.free == nil {
		return nil
	}
	return l.free()
}
