package gl

import (
	"fmt"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A source is the core.TextureSource for a texture.
type source struct {
	*context
	name  uint32
	shape shape

	// These are made when first needed.
	copy uint32
	host pixel.Image
}

func (s *source) release() {
	if s.copy != 0 {
		s.deleteTextures.Call(1, uintptr(unsafe.Pointer(&s.copy)))
	}
	s.copy, s.host = 0, pixel.Image{}
}

func (s *source) Reachable() bool { return s.isCurrent() }

func (s *source) Texture() (backend.Texture, error) {
	t := backend.Texture{Name: s.name, Target: s.shape.target}
	var obstacle string
	switch {
	case s.shape.target == glTexture2DMultisample:
		obstacle = "is multisampled, which CUDA does not take"
	case !s.shape.immutable:
		// A registration would go on showing the old storage, and at the same size nothing would tell.
		obstacle = "can have its storage replaced unnoticed; glTexStorage2D makes one that cannot"
	case s.shape.internal != s.shape.plain().internal:
		obstacle = "has a format that CUDA does not take"
	case s.parameter(s.name, glTextureViewMinLevel) != 0 || s.parameter(s.name, glTextureViewMinLayer) != 0:
		obstacle = "is a view into another texture"
	default:
		return t, nil
	}
	return t, fmt.Errorf("OpenGL texture %d (%v) %s", s.name, s.shape, obstacle)
}

func (s *source) Copy() (backend.Texture, error) {
	w, h := uintptr(s.shape.size.X), uintptr(s.shape.size.Y)
	if s.copy == 0 {
		s.createTextures.Call(glTexture2D, 1, uintptr(unsafe.Pointer(&s.copy)))
		s.textureStorage2D.Call(uintptr(s.copy), 1, uintptr(s.shape.plain().internal), w, h)
		// With other filters a texture of integers is incomplete.
		s.textureParameteri.Call(uintptr(s.copy), glTextureMinFilter, glNearest)
		s.textureParameteri.Call(uintptr(s.copy), glTextureMagFilter, glNearest)
	}
	// Framebuffers that were kept would keep the host's texture alive after it has been deleted.
	var framebuffers [2]uint32
	s.createFramebuffers.Call(2, uintptr(unsafe.Pointer(&framebuffers)))
	defer func() { s.deleteFramebuffers.Call(2, uintptr(unsafe.Pointer(&framebuffers))) }()
	for i, texture := range []uint32{s.name, s.copy} {
		s.namedFramebufferTexture.Call(uintptr(framebuffers[i]), glColorAttachment0, uintptr(texture), 0)
		if status := uint32(s.checkNamedFramebufferStatus.Call(uintptr(framebuffers[i]), glFramebuffer)); status != glFramebufferComplete {
			return backend.Texture{}, fmt.Errorf("OpenGL cannot copy texture %d (%v): a framebuffer with texture %d has the status 0x%04X",
				s.name, s.shape, texture, status)
		}
	}
	// These would cut the copy short or change its values.
	for _, capability := range []uintptr{glDither, glFramebufferSRGB, glRasterizerDiscard} {
		if isTrue(s.isEnabled.Call(capability)) {
			s.disable.Call(capability)
			defer s.enable.Call(capability)
		}
	}
	if isTrue(s.isEnabledi.Call(glScissorTest, 0)) {
		s.disablei.Call(glScissorTest, 0)
		defer s.enablei.Call(glScissorTest, 0)
	}
	s.blitNamedFramebuffer.Call(uintptr(framebuffers[0]), uintptr(framebuffers[1]), 0, 0, w, h, 0, 0, w, h, glColorBufferBit, glNearest)
	return backend.Texture{Name: s.copy, Target: glTexture2D}, nil
}

func (s *source) ReadBack(use func(pixel.Image) error) (err error) {
	name := s.name
	if s.shape.target == glTexture2DMultisample {
		if _, err := s.Copy(); err != nil {
			return err
		}
		name = s.copy
	}
	if s.host.Pix == nil {
		if s.host, err = pixel.New(s.shape.size.X, s.shape.size.Y, s.shape.texels().Stored()); err != nil {
			return err
		}
	}
	if len(s.host.Pix) >= 1<<31 {
		return fmt.Errorf("%w: OpenGL reads back less than 2 GiB at a time, and texture %d is %v", pixel.ErrTooLarge, s.name, s.shape)
	}
	for _, want := range [][2]uintptr{{glPackAlignment, 1}, {glPackRowLength, 0}, {glPackSkipRows, 0}, {glPackSkipPixels, 0}, {glPackSwapBytes, 0}} {
		if was := s.integer(want[0]); was != want[1] {
			s.pixelStorei.Call(want[0], want[1])
			defer s.pixelStorei.Call(want[0], was)
		}
	}
	if buffer := s.integer(glPixelPackBufferBinding); buffer != 0 {
		s.bindBuffer.Call(glPixelPackBuffer, 0)
		defer s.bindBuffer.Call(glPixelPackBuffer, buffer)
	}
	plain := s.shape.plain()
	s.getTextureImage.Call(uintptr(name), 0, uintptr(plain.format), uintptr(plain.sample), uintptr(len(s.host.Pix)), uintptr(unsafe.Pointer(&s.host.Pix[0])))
	return use(s.host)
}
