package nvenc

import "golang.org/x/sys/windows"

const (
	libraryName = "nvEncodeAPI64.dll"
	installHint = "reinstall the driver"
)

func openLibrary() (uintptr, error) {
	library, err := windows.LoadLibraryEx(libraryName, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func goString(p *byte) string { return windows.BytePtrToString(p) }
