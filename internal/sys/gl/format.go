package gl

import (
	"fmt"
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A storage is an internal format that CUDA takes, and the format and type that read it back unchanged.
type storage struct{ internal, format, sample uint32 }

var (
	r8      = storage{glR8, glRed, glUnsignedByte}
	r16     = storage{glR16, glRed, glUnsignedShort}
	rgba8   = storage{glRGBA8, glRGBA, glUnsignedByte}
	rgba16  = storage{glRGBA16, glRGBA, glUnsignedShort}
	rgba16F = storage{glRGBA16F, glRGBA, glHalfFloat}
	rgba32F = storage{glRGBA32F, glRGBA, glFloat}
)

// formats holds the internal formats that can be read.
var formats = map[uint32]struct {
	name  string
	frame pixel.Format
	plain storage // holds the same values
}{
	glRed:         {"GL_RED", pixel.Gray8, r8},
	glLuminance:   {"GL_LUMINANCE", pixel.Gray8, r8},
	glLuminance8:  {"GL_LUMINANCE8", pixel.Gray8, r8},
	glLuminance16: {"GL_LUMINANCE16", pixel.Gray16, r16},
	glR8:          {"GL_R8", pixel.Gray8, r8},
	glR16:         {"GL_R16", pixel.Gray16, r16},
	glR16F:        {"GL_R16F", pixel.Gray32F, storage{glR16F, glRed, glHalfFloat}},
	glR32F:        {"GL_R32F", pixel.Gray32F, storage{glR32F, glRed, glFloat}},
	glR8UI:        {"GL_R8UI", pixel.Gray8, storage{glR8UI, glRedInteger, glUnsignedByte}},
	glR16UI:       {"GL_R16UI", pixel.Gray16, storage{glR16UI, glRedInteger, glUnsignedShort}},
	glRGB:         {"GL_RGB", pixel.RGBX8, rgba8},
	glRGB8:        {"GL_RGB8", pixel.RGBX8, rgba8},
	glSRGB:        {"GL_SRGB", pixel.RGBX8, rgba8},
	glSRGB8:       {"GL_SRGB8", pixel.RGBX8, rgba8},
	glRGB16:       {"GL_RGB16", pixel.RGBX16, rgba16},
	glRGB16F:      {"GL_RGB16F", pixel.RGBX32F, rgba16F},
	glRGB32F:      {"GL_RGB32F", pixel.RGBX32F, rgba32F},
	glRGBA:        {"GL_RGBA", pixel.RGBA8, rgba8},
	glRGBA8:       {"GL_RGBA8", pixel.RGBA8, rgba8},
	glSRGBAlpha:   {"GL_SRGB_ALPHA", pixel.RGBA8, rgba8},
	glSRGB8Alpha8: {"GL_SRGB8_ALPHA8", pixel.RGBA8, rgba8},
	glRGBA16:      {"GL_RGBA16", pixel.RGBA16, rgba16},
	glRGBA16F:     {"GL_RGBA16F", pixel.RGBA32F, rgba16F},
	glRGBA32F:     {"GL_RGBA32F", pixel.RGBA32F, rgba32F},
	glRGBA8UI:     {"GL_RGBA8UI", pixel.RGBA8, storage{glRGBA8UI, glRGBAInteger, glUnsignedByte}},
	glRGBA16UI:    {"GL_RGBA16UI", pixel.RGBA16, storage{glRGBA16UI, glRGBAInteger, glUnsignedShort}},
}

// A shape is what OpenGL says of a texture.
type shape struct {
	size             image.Point
	target, internal uint32
	immutable        bool
}

func (c *context) shapeOf(name uint32) (s shape, err error) {
	if !isTrue(c.isTexture.Call(uintptr(name))) {
		return s, fmt.Errorf("%w: %d is not the name of a texture in the current OpenGL context; was it deleted, or never bound?",
			pixel.ErrInvalid, name)
	}
	if s.target = c.targetOf(name); s.target != glTexture2D && s.target != glTextureRectangle && s.target != glTexture2DMultisample {
		return s, fmt.Errorf("%w: OpenGL texture %d has the target 0x%04X; use GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE or GL_TEXTURE_2D_MULTISAMPLE",
			pixel.ErrInvalid, name, s.target)
	}
	s.size = image.Pt(int(c.level(name, glTextureWidth)), int(c.level(name, glTextureHeight)))
	s.internal, s.immutable = c.level(name, glTextureInternalFormat), c.parameter(name, glTextureImmutableFormat) != 0
	if s.size.X == 0 || s.size.Y == 0 {
		return s, fmt.Errorf("%w: OpenGL texture %d has no pixels at level 0; give it some with glTexStorage2D", pixel.ErrInvalid, name)
	}
	if _, ok := formats[s.internal]; !ok {
		return s, fmt.Errorf("%w: OpenGL texture %d (%dx%d) has the internal format 0x%04X, which no frame has; "+
			"draw it into a texture of one, three or four channels of 8 or 16 bits, or of floats", pixel.ErrInvalid, name, s.size.X, s.size.Y, s.internal)
	}
	return s, nil
}

func (s shape) String() string {
	return fmt.Sprintf("%dx%d %s", s.size.X, s.size.Y, formats[s.internal].name)
}

func (s shape) plain() storage { return formats[s.internal].plain }

func (s shape) texels() backend.Texels {
	return backend.Texels{Size: s.size, Format: formats[s.internal].frame, Half: s.plain().sample == glHalfFloat, BottomUp: true}
}
