package backend

import (
	"image"
	"math"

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

// Texels describe a texture's pixels, and the part of them to read.
type Texels struct {
	Size image.Point
	// Format is that of the frame. If Half is set it has Float32 samples, and the texture has half floats.
	Format   pixel.Format
	Half     bool
	BottomUp bool
	// Region counts rows in the order in which they are stored.
	Region image.Rectangle
}

// Stored returns a format whose samples are as large as the texture's.
func (t Texels) Stored() pixel.Format {
	if t.Half {
		return t.Format.Layout().With(pixel.Uint16)
	}
	return t.Format
}

// FromHalf returns the value of a half float. A NaN keeps its sign and payload.
func FromHalf(h uint16) float32 {
	magnitude := uint32(h & 0x7FFF)
	switch {
	case magnitude < 0x400:
		magnitude = math.Float32bits(float32(magnitude) * 0x1p-24)
	case magnitude < 0x7C00:
		magnitude = magnitude<<13 + (127-15)<<23
	default:
		magnitude = magnitude<<13 | 0xFF<<23
	}
	return math.Float32frombits(uint32(h>>15)<<31 | magnitude)
}
