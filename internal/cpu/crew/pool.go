package crew

import (
	"sync"
	"unsafe"
)

// A Pool lends scratch memory. Its zero value is ready for use. T holds no pointers.
type Pool[T any] struct{ free sync.Pool }

// Get returns n values with any content, aligned as by Aligned. The pointer goes back to Put.
func (p *Pool[T]) Get(n int) *[]T {
	if s, ok := p.free.Get().(*[]T); ok && cap(*s) >= n {
		*s = (*s)[:n]
		return s
	}
	return new(Aligned[T](n))
}

// Put takes back what Get lent.
func (p *Pool[T]) Put(s *[]T) { p.free.Put(s) }

// CacheLine is the size of a cache line, and of the widest vector.
const CacheLine = 64

// Aligned returns n zeros that start on a cache line. T holds no pointers.
func Aligned[T any](n int) []T {
	var value T
	mem := make([]byte, n*int(unsafe.Sizeof(value))+CacheLine)
	start := -uintptr(unsafe.Pointer(&mem[0])) % CacheLine
	return unsafe.Slice((*T)(unsafe.Pointer(&mem[start])), n)
}
