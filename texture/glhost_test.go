package texture_test

import (
	"image"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/gl"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/texture"
)

const (
	glTexture2D, glRectangle, glMultisample, glCubeMap, glTexture2DArray = 0x0DE1, 0x84F5, 0x9100, 0x8513, 0x8C1A

	glRed, glRGB, glRGBA, glLuminance, glRedInteger, glRGBAInteger = 0x1903, 0x1907, 0x1908, 0x1909, 0x8D94, 0x8D99
	glByte, glShort, glFloat, glHalf                               = 0x1401, 0x1403, 0x1406, 0x140B

	glReadFramebuffer, glDrawFramebuffer, glColorAttachment0, glColorBufferBit, glNearest = 0x8CA8, 0x8CA9, 0x8CE0, 0x4000, 0x2600
	glMagFilter, glMinFilter, glUnpackAlignment                                           = 0x2800, 0x2801, 0x0CF5
)

// A glFormat is an internal format, and the format and type to fill it with.
type glFormat struct {
	name                     string
	internal, format, sample uintptr
	frame                    pixel.Format
	// route is that of an immutable texture on its own GPU, or zero if the format has no immutable form.
	route texture.Route
}

var (
	r8      = glFormat{"R8", 0x8229, glRed, glByte, pixel.Gray8, texture.Mapped}
	r16F    = glFormat{"R16F", 0x822D, glRed, glHalf, pixel.Gray32F, texture.Mapped}
	rgb8    = glFormat{"RGB8", 0x8051, glRGB, glByte, pixel.RGBX8, texture.Copied}
	rgba8   = glFormat{"RGBA8", 0x8058, glRGBA, glByte, pixel.RGBA8, texture.Mapped}
	rgba16F = glFormat{"RGBA16F", 0x881A, glRGBA, glHalf, pixel.RGBA32F, texture.Mapped}
	srgba8  = glFormat{"SRGB8_ALPHA8", 0x8C43, glRGBA, glByte, pixel.RGBA8, texture.Copied}
)

var glFormats = []glFormat{
	r8, r16F, rgb8, rgba8, rgba16F, srgba8,
	{"R16", 0x822A, glRed, glShort, pixel.Gray16, texture.Mapped},
	{"R32F", 0x822E, glRed, glFloat, pixel.Gray32F, texture.Mapped},
	{"R8UI", 0x8232, glRedInteger, glByte, pixel.Gray8, texture.Mapped},
	{"R16UI", 0x8234, glRedInteger, glShort, pixel.Gray16, texture.Mapped},
	{"RGBA16", 0x805B, glRGBA, glShort, pixel.RGBA16, texture.Mapped},
	{"RGBA32F", 0x8814, glRGBA, glFloat, pixel.RGBA32F, texture.Mapped},
	{"RGBA8UI", 0x8D7C, glRGBAInteger, glByte, pixel.RGBA8, texture.Mapped},
	{"RGBA16UI", 0x8D76, glRGBAInteger, glShort, pixel.RGBA16, texture.Mapped},
	{"RGB16", 0x8054, glRGB, glShort, pixel.RGBX16, texture.Copied},
	{"RGB16F", 0x881B, glRGB, glHalf, pixel.RGBX32F, texture.Copied},
	{"RGB32F", 0x8815, glRGB, glFloat, pixel.RGBX32F, texture.Copied},
	{"SRGB8", 0x8C41, glRGB, glByte, pixel.RGBX8, texture.Copied},
	{"RED", glRed, glRed, glByte, pixel.Gray8, 0},
	{"RGB", glRGB, glRGB, glByte, pixel.RGBX8, 0},
	{"RGBA", glRGBA, glRGBA, glByte, pixel.RGBA8, 0},
	{"SRGB", 0x8C40, glRGB, glByte, pixel.RGBX8, 0},
	{"SRGB_ALPHA", 0x8C42, glRGBA, glByte, pixel.RGBA8, 0},
	{"LUMINANCE", glLuminance, glLuminance, glByte, pixel.Gray8, 0},
	{"LUMINANCE8", 0x8040, glLuminance, glByte, pixel.Gray8, 0},
	{"LUMINANCE16", 0x8042, glLuminance, glShort, pixel.Gray16, 0},
}

func (f glFormat) noise(width, height int) picture {
	return noise(image.Pt(width, height), f.frame, f.frame.Layout().Channels(), f.sample == glHalf)
}

// A glHost is a program with an OpenGL context, which is current on the test's thread.
type glHost struct {
	*testing.T
	find   func(name string) gl.Function
	device *pixlane.Device
}

// newGLHost opens a device, and a context with makeContext. It fails the test if that ends with an OpenGL error.
func newGLHost(t *testing.T, opts pixlane.Options, makeContext func(*testing.T) func(string) gl.Function) glHost {
	t.Helper()
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	h := glHost{T: t, find: makeContext(t), device: devicetest.Open(t, opts)}
	t.Cleanup(func() {
		if code := uint32(h.call("glGetError")); code != 0 {
			t.Errorf("OpenGL has the error 0x%04X", code)
		}
	})
	h.call("glPixelStorei", glUnpackAlignment, 1)
	return h
}

// onEachDevice runs a test with the frames on the CPU, and on the GPU.
func onEachDevice(t *testing.T, test func(glHost)) {
	for _, name := range []string{"cpu", "cuda"} {
		t.Run(name, func(t *testing.T) { test(newGLHost(t, pixlane.Options{Device: name}, defaultContext)) })
	}
}

//go:uintptrescapes
func (h glHost) call(name string, args ...uintptr) uintptr { return h.find(name).Call(args...) }

func finder(getProcAddress gl.Function) func(string) gl.Function {
	return func(name string) gl.Function {
		return gl.Function(getProcAddress.Call(uintptr(unsafe.Pointer(&append([]byte(name), 0)[0]))))
	}
}

// generate returns a new object of a kind, such as "Texture", which is bound to target.
func (h glHost) generate(kind string, target uintptr) (name uint32) {
	h.call("glGen"+kind+"s", 1, uintptr(unsafe.Pointer(&name)))
	h.call("glBind"+kind, target, uintptr(name))
	return name
}

func (h glHost) deleteTexture(name uint32) {
	h.call("glDeleteTextures", 1, uintptr(unsafe.Pointer(&name)))
}

// specify gives the bound texture new storage, with the picture in it.
func (h glHost) specify(target uintptr, f glFormat, p picture, immutable bool) {
	width, height := uintptr(p.want.Width), uintptr(p.want.Height)
	if immutable {
		h.call("glTexStorage2D", target, 1, f.internal, width, height)
		h.call("glTexParameteri", target, glMinFilter, glNearest)
		h.call("glTexParameteri", target, glMagFilter, glNearest)
	} else {
		h.call("glTexImage2D", target, 0, f.internal, width, height, 0, f.format, f.sample, 0)
	}
	h.draw(target, f, p)
}

// draw fills the bound texture, whose first row is the bottom one.
func (h glHost) draw(target uintptr, f glFormat, p picture) {
	rows := slices.Clone(p.rows)
	slices.Reverse(rows)
	texels := slices.Concat(rows...)
	h.call("glTexSubImage2D", target, 0, 0, 0, uintptr(p.want.Width), uintptr(p.want.Height), f.format, f.sample, uintptr(unsafe.Pointer(&texels[0])))
}

// create returns a texture with the picture in it, which is left bound.
func (h glHost) create(f glFormat, p picture, immutable bool) uint32 {
	name := h.generate("Texture", glTexture2D)
	h.specify(glTexture2D, f, p, immutable)
	return name
}

// multisampled returns a texture with the picture in each of its samples.
func (h glHost) multisampled(f glFormat, p picture) uint32 {
	width, height := uintptr(p.want.Width), uintptr(p.want.Height)
	name := h.generate("Texture", glMultisample)
	h.call("glTexImage2DMultisample", glMultisample, 4, f.internal, width, height, 1)
	for target, attached := range map[uintptr]uint32{glReadFramebuffer: h.create(f, p, true), glDrawFramebuffer: name} {
		h.generate("Framebuffer", target)
		h.call("glFramebufferTexture", target, glColorAttachment0, uintptr(attached), 0)
	}
	h.call("glBlitFramebuffer", 0, 0, width, height, 0, 0, width, height, glColorBufferBit, glNearest)
	return name
}

func (h glHost) open(name uint32) *texture.Texture {
	h.Helper()
	tex, err := texture.OpenGL(h.device, name)
	must(h.T, err)
	h.Cleanup(func() { must(h.T, tex.Close()) })
	return tex
}

// check wants the picture, by that route on the GPU and read back on the CPU.
func (h glHost) check(tex *texture.Texture, p picture, route texture.Route) {
	h.Helper()
	checkPixels(h.T, frameOf(h.T, tex), p.want)
	if h.device.Info().Name == "cpu" {
		route = texture.ReadBack
	}
	checkRoute(h.T, tex, route)
}

// elsewhere calls f on another thread than the test's.
func elsewhere(f func() error) error {
	result := make(chan error)
	go func() { result <- f() }()
	return <-result
}
