package int128

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func (a Int) big() *big.Int {
	v := big.NewInt(int64(a.hi))
	return v.Lsh(v, 64).Add(v, new(big.Int).SetUint64(a.lo))
}

func TestArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	edges := []int64{0, 1, -1, math.MaxInt64, math.MinInt64 + 1, 1 << 32, -1 << 32, 1<<32 - 1}
	draw := func() int64 {
		if r.IntN(4) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return int64(r.Uint64()) >> r.IntN(64)
	}
	for range 20000 {
		a, b, c, d, e := draw(), draw(), draw(), draw(), draw()
		want := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		want.Sub(want, new(big.Int).Mul(big.NewInt(c), big.NewInt(d))).Add(want, big.NewInt(e))
		if got := Mul(a, b).Sub(Mul(c, d)).Add(From(e)).big(); got.Cmp(want) != 0 {
			t.Fatalf("%d×%d − %d×%d + %d: got %v, want %v", a, b, c, d, e, got, want)
		}
	}
}

func TestFloat64RoundsToNearestEven(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		// An odd number of 54 bits lies halfway between two floats, however far it is shifted.
		halfway := (1<<53 | r.Int64N(1<<53) | 1) * (1 - 2*r.Int64N(2))
		for _, a := range []Int{
			Mul(halfway, 1<<r.IntN(47)).Add(From(r.Int64N(3) - 1)),
			Mul(int64(r.Uint64())>>(13+r.IntN(51)), int64(r.Uint64())>>(13+r.IntN(51))),
		} {
			if want, _ := new(big.Float).SetInt(a.big()).Float64(); a.Float64() != want {
				t.Fatalf("%v: got %v, want %v", a.big(), a.Float64(), want)
			}
		}
	}
}
