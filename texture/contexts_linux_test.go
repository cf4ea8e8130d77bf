package texture_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/dynlib"
	"github.com/pixlane/pixlane/internal/sys/gl"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
	"github.com/pixlane/pixlane/texture"
)

func library(t *testing.T, name string) func(string) gl.Function {
	t.Helper()
	handle, err := purego.Dlopen(name, purego.RTLD_NOW)
	if err != nil {
		lacking(t, "%v", err)
	}
	return func(symbol string) gl.Function {
		address, err := purego.Dlsym(handle, symbol)
		must(t, err)
		return gl.Function(address)
	}
}

func emulated() bool { return os.Getenv("EMULATED_CAPABILITY") != "" }

const eglNone, eglOpenGL, eglOpenGLES = 0x3038, 0x30A2, 0x30A0

func defaultContext(t *testing.T) func(string) gl.Function { return eglContext(t, eglOpenGL, eglNone) }

// eglContext makes a context with no window, on cuda:0 if there is such a GPU, and otherwise with Mesa.
func eglContext(t *testing.T, api uintptr, attributes ...int32) func(string) gl.Function {
	t.Helper()
	const surfaceless, surfaceType, pbuffer, renderableType, openGL = 0x31DD, 0x3033, 1, 0x3040, 8
	egl := library(t, "libEGL.so.1")
	find := finder(egl("eglGetProcAddress"))
	if find("eglGetPlatformDisplayEXT") == 0 {
		lacking(t, "EGL has no driver: install libegl-mesa0, or set __EGL_VENDOR_LIBRARY_FILENAMES")
	}
	display := nvidiaDisplay(find)
	if display == 0 {
		if strings.Contains(t.Name(), "/cuda") && !emulated() {
			lacking(t, "EGL lists no device that is cuda:0")
		}
		display = find("eglGetPlatformDisplayEXT").Call(surfaceless, 0, 0)
	}
	ok := func(call string, result uintptr) {
		t.Helper()
		if uint32(result) == 0 {
			lacking(t, "%s failed with 0x%04X: OpenGL needs NVIDIA's driver, or libegl-mesa0 and libgl1-mesa-dri", call, uint32(egl("eglGetError").Call()))
		}
	}
	ok("eglInitialize", egl("eglInitialize").Call(display, 0, 0))
	ok("eglBindAPI", egl("eglBindAPI").Call(api))
	var config uintptr
	var count int32
	wanted := []int32{surfaceType, pbuffer, renderableType, openGL, eglNone}
	ok("eglChooseConfig", egl("eglChooseConfig").Call(display, uintptr(unsafe.Pointer(&wanted[0])), uintptr(unsafe.Pointer(&config)), 1, uintptr(unsafe.Pointer(&count))))
	context := egl("eglCreateContext").Call(display, config, 0, uintptr(unsafe.Pointer(&attributes[0])))
	ok("eglCreateContext", min(context, 1))
	ok("eglMakeCurrent", egl("eglMakeCurrent").Call(display, 0, 0, context))
	t.Cleanup(func() {
		egl("eglMakeCurrent").Call(display, 0, 0, 0)
		egl("eglDestroyContext").Call(display, context)
	})
	return find
}

func nvidiaDisplay(find func(string) gl.Function) uintptr {
	const platformDevice, extensions, cudaDevice = 0x313F, 0x3055, 0x323A
	if emulated() || find("eglQueryDevicesEXT") == 0 {
		return 0
	}
	devices, count := make([]uintptr, 32), int32(0)
	find("eglQueryDevicesEXT").Call(uintptr(len(devices)), uintptr(unsafe.Pointer(&devices[0])), uintptr(unsafe.Pointer(&count)))
	for _, device := range devices[:count] {
		text := find("eglQueryDeviceStringEXT").Call(device, extensions)
		if !strings.Contains(dynlib.StringAt(text), "EGL_NV_device_cuda") {
			continue
		}
		var ordinal uintptr
		find("eglQueryDeviceAttribEXT").Call(device, cudaDevice, uintptr(unsafe.Pointer(&ordinal)))
		display := find("eglGetPlatformDisplayEXT").Call(platformDevice, device, 0)
		if ordinal == 0 && uint32(find("eglInitialize").Call(display, 0, 0)) != 0 {
			return display
		}
	}
	return 0
}

func TestOpenGLCoreProfile(t *testing.T) {
	const major, minor, profile, core = 0x3098, 0x30FB, 0x30FD, 1
	for _, name := range []string{"cpu", "cuda"} {
		t.Run(name, func(t *testing.T) {
			h := newGLHost(t, pixlane.Options{Device: name}, func(t *testing.T) func(string) gl.Function {
				return eglContext(t, eglOpenGL, major, 3, minor, 3, profile, core, eglNone)
			})
			for _, f := range []glFormat{rgba8, rgb8} {
				p := f.noise(33, 7)
				h.check(h.open(h.create(f, p, true)), p, f.route)
			}
		})
	}
}

func TestOpenGLESIsRefused(t *testing.T) {
	const major = 0x3098
	h := newGLHost(t, pixlane.Options{Device: "cpu"}, func(t *testing.T) func(string) gl.Function {
		return eglContext(t, eglOpenGLES, major, 3, eglNone)
	})
	_, err := texture.OpenGL(h.device, h.create(rgba8, rgba8.noise(4, 4), true))
	checkError(t, err, pixlane.ErrUnavailable, "OpenGL ES")
}

func TestGLX(t *testing.T) {
	server := xvfb.Start(t, "64x64x24")
	h := newGLHost(t, pixlane.Options{Device: "cpu"}, func(t *testing.T) func(string) gl.Function {
		const rgba = 4
		x, glx := library(t, "libX11.so.6"), library(t, "libGL.so.1")
		display := x("XOpenDisplay").Call(uintptr(unsafe.Pointer(&append([]byte(server.Display), 0)[0])))
		if display == 0 {
			t.Fatal("XOpenDisplay failed")
		}
		t.Cleanup(func() { x("XCloseDisplay").Call(display) })
		visual := glx("glXChooseVisual").Call(display, 0, uintptr(unsafe.Pointer(&[2]int32{rgba})))
		if visual == 0 {
			t.Skip("the X server has no OpenGL: install libglx-mesa0 and libgl1-mesa-dri")
		}
		context := glx("glXCreateContext").Call(display, visual, 0, 1)
		glx("glXMakeCurrent").Call(display, x("XDefaultRootWindow").Call(display), context)
		t.Cleanup(func() {
			glx("glXMakeCurrent").Call(display, 0, 0)
			glx("glXDestroyContext").Call(display, context)
		})
		return finder(glx("glXGetProcAddressARB"))
	})
	p := rgba8.noise(33, 7)
	h.check(h.open(h.multisampled(rgba8, p)), p, texture.ReadBack)
}

// Without any of these, reading a texture would raise errors in the host's context.
func TestOldContextNeedsItsExtensions(t *testing.T) {
	if missing, ok := strings.CutPrefix(os.Getenv("MESA_EXTENSION_OVERRIDE"), "-"); ok {
		h := newGLHost(t, pixlane.Options{Device: "cpu"}, defaultContext)
		if version := h.call("glGetString", 0x1F02); !strings.Contains(dynlib.StringAt(version), "Mesa") {
			t.Skip("only Mesa can be told to lack an extension")
		}
		_, err := texture.OpenGL(h.device, h.create(rgba8, rgba8.noise(4, 4), false))
		checkError(t, err, pixlane.ErrUnavailable, "lacks "+missing)
		return
	}
	// Mesa reads its settings once in a process.
	newGLHost(t, pixlane.Options{Device: "cpu"}, defaultContext) // or skip
	for _, missing := range []string{"direct_state_access", "texture_cube_map_array", "texture_view", "viewport_array"} {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "MESA_GL_VERSION_OVERRIDE=3.3COMPAT", "MESA_EXTENSION_OVERRIDE=-GL_ARB_"+missing)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("without %s: %v\n%s", missing, err, out)
		}
	}
}
