package fftplan

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func precise(v float64) *big.Float { return big.NewFloat(v).SetPrec(200) }

func product(a, b *big.Float) *big.Float { return precise(0).Mul(a, b) }

// The reference halves a right angle with square roots and steps round the circle, so it needs neither π nor a sine.
func TestRootIsWithinTwoEpsilon(t *testing.T) {
	stepCos, stepSin := precise(0), precise(1)
	for n := 4; n < MaxSide; n *= 2 {
		stepCos.Sqrt(product(stepCos.Add(stepCos, precise(1)), precise(0.5)))
		stepSin.Quo(stepSin, product(stepCos, precise(2)))
	}
	cos, sin := precise(1), precise(0)
	for k := range MaxSide {
		root := Root(k, MaxSide)
		re, _ := precise(0).Sub(precise(real(root)), cos).Float64()
		im, _ := precise(0).Add(precise(imag(root)), sin).Float64()
		if off := math.Hypot(re, im) / 0x1p-53; off > 2 {
			t.Errorf("Root(%d, %d) = %v is off by %.2f ε", k, MaxSide, root, off)
		}
		for n := MaxSide; n > 0 && k%(MaxSide/n) == 0; n /= 2 {
			if j := k / (MaxSide / n); Root(j, n) != root || Root(j+3*n, n) != root {
				t.Errorf("Root(%d, %d) = %v, want %v", j, n, Root(j, n), root)
			}
		}
		cos, sin = precise(0).Sub(product(cos, stepCos), product(sin, stepSin)), precise(0).Add(product(sin, stepCos), product(cos, stepSin))
	}
}

func TestCover(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	area := func(g Grid) float64 { return float64(g.Columns * g.Rows * g.Width * g.Height) }
	for range 500 {
		p := &backend.Pattern{Width: 1 + r.IntN(1<<r.IntN(13)), Height: 1 + r.IntN(1<<r.IntN(13))}
		width, height, least := 1+r.IntN(1<<r.IntN(21)), 1+r.IntN(1<<r.IntN(11)), math.Inf(1)
		g := Cover(p, width, height, 16, func(g Grid) float64 {
			least = min(least, area(g))
			return area(g)
		})
		covers := func(side, pattern, step, tiles, length int) bool {
			return side >= 16 && side <= MaxSide && side&(side-1) == 0 && step+pattern-1 == side && (tiles-1)*step < length && length <= tiles*step
		}
		if !covers(g.Width, p.Width, g.StepX, g.Columns, width) || !covers(g.Height, p.Height, g.StepY, g.Rows, height) || area(g) != least {
			t.Fatalf("a %dx%d pattern with a %dx%d map: got %+v", p.Width, p.Height, width, height, g)
		}
	}
}

func TestSplitIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	samples := map[string]func() float64{
		"white":     func() float64 { return 65535 },
		"bytes":     func() float64 { return float64(r.IntN(256)) },
		"quantized": func() float64 { return math.Round(r.NormFloat64() * 0x1p20) },
	}
	for name, sample := range samples {
		for _, frames := range []pixel.Type{pixel.Uint8, pixel.Uint16} {
			for _, c := range []struct{ side, planes, tile int }{{1, 1, 16}, {60, 3, 256}, {300, 1, 1024}, {200, 3, MaxSide}} {
				p := &backend.Pattern{Width: c.side, Height: c.side, Frames: frames, Count: int64(c.side * c.side)}
				for range c.planes {
					plane := make([]float64, p.Count)
					for i := range plane {
						plane[i] = sample()
					}
					p.Planes = append(p.Planes, plane)
				}
				t.Run(fmt.Sprint(name, frames, c), func(t *testing.T) { checkSplit(t, p, Tile{c.tile, c.tile}) })
			}
		}
	}
}

func checkSplit(t *testing.T, p *backend.Pattern, tile Tile) {
	limbs := Split(p, tile)
	// worst is the error of a correlation of two tiles, full of the given value, with a kernel of the given norm.
	worst := func(value, norm float64) float64 {
		return tile.Error() * value * math.Sqrt(float64(2*tile.Width*tile.Height)) * norm
	}
	norms := make([]float64, len(limbs.Pattern))
	for c, plane := range p.Planes {
		joined := make([]int64, len(plane))
		for i, limb := range limbs.Pattern {
			var squares float64
			for j, v := range limb[c] {
				joined[j] += int64(v) << (i * limbs.PatternBits)
				squares += v * v
			}
			norms[i] += math.Sqrt(squares)
		}
		for j, v := range plane {
			if float64(joined[j]) != v {
				t.Fatalf("plane %d, sample %d: the limbs give %d, want %v", c, j, joined[j], v)
			}
		}
	}
	white := p.Frames.Max()
	for i, norm := range norms {
		if e := worst(white, norm); e >= 0.5 {
			t.Errorf("limb %d of the pattern may err by %v", i, e)
		}
	}
	if math.Ldexp(1, limbs.Squares*limbs.SquareBits) <= white*white*float64(len(p.Planes)) {
		t.Errorf("%d limbs of %d bits cannot hold a pixel's squares", limbs.Squares, limbs.SquareBits)
	}
	if e := worst(math.Ldexp(1, limbs.SquareBits), math.Sqrt(float64(p.Count))); e >= 0.5 {
		t.Errorf("a limb of the squares may err by %v", e)
	}
}

// Split leaves a frame's own samples whole, which must be safe for the largest mask in the largest tile.
func TestMaskSumsNeedNoLimbs(t *testing.T) {
	if e := (Tile{MaxSide, MaxSide}).Error() * 65535 * math.Sqrt(2*MaxSide*MaxSide) * 4096; e >= 0.5 {
		t.Errorf("a sum may err by %v", e)
	}
}
