package backend

import (
	"image"

	"github.com/pixlane/pixlane/pixel"
)

// An Importer is a device that can read the textures of a graphics API where they are.
// For OpenGL, its calls and those of its registrations need the texture's context current on the calling thread.
type Importer interface {
	// SameGPU reports why the texture's graphics device is not this GPU, if it is not.
	SameGPU(Texture) error
	// Register is slow, and lasts for as long as the texture keeps its storage.
	Register(Texture) (Registration, error)
}

// A Registration is a texture that an Importer can read.
type Registration interface {
	// Read copies the texels to dst, top-down, after the graphics work that has been issued so far.
	// It fails if the texture is not as they describe it.
	Read(dst Surface, t Texels) error
	Close() error
}

// A Texture is an ID3D11Texture2D and its ID3D11Device or, if those are zero, an OpenGL texture and its target.
type Texture struct {
	Resource, Device uintptr
	Name, Target     uint32
}

// Texels describe a texture's pixels.
type Texels struct {
	Size image.Point
	// Format is that of the frame. If Half is set it has Float32 samples, and the texture has half floats.
	Format   pixel.Format
	Half     bool
	BottomUp bool
}

// Stored returns a format whose samples are as large as the texture's.
func (t Texels) Stored() pixel.Format {
	if t.Half {
		return t.Format.Layout().With(pixel.Uint16)
	}
	return t.Format
}
