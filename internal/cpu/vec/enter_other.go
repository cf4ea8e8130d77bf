//go:build !amd64 && !arm64

package vec

import "unsafe"

func enter(uintptr, unsafe.Pointer) { panic("vec: this processor has only portable kernels") }
