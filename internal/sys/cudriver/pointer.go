package cudriver

import "unsafe"

var cuPointerGetAttributes = declare("cuPointerGetAttributes", "count & & *address")

// A MemoryType is a CUmemorytype.
type MemoryType uint32

// The types of memory. Host memory is known to the driver only if it is pinned.
const (
	UnknownMemory MemoryType = iota
	HostMemory
	DeviceMemory
)

// An Allocation is what the driver knows about an address.
type Allocation struct {
	Type    MemoryType
	Managed uint32 // not 0 if the host can reach it too
	Ordinal int32
	Context Context // 0 for memory that belongs to the device rather than to a context
	// ID is never given to another allocation of the process, even one at the same address.
	ID    uint64
	Start Address
	Size  int
}

// Lookup returns the allocation that holds an address. It needs no context.
func Lookup(address Address) (Allocation, error) {
	q := new(struct {
		Allocation
		attributes [7]uint32
		results    [7]unsafe.Pointer
	})
	q.attributes = [...]uint32{2, 8, 9, 1, 7, 11, 12}
	q.results = [...]unsafe.Pointer{
		unsafe.Pointer(&q.Type), unsafe.Pointer(&q.Managed), unsafe.Pointer(&q.Ordinal), unsafe.Pointer(&q.Context),
		unsafe.Pointer(&q.ID), unsafe.Pointer(&q.Start), unsafe.Pointer(&q.Size),
	}
	err := cuPointerGetAttributes.call(uintptr(len(q.attributes)),
		uintptr(unsafe.Pointer(&q.attributes)), uintptr(unsafe.Pointer(&q.results)), uintptr(address))
	return q.Allocation, err
}
