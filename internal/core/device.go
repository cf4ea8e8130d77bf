package core

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
)

// A Device is a back end and everything that has been made on it.
type Device struct {
	Backend backend.Device
	Info    backend.Info
	Life    *Life
	// Fallback says why a GPU was not taken, if one was tried.
	Fallback error
	// LacksNVENC is set once the driver has said so, which takes it far longer than another encoder takes to start.
	LacksNVENC atomic.Bool

	mu      sync.Mutex
	objects map[*Life]struct{} // nil once closed
	idle    []backend.Surface  // scratch surfaces, least recently used first

	constants constants

	// hostUse is held for reading while the device touches host memory, and for writing while pins change.
	hostUse sync.RWMutex
	pins    []span
}

// NewDevice takes over a back end.
func NewDevice(b backend.Device) *Device {
	d := &Device{Backend: b, Info: b.Info(), objects: map[*Life]struct{}{}}
	d.Life = &Life{kind: "the device", free: func() error { return errors.Join(d.trimScratch(0, 0), b.Close()) }}
	return d
}

// Adopt makes an object that the device closes when it is closed itself. create returns what frees the object.
func (d *Device) Adopt(kind string, create func() (free func() error, err error)) (*Life, error) {
	// The object uses the device until it is freed.
	if err := d.Life.Enter(); err != nil {
		return nil, err
	}
	free, err := create()
	if err != nil {
		d.Life.Leave()
		return nil, err
	}
	l := &Life{kind: kind + " (or its device)"}
	l.free = func() error {
		d.mu.Lock()
		delete(d.objects, l)
		d.mu.Unlock()
		return errors.Join(free(), d.Life.drop())
	}
	d.mu.Lock()
	open := d.objects != nil
	if open {
		d.objects[l] = struct{}{}
	}
	d.mu.Unlock()
	if !open {
		return nil, errors.Join(l.Close(), d.Life.Enter())
	}
	return l, nil
}

// Close closes the device and its objects.
func (d *Device) Close() error {
	err := d.Life.Close()
	d.mu.Lock()
	objects := slices.Collect(maps.Keys(d.objects))
	d.objects = nil
	d.mu.Unlock()
	for _, l := range objects {
		err = errors.Join(err, l.Close())
	}
	return err
}
