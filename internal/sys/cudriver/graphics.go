package cudriver

import (
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
)

// Only Windows has Direct3D, and some drivers for servers have no graphics at all.
var (
	cuGLGetDevices                      = declareOptional("cuGLGetDevices_v2", "& & count list")
	cuD3D11GetDevices                   = declareOptional("cuD3D11GetDevices", "& & count *device list")
	cuGraphicsGLRegisterImage           = declareOptional("cuGraphicsGLRegisterImage", "& image *target flags")
	cuGraphicsD3D11RegisterResource     = declareOptional("cuGraphicsD3D11RegisterResource", "& *resource flags")
	cuGraphicsUnregisterResource        = declareOptional("cuGraphicsUnregisterResource", "*resource")
	cuGraphicsMapResources              = declareOptional("cuGraphicsMapResources", "count & *stream")
	cuGraphicsUnmapResources            = declareOptional("cuGraphicsUnmapResources", "count & *stream")
	cuGraphicsSubResourceGetMappedArray = declareOptional("cuGraphicsSubResourceGetMappedArray", "& *resource index level")
	cuArrayGetDescriptor                = declareOptional("cuArrayGetDescriptor_v2", "& *array")
)

func declareOptional(symbol, signature string) *function {
	f := declare(symbol, signature)
	f.optional = true
	return f
}

// ask is call for a request that may well be refused. The codes mean other things here than elsewhere (999 is
// "cannot be registered"), so the error tells only the facts.
//
//go:uintptrescapes
func (f *function) ask(args ...uintptr) error {
	if f.address == 0 {
		return fmt.Errorf("the NVIDIA driver lacks %s", f.symbol)
	}
	err := f.call(args...)
	if e, ok := errors.AsType[*Error](err); ok && !errors.Is(e, fault.ErrOutOfMemory) {
		return fmt.Errorf("%s failed with %s (%d)", e.Call, e.Name, e.Code)
	}
	return err
}

// DevicesOf returns the GPUs behind the texture's Direct3D device, or behind the current OpenGL context.
func DevicesOf(t backend.Texture) (gpus []Device, err error) {
	const all = 1
	var count uint32
	gpus = make([]Device, 16)
	if t.Resource != 0 {
		err = cuD3D11GetDevices.ask(uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&gpus[0])), uintptr(len(gpus)), t.Device, all)
	} else {
		err = cuGLGetDevices.ask(uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&gpus[0])), uintptr(len(gpus)), all)
	}
	return gpus[:min(int(count), len(gpus))], err
}

// A Resource is a CUgraphicsResource.
type Resource uintptr

// RegisterTexture registers a texture for reading.
func RegisterTexture(t backend.Texture) (r Resource, err error) {
	const none, readOnly = 0, 1 // Direct3D refuses the latter
	if t.Resource != 0 {
		err = cuGraphicsD3D11RegisterResource.ask(uintptr(unsafe.Pointer(&r)), t.Resource, none)
	} else {
		err = cuGraphicsGLRegisterImage.ask(uintptr(unsafe.Pointer(&r)), uintptr(t.Name), uintptr(t.Target), readOnly)
	}
	return r, err
}

// Unregister undoes RegisterTexture.
func (r Resource) Unregister() error { return cuGraphicsUnregisterResource.ask(uintptr(r)) }

// Map takes the texture from the graphics API, whose work so far comes before the stream's from now on.
func (s Stream) Map(r Resource) error {
	return cuGraphicsMapResources.ask(1, uintptr(unsafe.Pointer(&r)), uintptr(s))
}

// Unmap gives the texture back, after the stream's work so far.
func (s Stream) Unmap(r Resource) error {
	return cuGraphicsUnmapResources.ask(1, uintptr(unsafe.Pointer(&r)), uintptr(s))
}

// An Array is a CUarray, with what the driver says of it.
type Array struct {
	handle uintptr
	Size   image.Point
	Texel  int // in bytes, or 0 for a format that is newer than CUDA 10.2
}

// sampleSizes holds the size of each CUarray_format.
var sampleSizes = map[uint32]int{0x01: 1, 0x02: 2, 0x03: 4, 0x08: 1, 0x09: 2, 0x0A: 4, 0x10: 2, 0x20: 4}

// Array returns the first level of a mapped texture. It may be another one after each Map.
func (r Resource) Array() (a Array, err error) {
	if err := cuGraphicsSubResourceGetMappedArray.ask(uintptr(unsafe.Pointer(&a.handle)), uintptr(r), 0, 0); err != nil {
		return a, err
	}
	var d struct { // CUDA_ARRAY_DESCRIPTOR
		width, height    int
		format, channels uint32
	}
	err = cuArrayGetDescriptor.ask(uintptr(unsafe.Pointer(&d)), a.handle)
	a.Size, a.Texel = image.Pt(d.width, max(d.height, 1)), sampleSizes[d.format]*int(d.channels)
	return a, err
}

// ArrayPitch divides the strides that copies from an array are sure to take, as it does those of cuMemAllocPitch.
const ArrayPitch = 512

// CopyArray queues the copy of an array, whose texels have that size, to device memory.
func (s Stream) CopyArray(dst Address, stride int, src Array, texel int) error {
	const arrayMemory = 3
	c := memcpy2D{
		src:   memcpyEnd{memoryType: arrayMemory, array: src.handle},
		dst:   memcpyEnd{memoryType: DeviceMemory, device: dst, pitch: stride},
		width: src.Size.X * texel, height: src.Size.Y,
	}
	if err := cuMemcpy2DAsync.call(uintptr(unsafe.Pointer(&c)), uintptr(s)); err != nil {
		return within(err, "of %d rows of %d bytes, from an array of %dx%d texels of %d bytes, to device %#x (stride %d)",
			c.height, c.width, src.Size.X, src.Size.Y, src.Texel, dst, stride)
	}
	return nil
}
