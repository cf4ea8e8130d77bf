//go:build !windows

package nvenc

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

const (
	libraryName = "libnvidia-encode.so.1"
	installHint = "install the driver's libnvidia-encode package or, in a container, add video to NVIDIA_DRIVER_CAPABILITIES"
)

func openLibrary() (uintptr, error) { return purego.Dlopen(libraryName, purego.RTLD_NOW) }

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func goString(p *byte) string { return unix.BytePtrToString(p) }
