// Package cudriver calls the CUDA driver, which it loads at run time without cgo. It needs nothing newer than CUDA 10.2.
//
// Except for Init and the calls about devices, a context must be current on the calling thread.
package cudriver

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/dynlib"
)

var libraryName = dynlib.Name{Linux: "libcuda.so.1", Windows: "nvcuda.dll"}

// A function is an entry point of the driver.
type function struct {
	// signature names the parameters for error messages: "*" marks an address or a handle, and "&" a result.
	symbol, signature string
	address           uintptr
	optional          bool // and then its address may be 0
}

var functions []*function

func declare(symbol, signature string) *function {
	f := &function{symbol: symbol, signature: signature}
	functions = append(functions, f)
	return f
}

// Init loads and starts the driver, once.
func Init() error { return initOnce() }

// Started reports whether Init has succeeded.
func Started() bool { return started.Load() }

var started atomic.Bool

var initOnce = sync.OnceValue(func() error {
	library, err := dynlib.Open(libraryName)
	if err != nil {
		return fmt.Errorf("%w: the NVIDIA driver (%s) cannot be loaded; install it to use a GPU", fault.ErrUnavailable, libraryName)
	}
	for _, f := range functions {
		if f.address, err = library.Find(f.symbol); err != nil && !f.optional {
			return fmt.Errorf("%w: the NVIDIA driver lacks %s; update it to one for CUDA 10.2 or later", fault.ErrUnavailable, f.symbol)
		}
	}
	if err := cuInit.call(0); err != nil {
		return fmt.Errorf("%w: %w", fault.ErrUnavailable, err)
	}
	started.Store(true)
	return nil
})

// call keeps alive, and in place, whatever is converted to uintptr in its argument list.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error {
	result, _, _ := purego.SyscallN(f.address, args...)
	if code := int(uint32(result)); code != 0 {
		return &Error{Call: f.describe(args), Name: errorName(code), Code: code}
	}
	return nil
}
