package texture

import (
	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/gl"
)

// OpenGL opens level 0 of a 2D, rectangle or multisampled 2D texture of the current context, which is desktop
// OpenGL 4.5, or 3.3 from a driver that has 4.5.
//
// That context must be current for this call, [Texture.Frame] and [Texture.Close], so keep the goroutine on its thread
// with [runtime.LockOSThread]. They leave its state as they found it. The host may give the texture another size or
// format between frames, but closes it before deleting it or the context.
func OpenGL(device *pixlane.Device, name uint32) (*Texture, error) {
	if device == nil {
		return nil, errNoDevice
	}
	r, err := gl.NewReader(name)
	if err != nil {
		return nil, err
	}
	return &Texture{device: device, reader: r}, nil
}
