package cuda

import (
	"math/bits"
	"slices"

	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// A block of the transform kernels holds 2^blockBits points.
const (
	blockBits  = 11
	pointBytes = 16
)

type batch struct {
	xBits, yBits                 int32
	stepX, stepY, columns, tiles int32
	first, pairs                 int32
}

func batchOf(g fftplan.Grid, first, pairs int) batch {
	return batch{log2(g.Width), log2(g.Height), int32(g.StepX), int32(g.StepY), int32(g.Columns), int32(g.Columns * g.Rows), int32(first), int32(pairs)}
}

func log2(n int) int32 { return int32(bits.TrailingZeros(uint(n))) }

// An fftPass takes some bits of a point's index, from low, in the dimension whose bits start at base.
type fftPass struct{ low, bits, base int32 }

type transform struct {
	data, roots cudriver.Address
	batch       batch
	fftPass
}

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
func forward(q *queue, t transform, planes int, first func(transform, cudriver.Grid)) {
	t.queue(q, "fft_forward", t.passes(), planes, first)
}

// inverse is the same the other way.
func inverse(q *queue, t transform, planes int, first func(transform, cudriver.Grid)) {
	passes := t.passes()
	slices.Reverse(passes)
	t.queue(q, "fft_inverse", passes, planes, first)
}

func (t transform) passes() []fftPass {
	return passesOf(fftplan.Tile{Width: 1 << t.batch.xBits, Height: 1 << t.batch.yBits})
}

func (t transform) queue(q *queue, stem string, passes []fftPass, planes int, first func(transform, cudriver.Grid)) {
	grid := cudriver.Grid{X: 1 << (t.batch.xBits + t.batch.yBits - blockBits), Y: int(t.batch.pairs), Z: planes, Threads: 256}
	t.fftPass = passes[0]
	first(t, grid)
	for _, t.fftPass = range passes[1:] {
		launch(q, kernel{source: "fft", stem: stem}, grid, t)
	}
}
