package texture

import (
	"fmt"
	"image"
	"runtime"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/d3d11"
	"github.com/pixlane/pixlane/pixel"
)

// Direct3D11 opens the first level and slice of an ID3D11Texture2D, given as a pointer to any of its interfaces, and
// holds a reference to it until [Texture.Close].
//
// [Texture.Frame] and Close use the immediate context of the texture's device, and change none of its state. No other
// thread may use that context meanwhile, unless it is multithread-protected. If the texture has a keyed mutex, hold it
// during Frame.
func Direct3D11(device *pixlane.Device, texture unsafe.Pointer) (*Texture, error) {
	switch {
	case runtime.GOOS != "windows":
		return nil, fmt.Errorf("%w: Direct3D 11 needs Windows", pixlane.ErrUnavailable)
	case device == nil:
		return nil, errNoDevice
	case texture == nil:
		return nil, fmt.Errorf("%w: the Direct3D 11 texture is nil", pixlane.ErrInvalid)
	}
	own, err := (*d3d11.Object)(texture).Query(d3d11.Texture2D)
	if err != nil {
		return nil, fmt.Errorf("%w: %p is not an ID3D11Texture2D (for a view, pass its GetResource): %w", pixlane.ErrInvalid, texture, err)
	}
	if _, _, err := d3d11.Describe(own); err != nil {
		own.Release()
		return nil, err
	}
	return &Texture{device: device, reader: &direct3D{texture: own}}, nil
}

// direct3D is the reader of one texture.
type direct3D struct {
	d3d11.Reader
	texture *d3d11.Object
}

func (d *direct3D) Read(allocate func(image.Point, pixel.Format) (*core.Frame, error)) error {
	size, format, err := d3d11.Describe(d.texture)
	if err != nil {
		return err
	}
	dst, err := allocate(size, format)
	if err != nil {
		return err
	}
	return d.Reader.Read(dst, d.texture, image.Point{})
}

func (d *direct3D) Close() error {
	err := d.Reader.Close()
	d.texture.Release()
	d.texture = nil
	return err
}
