package gl

import "golang.org/x/sys/windows"

// windowSystems returns WGL, if the host has loaded it. Otherwise there can be no current context.
func windowSystems() []windowSystem {
	var library windows.Handle
	if windows.GetModuleHandleEx(0, windows.StringToUTF16Ptr("opengl32.dll"), &library) != nil {
		return nil
	}
	exported := func(name string) Function {
		address, _ := windows.GetProcAddress(library, name)
		return Function(address)
	}
	return []windowSystem{{exported("wglGetCurrentContext"), func(name string) Function {
		// The library has the functions of OpenGL 1.1, and the driver has the others.
		if f := exported(name); f != 0 {
			return f
		}
		return findWith(exported("wglGetProcAddress"), name)
	}}}
}
