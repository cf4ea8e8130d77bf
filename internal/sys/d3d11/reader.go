package d3d11

import (
	"fmt"
	"image"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A Reader copies one texture to frames. One goroutine uses it at a time.
//
// Read and Close use the immediate context of the texture's device, under that device's lock if it is
// multithread-protected.
type Reader struct {
	reader core.TextureReader
	source *source // nil once closed
}

// NewReader returns a reader for an ID3D11Texture2D, given by any of its interfaces. It holds a reference until Close.
func NewReader(o *Object) (*Reader, error) {
	texture, err := o.Query(Texture2D)
	if err != nil {
		return nil, fmt.Errorf("%w: %p is not an ID3D11Texture2D (for a view, pass its GetResource): %w", pixel.ErrInvalid, o, err)
	}
	s, err := newSource(texture)
	if err != nil {
		texture.Release()
		return nil, err
	}
	return &Reader{source: s}, nil
}

// Read fills the frame that allocate returns for the texture's size and format. The frame may have that format without
// alpha: a desktop is bgrx8, though its texture says BGRA. If the texture has a keyed mutex, the caller holds it.
func (r *Reader) Read(allocate func(image.Point, pixel.Format) (*core.Frame, error)) error {
	s := r.source
	dst, err := allocate(s.texels.Size, s.texels.Format)
	if err != nil {
		return err
	}
	defer s.lock()()
	// A removed device ignores copies, which would leave the last picture standing.
	if err := getDeviceRemovedReason.Call(s.device); err != nil {
		return err
	}
	return r.reader.Read(dst, s, s.texels)
}

// Route returns the route of the last Read, and why it was not a better one.
func (r *Reader) Route() (core.Route, error) { return r.reader.Route() }

// Close lets go of the texture and its device. Closing again does nothing.
func (r *Reader) Close() error {
	s := r.source
	if s == nil {
		return nil
	}
	r.source = nil
	defer s.release()
	defer s.lock()()
	return r.reader.Reset()
}
