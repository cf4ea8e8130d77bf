//go:build amd64 || arm64

package vec

import "unsafe"

// enter runs generated code. At its start is an empty Go function with the frame of the C function, so that a call
// there grows the stack as far as is needed. The C function follows at cOffset, where Go's tables still tell of that
// frame, so that profiles and panics find their way out of it.
//
//go:noescape
func enter(code uintptr, args unsafe.Pointer)

const cOffset = 128 //nolint:unused // The assembly uses it.
