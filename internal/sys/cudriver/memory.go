package cudriver

import "unsafe"

var (
	cuMemAlloc                = declare("cuMemAlloc_v2", "& bytes")
	cuMemFree                 = declare("cuMemFree_v2", "*address")
	cuMemHostAlloc            = declare("cuMemHostAlloc", "& bytes flags")
	cuMemFreeHost             = declare("cuMemFreeHost", "*host")
	cuMemHostRegister         = declare("cuMemHostRegister_v2", "*host bytes flags")
	cuMemHostUnregister       = declare("cuMemHostUnregister", "*host")
	cuMemHostGetDevicePointer = declare("cuMemHostGetDevicePointer_v2", "& *host flags")
	cuMemsetD8Async           = declare("cuMemsetD8Async", "*address value bytes *stream")
	cuMemcpyHtoDAsync         = declare("cuMemcpyHtoDAsync_v2", "*dst *host bytes *stream")
	cuMemcpyDtoHAsync         = declare("cuMemcpyDtoHAsync_v2", "*host *src bytes *stream")
	cuMemcpy2DAsync           = declare("cuMemcpy2DAsync_v2", "& *stream")
)

// An Address is a CUdeviceptr.
type Address uint64

// deviceMap is the flag, the same for allocating and registering, that lets kernels reach host memory.
const deviceMap = 2

// Alloc allocates device memory.
func Alloc(size int) (a Address, err error) {
	err = cuMemAlloc.call(uintptr(unsafe.Pointer(&a)), uintptr(size))
	return a, err
}

// Free frees what Alloc returned.
func Free(a Address) error { return cuMemFree.call(uintptr(a)) }

// AllocHost allocates pinned host memory.
func AllocHost(size int) ([]byte, error) {
	var p *byte
	if err := cuMemHostAlloc.call(uintptr(unsafe.Pointer(&p)), uintptr(size), deviceMap); err != nil {
		return nil, err
	}
	return unsafe.Slice(p, size), nil
}

// FreeHost frees what AllocHost returned.
func FreeHost(host []byte) error { return cuMemFreeHost.call(uintptr(unsafe.Pointer(&host[0]))) }

// Register pins host memory in place. If it is Go's, the caller holds it in a runtime.Pinner.
func Register(host []byte) error {
	return cuMemHostRegister.call(uintptr(unsafe.Pointer(&host[0])), uintptr(len(host)), deviceMap)
}

// Unregister undoes Register.
func Unregister(host []byte) error {
	return cuMemHostUnregister.call(uintptr(unsafe.Pointer(&host[0])))
}

// AddressOf returns the address at which kernels reach pinned host memory.
func AddressOf(host []byte) (a Address, err error) {
	err = cuMemHostGetDevicePointer.call(uintptr(unsafe.Pointer(&a)), uintptr(unsafe.Pointer(&host[0])), 0)
	return a, err
}

// Clear queues the zeroing of device memory.
func (s Stream) Clear(a Address, size int) error {
	return cuMemsetD8Async.call(uintptr(a), 0, uintptr(size), uintptr(s))
}

// A Transfer is a rectangle of bytes that moves between pinned host memory and the device. Its strides are positive.
type Transfer struct {
	ToDevice                 bool
	Host                     []byte
	Device                   Address
	HostStride, DeviceStride int
	Width, Height            int
}

// memcpy2D is CUDA_MEMCPY2D.
type memcpy2D struct {
	src, dst      memcpyEnd
	width, height int
}

type memcpyEnd struct {
	_, _       int // where to start
	memoryType MemoryType
	host       *byte
	device     Address
	array      uintptr
	pitch      int
}

// Copy queues a transfer.
func (s Stream) Copy(t Transfer) error {
	if size := uintptr(t.Width * t.Height); t.Height == 1 || t.HostStride == t.Width && t.DeviceStride == t.Width {
		if t.ToDevice {
			return cuMemcpyHtoDAsync.call(uintptr(t.Device), uintptr(unsafe.Pointer(&t.Host[0])), size, uintptr(s))
		}
		return cuMemcpyDtoHAsync.call(uintptr(unsafe.Pointer(&t.Host[0])), uintptr(t.Device), size, uintptr(s))
	}
	c := memcpy2D{
		src:   memcpyEnd{memoryType: HostMemory, host: &t.Host[0], pitch: t.HostStride},
		dst:   memcpyEnd{memoryType: DeviceMemory, device: t.Device, pitch: t.DeviceStride},
		width: t.Width, height: t.Height,
	}
	if !t.ToDevice {
		c.src, c.dst = c.dst, c.src
	}
	if err := cuMemcpy2DAsync.call(uintptr(unsafe.Pointer(&c)), uintptr(s)); err != nil {
		return within(err, "of %d rows of %d bytes between host %p (stride %d) and device %#x (stride %d)",
			t.Height, t.Width, t.Host, t.HostStride, t.Device, t.DeviceStride)
	}
	return nil
}
