// Libpixlane is the C library that bindings/c/pixlane.h declares. Build it with bindings/c/build.sh.
//
// Each function starts in entry.c, which deals with the host process, and goes on in the Go function of the same name
// with "go" for "pxl_". Those run inside [call], and give up by panicking with [fail] or [check].
package main

// #cgo CFLAGS: -I${SRCDIR}/../../bindings/c
import "C"

func main() {}

// goAttach only introduces the calling thread to Go.
//
//export goAttach
func goAttach() {}
