// Package dynlib loads C libraries at run time, without cgo.
package dynlib

import (
	"runtime"
	"unsafe"
)

// A Library stays loaded until the process ends.
type Library uintptr

// A Name is what a library's file is called on each system.
type Name struct{ Linux, Windows string }

// String returns the name on this system.
func (n Name) String() string {
	if runtime.GOOS == "windows" {
		return n.Windows
	}
	return n.Linux
}

// StringAt copies a string that a C function returned. Zero is empty.
func StringAt(address uintptr) string { return goString(*(**byte)(unsafe.Pointer(&address))) }
