package dynlib

import "golang.org/x/sys/windows"

// Open loads a library, from the system's folder alone.
func Open(name Name) (Library, error) {
	handle, err := windows.LoadLibraryEx(name.String(), 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	return Library(handle), err
}

// Find returns the address of a function.
func (l Library) Find(symbol string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(l), symbol)
}

func goString(p *byte) string { return windows.BytePtrToString(p) }
