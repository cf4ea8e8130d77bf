package core

import (
	"image"
	"math"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A Frame is a surface, or a region of one, with its life. Its fields never change.
type Frame struct {
	device  *Device
	life    *Life
	surface backend.Surface
	bounds  image.Rectangle
	// white is shared by all regions of one surface, and so also tells whether two frames are such regions.
	white *atomic.Uint64
}

// NewFrame allocates a frame of zeros.
func (d *Device) NewFrame(width, height int, format pixel.Format) (*Frame, error) {
	var s backend.Surface
	life, err := d.Adopt("the frame", func() (_ func() error, err error) {
		s, err = d.Alloc(width, height, format)
		return func() error { return d.Backend.Free(s) }, err
	})
	if err != nil {
		return nil, err
	}
	return d.frameOf(s, life), nil
}

// HostFrame returns host pixels as a frame, without a copy, if the device's memory is the host's.
func (d *Device) HostFrame(host pixel.Image) (*Frame, bool) {
	s, ok := d.Backend.Map(host)
	if !ok || s.Pix == nil || host.Format.Type() == pixel.Int16 {
		return nil, false
	}
	return d.frameOf(s, d.Life.View("the frame")), true
}

func (d *Device) frameOf(s backend.Surface, life *Life) *Frame {
	f := &Frame{device: d, life: life, surface: s, bounds: s.Bounds(), white: new(atomic.Uint64)}
	f.SetWhite(s.White)
	return f
}

// View returns the part of f inside r, which must be within its bounds and not empty. kind names it in errors.
func (f *Frame) View(r image.Rectangle, kind string) *Frame {
	return &Frame{device: f.device, life: f.life.View(kind), surface: f.surface.Region(r.Sub(f.bounds.Min)), bounds: r, white: f.white}
}

// Device returns the device that holds the frame.
func (f *Frame) Device() *Device { return f.device }

// Life returns the frame's life.
func (f *Frame) Life() *Life { return f.life }

// Bounds returns the frame's place in the whole surface.
func (f *Frame) Bounds() image.Rectangle { return f.bounds }

// Surface returns the frame's pixels and white level. The pixels may be used between Enter and Leave.
func (f *Frame) Surface() backend.Surface {
	s := f.surface
	if f.white != nil {
		s.White = math.Float64frombits(f.white.Load())
	}
	return s
}

// SetWhite sets the white level of the whole surface.
func (f *Frame) SetWhite(white float64) { f.white.Store(math.Float64bits(white)) }

// Overlaps reports whether f and g share pixels without being the same pixels.
func (f *Frame) Overlaps(g *Frame) bool {
	return f.white == g.white && f.bounds != g.bounds && f.bounds.Overlaps(g.bounds)
}

// Shares reports whether f and g have a pixel in common.
func (f *Frame) Shares(g *Frame) bool { return f.white == g.white && f.bounds.Overlaps(g.bounds) }
