package cuda

import (
	"math/bits"
	"slices"

	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// A block of the transform kernels holds 2^blockBits points.
const (
	blockBits  = 11
	pointBytes = 16
)

func batchOf(g fftplan.Grid, first, pairs int) kernels.Batch {
	return kernels.Batch{
		XBits: log2(g.Width), YBits: log2(g.Height), StepX: int32(g.StepX), StepY: int32(g.StepY),
		Columns: int32(g.Columns), Tiles: int32(g.Columns * g.Rows), First: int32(first), Pairs: int32(pairs),
	}
}

func log2(n int) int32 { return int32(bits.TrailingZeros(uint(n))) }

// An fftPass takes some bits of a point's index, from low, in the dimension whose bits start at base.
type fftPass struct{ low, bits, base int32 }

// passesOf returns the passes of a forward transform: rows and then columns, each from its highest bits.
func passesOf(t fftplan.Tile) []fftPass {
	passes := make([]fftPass, 0, 4)
	add := func(base, bits, most int32) {
		if bits > most {
			passes = append(passes, fftPass{base + bits/2, bits - bits/2, base})
			bits /= 2
		}
		passes = append(passes, fftPass{base, bits, base})
	}
	add(0, log2(t.Width), blockBits)
	// A block takes at least two columns, which fill a sector of memory.
	add(log2(t.Width), log2(t.Height), blockBits-1)
	return passes
}

func rootsOf(t fftplan.Tile) []complex128 {
	roots := make([]complex128, max(t.Width, t.Height))
	for n := 1; n < len(roots); n *= 2 {
		for k := range n {
			roots[n+k] = fftplan.Root(k, 2*n)
		}
	}
	return roots
}

// forward queues the transform of some planes. first queues the first pass, which also fetches the points.
func forward(q *queue, t kernels.Transform, planes int, first func(kernels.Transform, cudriver.Grid)) {
	queuePasses(q, t, "fft_forward", passesOf(tileOf(t.Batch)), planes, first)
}

// inverse is the same the other way.
func inverse(q *queue, t kernels.Transform, planes int, first func(kernels.Transform, cudriver.Grid)) {
	passes := passesOf(tileOf(t.Batch))
	slices.Reverse(passes)
	queuePasses(q, t, "fft_inverse", passes, planes, first)
}

func tileOf(b kernels.Batch) fftplan.Tile {
	return fftplan.Tile{Width: 1 << b.XBits, Height: 1 << b.YBits}
}

func queuePasses(q *queue, t kernels.Transform, stem string, passes []fftPass, planes int, first func(kernels.Transform, cudriver.Grid)) {
	grid := cudriver.Grid{X: 1 << (t.Batch.XBits + t.Batch.YBits - blockBits), Y: int(t.Batch.Pairs), Z: planes, Threads: 256}
	for i, pass := range passes {
		if t.Low, t.Bits, t.Base = pass.low, pass.bits, pass.base; i == 0 {
			first(t, grid)
		} else {
			launch(q, kernel{source: "fft", stem: stem}, grid, t)
		}
	}
}
