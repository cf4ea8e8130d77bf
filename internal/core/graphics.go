package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/half"
	"github.com/pixlane/pixlane/pixel"
)

// A Route is a way from a texture to a frame. Each is slower than the one before, and works in more cases.
type Route int

// The routes.
const (
	Mapped   Route = iota // CUDA reads the texture itself
	Copied                // the graphics API copies it on the GPU, to a texture that CUDA reads
	ReadBack              // it goes through host memory
)

func (r Route) String() string { return [...]string{"mapped", "copied", "read back"}[r] }

// A TextureSource is a graphics API's part in each route.
type TextureSource interface {
	// Texture returns the texture itself, and why it must not be registered, if so.
	Texture() (t backend.Texture, obstacle error)
	// Copy copies the texture on the GPU to one that can be registered, which is the same until the reader is reset.
	Copy() (backend.Texture, error)
	// ReadBack lends use all the rows of the texture, in the order and the format in which they are stored.
	ReadBack(use func(pixel.Image) error) error
	// Reachable reports whether the calling thread may use the graphics API. It may be called from any.
	Reachable() bool
}

// A TextureReader reads a texture by the best route that works, and remembers which that is.
// The zero value is ready for use, by one goroutine at a time.
type TextureReader struct {
	device *Device // nil until a route is chosen
	route  Route
	reason error

	registration backend.Registration
	life         *Life // of the registration
	widened      []float32
}

// Route returns the route of the last Read, and why it was not a better one.
func (r *TextureReader) Route() (Route, error) { return r.route, r.reason }

// Registered reports whether Reset has a registration to drop.
func (r *TextureReader) Registered() bool { return r.life != nil }

// Reset drops the registration and the choice of route. It is due before the texture, or its copy, is another one.
func (r *TextureReader) Reset() error {
	err := r.unregister()
	*r = TextureReader{}
	return err
}

// Read fills dst, which has the texels' size, and their format or that format without alpha.
func (r *TextureReader) Read(dst *Frame, src TextureSource, t backend.Texels) error {
	if err := dst.Enter(); err != nil {
		return err
	}
	defer dst.life.Leave()
	s := dst.Surface()
	if s.Bounds().Size() != t.Size || s.Format != t.Format && s.Format != withoutAlpha(t.Format) {
		return fmt.Errorf("%w: the texture gives %dx%d %v, but the frame is %v", fault.ErrMismatch, t.Size.X, t.Size.Y, t.Format, s.Image)
	}
	t.Format = s.Format
	dst.SetWhite(0)
	if r.device != dst.device {
		if err := r.Reset(); err != nil {
			return err
		}
		r.choose(dst.device, src)
	}
	for r.route != ReadBack {
		err := r.readOnGPU(s, src, t)
		if err == nil || errors.Is(err, ErrClosed) || errors.Is(err, fault.ErrOutOfMemory) {
			return err
		}
		// The driver refuses textures with errors of every kind. If it is the GPU that has failed, so will the upload.
		r.route, r.reason = r.route+1, errors.Join(err, r.unregister())
	}
	return src.ReadBack(func(stored pixel.Image) error { return r.upload(s, stored, t) })
}

func withoutAlpha(f pixel.Format) pixel.Format {
	switch f.Layout() {
	case pixel.RGBA:
		return pixel.RGBX.With(f.Type())
	case pixel.BGRA:
		return pixel.BGRX.With(f.Type())
	}
	return f
}

var errNoImporter = errors.New("the frames are on the CPU")

func (r *TextureReader) choose(d *Device, src TextureSource) {
	r.device, r.route, r.reason = d, ReadBack, errNoImporter
	if gpu, ok := d.Backend.(backend.Importer); ok {
		texture, _ := src.Texture()
		if r.reason = gpu.SameGPU(texture); r.reason == nil {
			r.route = Mapped
		}
	}
}

func (r *TextureReader) readOnGPU(dst backend.Surface, src TextureSource, t backend.Texels) error {
	texture, err := src.Texture()
	if r.route == Copied {
		texture, err = src.Copy()
	}
	if err == nil && r.life == nil {
		err = r.register(texture, src)
	}
	if err != nil {
		return err
	}
	if err := r.life.Enter(); err != nil {
		return err
	}
	defer r.life.Leave()
	return r.device.WithRoom(func() error { return r.registration.Read(dst, t) })
}

func (r *TextureReader) register(texture backend.Texture, src TextureSource) (err error) {
	r.life, err = r.device.Adopt("the texture", func() (func() error, error) {
		registration, err := r.device.Backend.(backend.Importer).Register(texture)
		r.registration = registration
		return func() error {
			// The device may be closed from any thread. What cannot be undone there ends with its CUDA context.
			if !src.Reachable() {
				return nil
			}
			return registration.Close()
		}, err
	})
	return err
}

func (r *TextureReader) unregister() error {
	life := r.life
	r.life, r.registration = nil, nil
	return life.Close()
}

func (r *TextureReader) upload(dst backend.Surface, host pixel.Image, t backend.Texels) error {
	host.Format = t.Stored()
	if t.Half {
		row := host.Width * t.Format.Layout().Samples()
		r.widened = slices.Grow(r.widened[:0], row*host.Height)[:row*host.Height]
		for y := range host.Height {
			out := r.widened[y*row:]
			for i, bits := range pixel.Samples[uint16](host.Row(y)) {
				out[i] = half.Float32(bits)
			}
		}
		host = pixel.Wrap(r.widened, host.Width, host.Height, t.Format.Layout())
	}
	if t.BottomUp {
		host.Stride = -host.Stride
	}
	return r.device.Upload(dst, host)
}
