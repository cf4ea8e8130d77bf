// Package gl calls the OpenGL context that a host program has made current, without cgo, and reads its textures
// into frames.
//
// It works by direct state access, puts back the little state that it has to change, and never calls glGetError,
// which would take the host's errors. It therefore checks beforehand whatever could raise one.
package gl

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/dynlib"
	"github.com/pixlane/pixlane/pixel"
)

// A Function is an entry point, of OpenGL or a window system, that takes only integers and pointers.
type Function uintptr

// Call keeps alive, and in place, whatever is converted to uintptr in its argument list.
//
//go:uintptrescapes
func (f Function) Call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return result
}

// A windowSystem is EGL, GLX or WGL.
type windowSystem struct {
	getCurrentContext Function
	find              func(name string) Function
}

func findWith(getProcAddress Function, name string) Function {
	return Function(getProcAddress.Call(uintptr(unsafe.Pointer(&append([]byte(name), 0)[0]))))
}

// A context has its own entry points, as WGL demands.
type context struct {
	system windowSystem
	handle uintptr

	getIntegerv, isEnabled, enable, disable, isEnabledi, enablei, disablei   Function
	activeTexture, bindTexture, bindTextureUnit                              Function
	isTexture, getTextureParameteriv, getTextureLevelParameteriv             Function
	createTextures, textureStorage2D, textureParameteri, deleteTextures      Function
	createFramebuffers, namedFramebufferTexture, checkNamedFramebufferStatus Function
	blitNamedFramebuffer, deleteFramebuffers                                 Function
	getTextureImage, pixelStorei, bindBuffer                                 Function
}

const threadAdvice = "make it current, or call from the thread that draws (in Go, after runtime.LockOSThread)"

// currentContext returns the context of the calling thread, to which the goroutine is locked.
func currentContext() (*context, error) {
	for _, system := range windowSystems() {
		if handle := system.getCurrentContext.Call(); handle != 0 {
			c := &context{system: system, handle: handle}
			return c, c.load()
		}
	}
	return nil, fmt.Errorf("%w: this thread has no current OpenGL context; %s", pixel.ErrInvalid, threadAdvice)
}

func (c *context) isCurrent() bool { return c.system.getCurrentContext.Call() == c.handle }

func (c *context) load() error {
	for name, f := range map[string]*Function{
		"glGetIntegerv": &c.getIntegerv, "glIsEnabled": &c.isEnabled, "glEnable": &c.enable, "glDisable": &c.disable,
		"glIsEnabledi": &c.isEnabledi, "glEnablei": &c.enablei, "glDisablei": &c.disablei,
		"glActiveTexture": &c.activeTexture, "glBindTexture": &c.bindTexture, "glBindTextureUnit": &c.bindTextureUnit,
		"glIsTexture": &c.isTexture, "glGetTextureParameteriv": &c.getTextureParameteriv,
		"glGetTextureLevelParameteriv": &c.getTextureLevelParameteriv, "glCreateTextures": &c.createTextures,
		"glTextureStorage2D": &c.textureStorage2D, "glTextureParameteri": &c.textureParameteri, "glDeleteTextures": &c.deleteTextures,
		"glCreateFramebuffers": &c.createFramebuffers, "glNamedFramebufferTexture": &c.namedFramebufferTexture,
		"glCheckNamedFramebufferStatus": &c.checkNamedFramebufferStatus, "glBlitNamedFramebuffer": &c.blitNamedFramebuffer,
		"glDeleteFramebuffers": &c.deleteFramebuffers, "glGetTextureImage": &c.getTextureImage,
		"glPixelStorei": &c.pixelStorei, "glBindBuffer": &c.bindBuffer,
	} {
		*f = c.system.find(name)
	}
	return c.checkVersion()
}

// extensions are the parts of OpenGL 4.5 that this package uses and 3.3 does not have.
var extensions = []string{
	"GL_ARB_direct_state_access", "GL_ARB_texture_cube_map_array", "GL_ARB_texture_storage", "GL_ARB_texture_view", "GL_ARB_viewport_array",
}

// checkVersion is needed because an entry point that is found proves nothing: EGL and GLX hand out one for any name.
func (c *context) checkVersion() error {
	const need = "textures need desktop OpenGL 4.5, or 3.3 from a driver that has 4.5"
	version := dynlib.StringAt(c.system.find("glGetString").Call(glVersion))
	if strings.HasPrefix(version, "OpenGL ES") || version < "3.3" {
		return fmt.Errorf("%w: the current context is %q; %s", fault.ErrUnavailable, version, need)
	}
	for _, extension := range extensions {
		if version < "4.5" && !c.has(extension) {
			return fmt.Errorf("%w: the current context, %q, lacks %s; %s", fault.ErrUnavailable, version, extension, need)
		}
	}
	return nil
}

func (c *context) has(extension string) bool {
	getStringi := c.system.find("glGetStringi")
	for i := range c.integer(glNumExtensions) {
		if dynlib.StringAt(getStringi.Call(glExtensions, i)) == extension {
			return true
		}
	}
	return false
}

func (c *context) integer(name uintptr) uintptr {
	var v uint32
	c.getIntegerv.Call(name, uintptr(unsafe.Pointer(&v)))
	return uintptr(v)
}

func (c *context) parameter(texture uint32, name uintptr) (v uint32) {
	c.getTextureParameteriv.Call(uintptr(texture), name, uintptr(unsafe.Pointer(&v)))
	return v
}

// level returns a parameter of the texture's first level.
func (c *context) level(texture uint32, name uintptr) (v uint32) {
	c.getTextureLevelParameteriv.Call(uintptr(texture), 0, name, uintptr(unsafe.Pointer(&v)))
	return v
}

// isTrue reads a GLboolean, which fills only the low byte of a register.
func isTrue(result uintptr) bool { return byte(result) != 0 }
