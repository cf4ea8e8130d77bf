package cudriver

import (
	"bytes"
	"unsafe"
)

var (
	cuInit                    = declare("cuInit", "flags")
	cuDriverGetVersion        = declare("cuDriverGetVersion", "&")
	cuDeviceTotalMem          = declare("cuDeviceTotalMem_v2", "& device")
	cuDevicePrimaryCtxRetain  = declare("cuDevicePrimaryCtxRetain", "& device")
	cuDevicePrimaryCtxRelease = declare("cuDevicePrimaryCtxRelease", "device")
	cuDeviceGetCount          = declare("cuDeviceGetCount", "&")
	cuDeviceGet               = declare("cuDeviceGet", "& ordinal")
	cuDeviceGetName           = declare("cuDeviceGetName", "& length device")
	cuDeviceGetAttribute      = declare("cuDeviceGetAttribute", "& attribute device")
	cuCtxCreate               = declare("cuCtxCreate_v2", "& flags device")
	cuCtxDestroy              = declare("cuCtxDestroy_v2", "*context")
	cuCtxPushCurrent          = declare("cuCtxPushCurrent_v2", "*context")
	cuCtxPopCurrent           = declare("cuCtxPopCurrent_v2", "&")
)

// A Device is a CUdevice.
type Device int32

// An Attribute is a CUdevice_attribute.
type Attribute int32

// The attributes that the back end reads.
const (
	Multiprocessors     Attribute = 16
	CapabilityMajor     Attribute = 75
	CapabilityMinor     Attribute = 76
	SingleToDoubleRatio Attribute = 87
	ConcurrentManaged   Attribute = 89
	CanRegister         Attribute = 99
)

// Version returns the newest CUDA that the driver supports, as 1000 × major + 10 × minor.
func Version() (int, error) {
	var v int32
	err := cuDriverGetVersion.call(uintptr(unsafe.Pointer(&v)))
	return int(v), err
}

// DeviceCount returns the number of GPUs.
func DeviceCount() (int, error) {
	var n int32
	err := cuDeviceGetCount.call(uintptr(unsafe.Pointer(&n)))
	return int(n), err
}

// DeviceAt returns the GPU with that ordinal.
func DeviceAt(ordinal int) (d Device, err error) {
	err = cuDeviceGet.call(uintptr(unsafe.Pointer(&d)), uintptr(ordinal))
	return d, err
}

// Name returns the GPU's model.
func (d Device) Name() (string, error) {
	var buffer [256]byte
	err := cuDeviceGetName.call(uintptr(unsafe.Pointer(&buffer)), uintptr(len(buffer)), uintptr(d))
	name, _, _ := bytes.Cut(buffer[:], []byte{0})
	return string(name), err
}

// Attribute returns one of the GPU's attributes.
func (d Device) Attribute(a Attribute) (int, error) {
	var v int32
	err := cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&v)), uintptr(a), uintptr(d))
	return int(v), err
}

// Memory returns the GPU's memory in bytes.
func (d Device) Memory() (bytes int, err error) {
	err = cuDeviceTotalMem.call(uintptr(unsafe.Pointer(&bytes)), uintptr(d))
	return bytes, err
}

// A Context is a CUcontext.
type Context uintptr

// NewContext creates a private context, and pushes it on the calling thread.
func (d Device) NewContext() (c Context, err error) {
	const mapHost = 8
	err = cuCtxCreate.call(uintptr(unsafe.Pointer(&c)), mapHost, uintptr(d))
	return c, err
}

// RetainPrimary returns the context that the CUDA runtime uses, starting it if need be. It does not become current.
func (d Device) RetainPrimary() (c Context, err error) {
	err = cuDevicePrimaryCtxRetain.call(uintptr(unsafe.Pointer(&c)), uintptr(d))
	return c, err
}

// ReleasePrimary undoes RetainPrimary, and is needed even after a reset.
func (d Device) ReleasePrimary() error { return cuDevicePrimaryCtxRelease.call(uintptr(d)) }

// Push makes the context current on the calling thread, to which the goroutine must be locked until PopContext.
func (c Context) Push() error { return cuCtxPushCurrent.call(uintptr(c)) }

// PopContext gives the thread back the context it had before.
func PopContext() error { return cuCtxPopCurrent.call(0) }

// Destroy frees the context and everything in it.
func (c Context) Destroy() error { return cuCtxDestroy.call(uintptr(c)) }
