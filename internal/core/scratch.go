package core

import (
	"errors"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// How much idle scratch memory is kept when a new size is asked for.
const (
	idleSurfaces = 32
	idleBytes    = 256 << 20
)

// WithRoom calls work. If the device's memory runs out, it frees the idle scratch surfaces and calls it once more.
func (d *Device) WithRoom(work func() error) error {
	err := work()
	if errors.Is(err, fault.ErrOutOfMemory) && d.trimScratch(0, 0) == nil {
		return work()
	}
	return err
}

// Alloc allocates a surface.
func (d *Device) Alloc(width, height int, format pixel.Format) (s backend.Surface, err error) {
	err = d.WithRoom(func() (err error) {
		s, err = d.Backend.Alloc(width, height, format)
		return err
	})
	return s, err
}

// Scratch returns a surface with any content, for one call's use. It goes back with Recycle.
func (d *Device) Scratch(width, height int, format pixel.Format) (backend.Surface, error) {
	d.mu.Lock()
	for i, s := range slices.Backward(d.idle) {
		if s.Width == width && s.Height == height && s.Format == format {
			d.idle = slices.Delete(d.idle, i, i+1)
			d.mu.Unlock()
			return s, nil
		}
	}
	d.mu.Unlock()
	if err := d.trimScratch(idleSurfaces, idleBytes); err != nil {
		return backend.Surface{}, err
	}
	return d.Alloc(width, height, format)
}

// Recycle takes back a surface from Scratch.
func (d *Device) Recycle(s backend.Surface) {
	s.White = 0
	d.mu.Lock()
	d.idle = append(d.idle, s)
	d.mu.Unlock()
}

// trimScratch keeps the most recently used surfaces that fit the limits, and frees the rest.
func (d *Device) trimScratch(surfaces, bytes int) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	stale := len(d.idle)
	for ; stale > 0; stale-- {
		s := d.idle[stale-1]
		if surfaces, bytes = surfaces-1, bytes-s.Stride*s.Height; surfaces < 0 || bytes < 0 {
			break
		}
	}
	var err error
	for _, s := range d.idle[:stale] {
		err = errors.Join(err, d.Backend.Free(s))
	}
	d.idle = slices.Delete(d.idle, 0, stale)
	return err
}
