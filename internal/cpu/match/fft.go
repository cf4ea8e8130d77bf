package match

import (
	"math/bits"
	"sync"

	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
)

// The transform treats a strip as a polynomial, and takes its remainders by ever smaller factors of xⁿ − 1. Block k of
// any level is the remainder by xᵐ − r, where r turns by the binary fraction that k's bits spell backwards. So a whole
// block shares one twiddle, the fourth root of r, and one table serves every length. The spectrum comes out in
// bit-reversed order, which a product of spectra doesn't mind.
var twiddles = sync.OnceValue(func() []kernel.Twiddle {
	const blocks = fftplan.MaxSide / 4
	table := make([]kernel.Twiddle, blocks)
	for k := range table {
		turn := int(bits.Reverse(uint(k)) >> bits.LeadingZeros(blocks-1))
		for i := range table[k] {
			table[k][i] = fftplan.Root((i+1)*turn, fftplan.MaxSide)
		}
	}
	return table
})

// cachedCells is the longest block that stays in the first-level cache. Longer ones are finished a quarter at a time.
const cachedCells = 128

// forward replaces each lane of a strip, whose length is a power of two, with its spectrum.
func forward(k kernel.Strips, strip []kernel.Cell) {
	if isPowerOf4(len(strip)) {
		forwardBlocks(k, strip, 0, 1)
		return
	}
	k.Radix2(strip)
	forwardBlocks(k, strip, 0, 2)
}

// forwardBlocks finishes the transform of a strip that holds n blocks, numbered from first.
func forwardBlocks(k kernel.Strips, strip []kernel.Cell, first, n int) {
	switch size := len(strip) / n; {
	case size == 1:
	case n > 1 && len(strip) > cachedCells:
		for i := range n {
			forwardBlocks(k, strip[i*size:][:size], first+i, 1)
		}
	default:
		k.Forward4(strip, twiddles()[first:][:n])
		forwardBlocks(k, strip, 4*first, 4*n)
	}
}

// inverse undoes forward, but for a factor of the strip's length.
func inverse(k kernel.Strips, strip []kernel.Cell) {
	if isPowerOf4(len(strip)) {
		inverseBlocks(k, strip, 0, 1)
		return
	}
	inverseBlocks(k, strip, 0, 2)
	k.Radix2(strip)
}

func inverseBlocks(k kernel.Strips, strip []kernel.Cell, first, n int) {
	switch size := len(strip) / n; {
	case size == 1:
	case n > 1 && len(strip) > cachedCells:
		for i := range n {
			inverseBlocks(k, strip[i*size:][:size], first+i, 1)
		}
	default:
		inverseBlocks(k, strip, 4*first, 4*n)
		k.Inverse4(strip, twiddles()[first:][:n])
	}
}

func isPowerOf4(n int) bool { return bits.TrailingZeros(uint(n))%2 == 0 }
