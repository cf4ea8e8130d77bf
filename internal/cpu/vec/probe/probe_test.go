package probe

import (
	"bytes"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

func eachISA(t *testing.T, test func(*testing.T, vec.ISA)) {
	cputest.EachSet(t, func(t *testing.T, set kernel.Set) { test(t, vec.Named(set.Name())) }, "avx2", "avx512", "neon")
}

func counting(memory []byte) []byte {
	for i := range memory {
		memory[i] = byte(i * i / 7)
	}
	return memory
}

// atEachDepth calls f on new goroutines, whose stacks are small, with every alignment of the stack.
func atEachDepth(f func()) {
	for depth := range 16 {
		done := make(chan struct{})
		go func() {
			defer close(done)
			descend(depth, f)
		}()
		<-done
	}
}

func descend(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	descend(depth-1, f)
}

func TestArithmetic(t *testing.T) {
	eachISA(t, func(t *testing.T, isa vec.ISA) {
		src, dst := counting(cputest.Guarded(t, 77)), make([]byte, 2*77)
		src = src[len(src)-77:]
		Scale.Run(isa, &Args{Small: 5, Dst: vec.Rows{Top: &dst[0]}, Src: vec.Rows{Top: &src[0]}, Count: 77, Factors: [2]float32{601, -900}})
		for i, got := range pixel.Samples[uint16](dst) {
			rounded := min(max(math.RoundToEven((float64(src[i])*601-900)/2), 0), 65535)
			if want := uint16(int(rounded)*40000>>16 + 13); got != want {
				t.Errorf("%d is scaled to %d, want %d", src[i], got, want)
			}
		}

		n := isa.Width()
		factors := make([]int16, 2*n)
		for i := range factors {
			factors[i] = int16(i*i%41 - 20)
		}
		Dot.Run(isa, &Args{Dst: vec.Rows{Top: &dst[0]}, Src: vec.RowsOf(pixel.Wrap(factors, n, 2, pixel.Gray))})
		for i := range n / 2 {
			sum := factors[2*i]*factors[n+2*i] + factors[2*i+1]*factors[n+2*i+1]
			if dst[i] != byte(min(max(sum, 0), 255)) || dst[n/2+i] != byte(min(max(-sum, 0), 255)) {
				t.Errorf("%d and its negative are packed as %d and %d", sum, dst[i], dst[n/2+i])
			}
		}
	})
}

func TestStackGrows(t *testing.T) {
	eachISA(t, func(t *testing.T, isa vec.ISA) {
		src := counting(make([]byte, 1000*isa.Width()))
		want := slices.Collect(slices.Chunk(src, isa.Width()))
		slices.Reverse(want)
		atEachDepth(func() {
			dst := make([]byte, len(src))
			Reverse.Run(isa, &Args{Dst: vec.Rows{Top: &dst[0]}, Src: vec.Rows{Top: &src[0]}, Count: 1000})
			if !bytes.Equal(dst, slices.Concat(want...)) {
				t.Error("the vectors are not reversed")
			}
		})
	})
}

// The C library turns a fault in its host's memory into an error.
func TestFaultsPanic(t *testing.T) {
	eachISA(t, func(t *testing.T, isa vec.ISA) {
		dst := make([]byte, 1000*isa.Width())
		for _, k := range []vec.Kernel[Args]{Scale, Dot, Reverse} {
			atEachDepth(func() {
				defer func() {
					runtime.GC()
					descend(10000, func() {})
					if stack := debug.Stack(); !bytes.Contains(stack, []byte("atEachDepth")) {
						t.Errorf("the stack ends early:\n%s", stack)
					}
					if _, ok := recover().(runtime.Error); !ok {
						t.Error("no fault")
					}
				}()
				k.Run(isa, &Args{Dst: vec.Rows{Top: &dst[0]}, Count: 1000})
			})
		}
	})
}
