package texture_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/texture"
)

func TestOpenGLFormats(t *testing.T) {
	for _, f := range glFormats {
		t.Run(f.name, func(t *testing.T) {
			onEachDevice(t, func(h glHost) {
				for _, immutable := range []bool{false, true} {
					route := texture.Copied
					if immutable {
						route = f.route
					}
					if f.name == "LUMINANCE16" && !immutable {
						// Drivers need not be able to blit from this format. Mesa can; NVIDIA's cannot, so it is read back.
						p := f.noise(67, 19)
						checkPixels(h.T, frameOf(h.T, h.open(h.create(f, p, false))), p.want)
						continue
					}
					if route == 0 {
						continue
					}
					tex := h.open(h.create(f, f.noise(67, 19), immutable))
					frameOf(h.T, tex)
					p := f.noise(67, 19)
					h.draw(glTexture2D, f, p)
					h.check(tex, p, route)
				}
			})
		})
	}
}

func TestOpenGLEveryHalfFloat(t *testing.T) {
	onEachDevice(t, func(h glHost) {
		p := r16F.noise(256, 256)
		for half := range 1 << 16 {
			binary.LittleEndian.PutUint16(p.rows[half/256][half%256*2:], uint16(half))
			p.want.Set(half%256, half/256, 0, halfValue(uint16(half)))
		}
		h.check(h.open(h.create(r16F, p, true)), p, texture.Mapped)
		h.check(h.open(h.create(r16F, p, false)), p, texture.Copied)
	})
}

func TestOpenGLTargets(t *testing.T) {
	onEachDevice(t, func(h glHost) {
		p := rgba8.noise(40, 9)
		rectangle := h.generate("Texture", glRectangle)
		h.specify(glRectangle, rgba8, p, true)
		h.check(h.open(rectangle), p, texture.Mapped)

		mipmapped := h.generate("Texture", glTexture2D)
		h.call("glTexStorage2D", glTexture2D, 3, rgba8.internal, 40, 9)
		h.draw(glTexture2D, rgba8, p)
		h.check(h.open(mipmapped), p, texture.Mapped)

		for _, f := range []glFormat{rgba8, rgb8, rgba16F} {
			p = f.noise(40, 9)
			h.check(h.open(h.multisampled(f, p)), p, texture.Copied)
		}
	})
}

func TestOpenGLView(t *testing.T) {
	onEachDevice(t, func(h glHost) {
		mipmapped := h.generate("Texture", glTexture2D)
		h.call("glTexStorage2D", glTexture2D, 3, rgba8.internal, 40, 9)
		var view uint32
		h.call("glGenTextures", 1, uintptr(unsafe.Pointer(&view)))
		h.call("glTextureView", uintptr(view), glTexture2D, uintptr(mipmapped), rgba8.internal, 1, 1, 0, 1)
		h.call("glBindTexture", glTexture2D, uintptr(view))
		p := rgba8.noise(20, 4)
		h.draw(glTexture2D, rgba8, p)
		h.check(h.open(view), p, texture.Copied)
	})
}

func TestOpenGLRespecified(t *testing.T) {
	steps := []struct {
		f             glFormat
		width, height int
	}{{rgba8, 64, 48}, {rgba8, 301, 200}, {rgba8, 31, 17}, {r16F, 31, 17}, {rgb8, 31, 17}, {r8, 1, 1}, {rgba8, 129, 1}}
	onEachDevice(t, func(h glHost) {
		tex := h.open(h.create(r8, r8.noise(8, 8), false))
		for _, s := range steps {
			for range 2 { // the second time, only the storage is new
				p := s.f.noise(s.width, s.height)
				h.specify(glTexture2D, s.f, p, false)
				h.check(tex, p, texture.Copied)
			}
		}

		// An immutable texture is resized by making another under its name.
		name := h.create(r8, r8.noise(8, 8), true)
		tex = h.open(name)
		for _, s := range steps {
			p := s.f.noise(s.width, s.height)
			h.deleteTexture(name)
			h.call("glBindTexture", glTexture2D, uintptr(name))
			h.specify(glTexture2D, s.f, p, true)
			h.check(tex, p, s.f.route)
		}
	})
}

func TestOpenGLStateIsLeftAlone(t *testing.T) {
	const invalidEnum, packBuffer, maxUnits, texture0 = 0x0500, 0x88EB, 0x8B4D, 0x84C0
	// The scissor test, dithering, sRGB conversion and discarding; then the five ways of packing.
	capabilities := []uintptr{0x0C11, 0x0BD0, 0x8DB9, 0x8C89}
	packing := map[uintptr]uintptr{0x0D00: 1, 0x0D02: 100, 0x0D03: 2, 0x0D04: 3, 0x0D05: 8}
	// The active unit, and the bindings of textures, framebuffers and the pack buffer.
	bindings := []uintptr{0x84E0, 0x8069, 0x9104, 0x8CA6, 0x8CAA, 0x88ED}
	onEachDevice(t, func(h glHost) {
		deep, srgb := r16F.noise(21, 5), srgba8.noise(21, 5)
		textures := []*texture.Texture{
			h.open(h.create(r16F, deep, true)), h.open(h.create(srgba8, srgb, true)), h.open(h.multisampled(rgba8, srgb)),
		}
		for _, capability := range capabilities {
			h.call("glEnable", capability)
		}
		for name, value := range packing {
			h.call("glPixelStorei", name, value)
		}
		h.call("glScissor", 1, 1, 2, 2)
		h.call("glColorMask", 0, 1, 0, 1)
		h.generate("Buffer", packBuffer)
		var units uint32
		h.call("glGetIntegerv", maxUnits, uintptr(unsafe.Pointer(&units)))
		h.call("glActiveTexture", texture0+uintptr(units)-1)
		h.generate("Texture", glTexture2D)
		state := func() map[uintptr]int32 {
			values := map[uintptr]int32{}
			for _, name := range slices.Concat(capabilities, bindings, slices.Collect(maps.Keys(packing))) {
				var v int32
				h.call("glGetIntegerv", name, uintptr(unsafe.Pointer(&v)))
				values[name] = v
			}
			return values
		}
		before := state()
		h.call("glEnable", 0)

		h.check(textures[0], deep, texture.Mapped)
		h.check(textures[1], srgb, texture.Copied)
		h.check(textures[2], srgb, texture.Copied)
		for _, tex := range textures {
			must(h.T, tex.Close())
		}
		if code := uint32(h.call("glGetError")); code != invalidEnum {
			h.Errorf("the host's pending error has become 0x%04X", code)
		}
		if after := state(); !maps.Equal(before, after) {
			h.Errorf("the state was %#x, and is %#x", before, after)
		}
	})
}

func TestOpenGLRefusals(t *testing.T) {
	const depth24, rg8, rgb10A2 = 0x81A6, 0x822B, 0x8059
	onEachDevice(t, func(h glHost) {
		open := func(name uint32) error {
			_, err := texture.OpenGL(h.device, name)
			return err
		}
		checkError(h.T, open(0), pixlane.ErrInvalid, "0 is not the name of a texture")
		checkError(h.T, open(4711), pixlane.ErrInvalid, "4711 is not the name of a texture")
		checkError(h.T, open(h.generate("Texture", glTexture2D)), pixlane.ErrInvalid, "has no pixels")
		checkError(h.T, open(h.generate("Texture", glCubeMap)), pixlane.ErrInvalid, "target 0x8513")
		checkError(h.T, open(h.generate("Texture", glTexture2DArray)), pixlane.ErrInvalid, "target 0x8C1A")
		for _, internal := range []uintptr{depth24, rg8, rgb10A2} {
			name := h.generate("Texture", glTexture2D)
			h.call("glTexStorage2D", glTexture2D, 1, internal, 6, 4)
			checkError(h.T, open(name), pixlane.ErrInvalid, fmt.Sprintf("(6x4) has the internal format 0x%04X", internal))
		}

		name := h.create(rgba8, rgba8.noise(6, 4), true)
		checkError(h.T, elsewhere(func() error { return open(name) }), pixlane.ErrInvalid, "no current OpenGL context")
		_, err := texture.OpenGL(nil, name)
		checkError(h.T, err, pixlane.ErrInvalid, "the device is nil")

		tex := h.open(name)
		frameOf(h.T, tex)
		checkError(h.T, elsewhere(func() error { _, err := tex.Frame(); return err }), pixlane.ErrInvalid, "not current on this thread")
		h.deleteTexture(name)
		_, err = tex.Frame()
		checkError(h.T, err, pixlane.ErrInvalid, "was it deleted")
	})
}

func TestOpenGLClose(t *testing.T) {
	onEachDevice(t, func(h glHost) {
		p := rgba8.noise(6, 4)
		tex := h.open(h.multisampled(rgba8, p))
		must(h.T, frameOf(h.T, tex).Close())
		h.check(tex, p, texture.Copied)

		frame := frameOf(h.T, tex)
		checkError(h.T, elsewhere(tex.Close), pixlane.ErrInvalid, "call from the thread that draws")
		must(h.T, tex.Close())
		_, err := tex.Frame()
		checkError(h.T, err, pixlane.ErrClosed, "the texture")
		_, err = frame.Image()
		checkError(h.T, err, pixlane.ErrClosed, "the frame")

		tex = h.open(h.create(rgba8, p, true))
		h.check(tex, p, texture.Mapped)
		must(h.T, h.device.Close())
		_, err = tex.Frame()
		checkError(h.T, err, pixlane.ErrClosed, "device")
	})
}

func TestDeviceClosedOnAnotherThread(t *testing.T) {
	onEachDevice(t, func(h glHost) {
		var textures []*texture.Texture
		for _, f := range []glFormat{rgba8, rgb8} {
			p := f.noise(6, 4)
			tex := h.open(h.create(f, p, true))
			h.check(tex, p, f.route)
			textures = append(textures, tex)
		}
		must(h.T, elsewhere(h.device.Close))
		for _, tex := range textures {
			_, err := tex.Frame()
			checkError(h.T, err, pixlane.ErrClosed, "device")
		}
	})
}
