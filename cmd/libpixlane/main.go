// Libpixlane is the C library that bindings/c/pixlane.h declares. Build it with bindings/c/build.sh.
//
// Each function starts in entry.c, which deals with the host process, and goes through exports.go. Both are generated
// from the header. Its work is in the Go function of the same name, such as pxlFrameCreate for pxl_frame_create, which
// runs inside [call] and gives up by panicking with [fail] or [check]. One that makes an object returns it, and its owner.
package main

// #cgo CFLAGS: -I${SRCDIR}/../../bindings/c
import "C"

func main() {}

// goAttach only introduces the calling thread to Go.
//
//export goAttach
func goAttach() {}
