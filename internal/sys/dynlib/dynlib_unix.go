//go:build !windows

package dynlib

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Open loads a library.
func Open(name Name) (Library, error) {
	handle, err := purego.Dlopen(name.String(), purego.RTLD_NOW)
	return Library(handle), err
}

// Find returns the address of a function.
func (l Library) Find(symbol string) (uintptr, error) { return purego.Dlsym(uintptr(l), symbol) }

func goString(p *byte) string { return unix.BytePtrToString(p) }
