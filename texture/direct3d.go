package texture

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/d3d11"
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
	r, err := d3d11.NewReader((*d3d11.Object)(texture))
	if err != nil {
		return nil, err
	}
	return &Texture{device: device, reader: r}, nil
}
