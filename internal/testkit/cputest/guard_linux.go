package cputest

import (
	"os"
	"syscall"
	"testing"
)

// Guarded returns whole pages that hold at least n bytes, between pages that fault when touched.
func Guarded(t *testing.T, n int) []byte {
	page := os.Getpagesize()
	n += -n & (page - 1)
	mem, err := syscall.Mmap(-1, 0, n+2*page, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(mem) })
	if err := syscall.Mprotect(mem[page:page+n], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return mem[page : page+n : page+n]
}
