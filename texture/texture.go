// Package texture reads a host program's own OpenGL and Direct3D 11 textures as frames.
//
// If the texture is on the device's GPU, no pixel passes through the host. Otherwise, and on the CPU, the same calls
// give the same frames by reading the texture back; [Texture.Route] says which it was, and why.
package texture

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A Texture is a host program's texture, opened for reading. The host goes on drawing to it.
type Texture struct {
	device *pixlane.Device
	reader reader

	mu     sync.Mutex
	closed bool
	frame  *pixlane.Frame
	route  Route
	reason string
}

// A reader is a graphics API's side of a Texture.
type reader interface {
	// Read fills the frame that allocate returns for the texture's present size and format.
	Read(allocate func(image.Point, pixel.Format) (*core.Frame, error)) error
	Route() (core.Route, error)
	Close() error
}

var (
	errNoDevice = fmt.Errorf("%w: the device is nil", pixlane.ErrInvalid)
	errClosed   = fmt.Errorf("the texture was %w", pixlane.ErrClosed)
)

// Frame returns what has been drawn to the texture so far, top-down, in the size and format that it has now.
//
// The frame is a copy, which the caller may change. It needs no Close, and is valid until the next call of Frame or
// Close; [pixlane.Copy] keeps it for longer.
func (t *Texture) Frame() (*pixlane.Frame, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || t.reader == nil {
		return nil, errClosed
	}
	if err := t.reader.Read(t.allocate); err != nil {
		return nil, err
	}
	route, reason := t.reader.Route()
	t.route, t.reason = Mapped+Route(route-core.Mapped), ""
	if reason != nil {
		t.reason = reason.Error()
	}
	// The caller can close a region without harm.
	return t.frame.Region(t.frame.Bounds())
}

func (t *Texture) allocate(size image.Point, format pixel.Format) (_ *core.Frame, err error) {
	if t.frame == nil || t.frame.Bounds().Size() != size || t.frame.Format() != format {
		if err = t.freeFrame(); err == nil {
			t.frame, err = t.device.NewFrame(size.X, size.Y, format)
		}
	}
	return (*core.Frame)(t.frame), err
}

func (t *Texture) freeFrame() (err error) {
	if t.frame != nil {
		err, t.frame = t.frame.Close(), nil
	}
	return err
}

// Route returns the way that the last frame came and, unless that is [Mapped], why it did not come a faster way.
// The route is zero before the first frame.
func (t *Texture) Route() (route Route, reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.route, t.reason
}

// Close frees the frame and lets go of the texture, which remains the host's. It is needed also after the device has
// been closed. If it has OpenGL objects to free and their context is not current, it fails, and can be called again.
func (t *Texture) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reader == nil {
		return nil
	}
	t.closed = true
	return errors.Join(t.reader.Close(), t.freeFrame())
}

// A Route is a way from a texture to its frame.
type Route int

// The routes, fastest first. All give the same pixels.
const (
	// Mapped is CUDA reading the texture itself.
	Mapped Route = iota + 1
	// Copied is a copy on the GPU, to a texture that CUDA can read.
	Copied
	// ReadBack is through host memory.
	ReadBack
)

// String returns "mapped", "copied" or "read back".
func (r Route) String() string {
	if r < Mapped || r > ReadBack {
		return fmt.Sprintf("Route(%d)", int(r))
	}
	return (core.Mapped + core.Route(r-Mapped)).String()
}
