package cudriver

import (
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"
)

var (
	cuStreamCreate      = declare("cuStreamCreate", "& flags")
	cuStreamDestroy     = declare("cuStreamDestroy_v2", "*stream")
	cuModuleUnload      = declare("cuModuleUnload", "*module")
	cuStreamQuery       = declare("cuStreamQuery", "*stream")
	cuStreamSynchronize = declare("cuStreamSynchronize", "*stream")
	cuCtxSynchronize    = declare("cuCtxSynchronize", "")
	cuModuleLoadData    = declare("cuModuleLoadData", "& *image")
	cuModuleGetFunction = declare("cuModuleGetFunction", "& *module &")
	cuLaunchKernel      = declare("cuLaunchKernel", "*function gridX gridY gridZ blockX blockY blockZ shared *stream & &")
)

// A Stream is a CUstream.
type Stream uintptr

// NewStream creates a stream that does not wait for the default one.
func NewStream() (s Stream, err error) {
	const nonBlocking = 1
	err = cuStreamCreate.call(uintptr(unsafe.Pointer(&s)), nonBlocking)
	return s, err
}

// Wait returns when the work queued on the stream is done.
func (s Stream) Wait() error { return cuStreamSynchronize.call(uintptr(s)) }

// WaitForContext returns when the work queued on every stream of the current context is done.
func WaitForContext() error { return cuCtxSynchronize.call() }

// Flush sends queued work on its way. Under Windows the driver otherwise holds it back until the stream is waited for.
func (s Stream) Flush() {
	// The answer is nearly always "not ready", and Wait reports any other.
	_, _, _ = purego.SyscallN(cuStreamQuery.address, uintptr(s))
}

// Destroy frees the stream.
func (s Stream) Destroy() error { return cuStreamDestroy.call(uintptr(s)) }

// A Module is a CUmodule.
type Module uintptr

// LoadModule compiles PTX for the GPU, or finds it in the driver's cache.
func LoadModule(ptx []byte) (m Module, err error) {
	text := slices.Concat(ptx, []byte{0})
	err = cuModuleLoadData.call(uintptr(unsafe.Pointer(&m)), uintptr(unsafe.Pointer(&text[0])))
	return m, err
}

// Unload frees the module.
func (m Module) Unload() error { return cuModuleUnload.call(uintptr(m)) }

// A Kernel is a CUfunction.
type Kernel struct {
	name   string
	handle uintptr
}

// Kernel looks a kernel up by name.
func (m Module) Kernel(name string) (Kernel, error) {
	k, text := Kernel{name: name}, append([]byte(name), 0)
	err := cuModuleGetFunction.call(uintptr(unsafe.Pointer(&k.handle)), uintptr(m), uintptr(unsafe.Pointer(&text[0])))
	return k, within(err, "for %s", name)
}

// A Grid is the shape of a launch: its blocks in three dimensions, and the threads in each.
type Grid struct{ X, Y, Z, Threads int }

// Launch queues a kernel that takes one parameter. The driver copies it before Launch returns.
func (s Stream) Launch(k Kernel, g Grid, parameter *unsafe.Pointer) error {
	err := cuLaunchKernel.call(k.handle, uintptr(g.X), uintptr(g.Y), uintptr(g.Z), uintptr(g.Threads), 1, 1, 0,
		uintptr(s), uintptr(unsafe.Pointer(parameter)), 0)
	if err != nil {
		return within(err, "of %s", k.name)
	}
	return nil
}
