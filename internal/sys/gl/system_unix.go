//go:build !windows

package gl

import "github.com/ebitengine/purego"

// windowSystems returns those that the host has loaded. No other can have a current context.
func windowSystems() (systems []windowSystem) {
	const noLoad = 4 // RTLD_NOLOAD
	for _, s := range []struct{ library, getCurrentContext, getProcAddress string }{
		{"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
		{"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
		{"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
	} {
		library, err := purego.Dlopen(s.library, purego.RTLD_LAZY|noLoad)
		if err != nil {
			continue
		}
		current, _ := purego.Dlsym(library, s.getCurrentContext)
		find, _ := purego.Dlsym(library, s.getProcAddress)
		if current != 0 && find != 0 {
			systems = append(systems, windowSystem{Function(current), func(name string) Function { return findWith(Function(find), name) }})
		}
	}
	return systems
}
