//go:build !windows

package cudriver

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

const libraryName = "libcuda.so.1"

func openLibrary() (uintptr, error) { return purego.Dlopen(libraryName, purego.RTLD_NOW) }

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func goString(p *byte) string { return unix.BytePtrToString(p) }
