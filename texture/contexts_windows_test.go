package texture_test

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/pixlane/pixlane/internal/sys/gl"
)

func library(name string) func(string) gl.Function {
	dll := windows.NewLazySystemDLL(name)
	return func(symbol string) gl.Function {
		if proc := dll.NewProc(symbol); proc.Find() == nil {
			return gl.Function(proc.Addr())
		}
		return 0
	}
}

// hiddenWindow must be called on a locked thread.
func hiddenWindow(t *testing.T) uintptr {
	user := library("user32.dll")
	window := user("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, 0, 0, 0, 64, 64, 0, 0, 0, 0)
	if window == 0 {
		t.Skip("there is no desktop to make a window on")
	}
	t.Cleanup(func() { user("DestroyWindow").Call(window) })
	return window
}

func defaultContext(t *testing.T) func(string) gl.Function {
	const drawToWindow, supportOpenGL = 0x4, 0x20
	gdi, wgl := library("gdi32.dll"), library("opengl32.dll")
	create, dc := wgl("wglCreateContext"), library("user32.dll")("GetDC").Call(hiddenWindow(t))
	format := &struct { // PIXELFORMATDESCRIPTOR
		size, version uint16
		flags         uint32
		_             [32]byte
	}{size: 40, version: 1, flags: drawToWindow | supportOpenGL}
	gdi("SetPixelFormat").Call(dc, gdi("ChoosePixelFormat").Call(dc, uintptr(unsafe.Pointer(format))), uintptr(unsafe.Pointer(format)))
	context := create.Call(dc)
	wgl("wglMakeCurrent").Call(dc, context)
	t.Cleanup(func() {
		wgl("wglMakeCurrent").Call(0, 0)
		wgl("wglDeleteContext").Call(context)
	})
	extension := finder(wgl("wglGetProcAddress"))
	if extension("glCreateTextures") == 0 {
		t.Skip("the graphics driver has no OpenGL 4.5")
	}
	return func(name string) gl.Function {
		if f := wgl(name); f != 0 {
			return f
		}
		return extension(name)
	}
}
