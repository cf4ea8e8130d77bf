// Package fftplan plans the correlation of a frame with a pattern by float64 Fourier transforms, so that its cost does
// not grow with the pattern's area and integer sums still come out exact.
//
// The frame is cut into overlapping tiles, and two tiles share a transform as its real and imaginary parts. A sum is
// exact once rounded if the transform's error is below one half. Where the worst case could be larger, the pattern
// and the frame's squares are split into limbs of fewer bits, which are correlated one by one.
package fftplan

import (
	"math"
	"math/bits"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// MaxSide is the longest side of a tile.
const MaxSide = 8192

// A Tile is the size of the transforms. Its sides are powers of two.
type Tile struct{ Width, Height int }

// A Grid covers a score map with tiles.
type Grid struct {
	Tile
	// StepX and StepY are the size of the part of the map that one tile yields.
	StepX, StepY  int
	Columns, Rows int
}

// Pairs returns how many transforms it takes to cover the grid once.
func (g Grid) Pairs() int { return (g.Columns*g.Rows + 1) / 2 }

// Cover returns the cheapest grid for a score map, among those whose tiles are at least minSide a side.
func Cover(p *backend.Pattern, mapWidth, mapHeight, minSide int, cost func(Grid) float64) Grid {
	var best Grid
	bestCost := math.Inf(1)
	for w := max(minSide, ceilPow2(p.Width)); w <= MaxSide; w *= 2 {
		for h := max(minSide, ceilPow2(p.Height)); h <= MaxSide; h *= 2 {
			g := Grid{Tile: Tile{w, h}, StepX: w - p.Width + 1, StepY: h - p.Height + 1}
			g.Columns, g.Rows = (mapWidth+g.StepX-1)/g.StepX, (mapHeight+g.StepY-1)/g.StepY
			if c := cost(g); c < bestCost {
				best, bestCost = g, c
			}
		}
	}
	return best
}

func ceilPow2(n int) int { return 1 << bits.Len(uint(n-1)) }

// Error bounds the error of each value of a correlation, as a share of the product of its inputs' Euclidean norms.
//
// Percival (Math. Comp. 72, 2003) proves (3 + 3√5 + 3β/ε)·n·ε, to first order, for 2^n points and roots of unity that
// are off by β. The 16 here allows β = 2ε, which Root keeps to.
func (t Tile) Error() float64 {
	return 16 * float64(bits.Len(uint(t.Width*t.Height))) * 0x1p-53
}

// Root returns exp(−2πik/n) for a power of two n. Only angles up to 45° are evaluated, where they round least.
func Root(k, n int) complex128 {
	k, n = 8*(k&(n-1)), 8*n
	quadrant, rest := k/(n/4), k%(n/4)
	sin, cos := math.Sincos(2 * math.Pi * float64(min(rest, n/4-rest)) / float64(n))
	if rest > n/8 {
		sin, cos = cos, sin
	}
	for range quadrant {
		sin, cos = cos, -sin
	}
	return complex(cos, -sin)
}

// Limbs says how to split the inputs so that every correlation is exact. Float frames get one limb of each.
type Limbs struct {
	// Pattern[i] holds planes like the pattern's, which count 2^(i×PatternBits) times.
	Pattern     [][][]float64
	PatternBits int
	// A pixel's sum of squares is cut into Squares limbs of SquareBits bits each, lowest first.
	Squares, SquareBits int
}

// Split returns the fewest limbs that are exact with this tile, whatever the frame holds.
// A frame's own samples, correlated with the mask, are always exact unsplit.
func Split(p *backend.Pattern, t Tile) Limbs {
	limbs := Limbs{Pattern: [][][]float64{p.Planes}, Squares: 1}
	if p.Frames == pixel.Float32 {
		return limbs
	}
	// The largest product of a sample's bound and a kernel's norm that two full tiles allow.
	budget := 0.499 / (t.Error() * math.Sqrt(float64(2*t.Width*t.Height)))
	white := p.Frames.Max()

	squareBits := bits.Len64(uint64(white*white) * uint64(len(p.Planes)))
	allowed := int(math.Log2(budget / math.Sqrt(float64(p.Count))))
	limbs.Squares = (squareBits + allowed - 1) / allowed
	limbs.SquareBits = (squareBits + limbs.Squares - 1) / limbs.Squares

	var largest float64
	for _, plane := range p.Planes {
		largest = max(largest, slices.Max(plane), -slices.Min(plane))
	}
	patternBits := bits.Len64(uint64(largest))
	tooLarge := func(planes [][]float64) bool { return white*normSum(planes) > budget }
	for n := 2; slices.ContainsFunc(limbs.Pattern, tooLarge); n++ {
		limbs.PatternBits = (patternBits + n - 1) / n
		limbs.Pattern = splitPlanes(p.Planes, n, limbs.PatternBits)
	}
	return limbs
}

// normSum adds up the planes' norms, because the channels' errors add up in their shared inverse transform.
func normSum(planes [][]float64) float64 {
	var total float64
	for _, plane := range planes {
		var squares float64
		for _, v := range plane {
			squares += v * v
		}
		total += math.Sqrt(squares)
	}
	return total
}

// splitPlanes makes n limbs. All but the last are centred on zero, which halves their norms.
func splitPlanes(planes [][]float64, n, limbBits int) [][][]float64 {
	limbs := make([][][]float64, n)
	for _, plane := range planes {
		rest := slices.Clone(plane)
		for i := range n - 1 {
			low := make([]float64, len(rest))
			for j, v := range rest {
				high := (int64(v) + 1<<(limbBits-1)) >> limbBits
				low[j], rest[j] = float64(int64(v)-high<<limbBits), float64(high)
			}
			limbs[i] = append(limbs[i], low)
		}
		limbs[n-1] = append(limbs[n-1], rest)
	}
	return limbs
}
