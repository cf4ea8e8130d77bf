package endurance

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestGaugeSeesLeaks(t *testing.T) {
	g := &Gauge{t: t}
	var kept []any
	mapped := func(size, flags int) {
		memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_ANONYMOUS)
		g.must(err)
		t.Cleanup(func() { g.must(unix.Munmap(memory)) })
		for i := 0; i < size; i += os.Getpagesize() {
			memory[i] = 1
		}
	}
	for _, c := range []struct {
		resource string
		leak     func(int)
	}{
		{"on the host", func(int) { mapped(64<<10, unix.MAP_PRIVATE) }},
		{"Go's heap", func(int) { kept = append(kept, make([]byte, 4<<10)) }},
		{"mappings", func(int) { mapped(1, unix.MAP_SHARED) }},
		{"goroutines", func(int) { go func() { <-t.Context().Done() }() }},
		{"open files", func(int) {
			f, err := os.Open(os.DevNull)
			g.must(err)
			t.Cleanup(func() { f.Close() })
		}},
	} {
		if growth := g.Growth(400, c.leak); growth.Leaks() == nil || !strings.Contains(growth.Leaks().Error(), c.resource) {
			t.Errorf("no leak of %q is seen in %v", c.resource, growth)
		}
	}
	runtime.KeepAlive(kept)
}
