// Package int128 has the little 128-bit arithmetic that exact variances need.
package int128

import "math/bits"

// An Int is a signed integer in two's complement.
type Int struct{ hi, lo uint64 }

// From widens v.
func From(v int64) Int { return Int{uint64(v >> 63), uint64(v)} }

// Mul returns a × b.
func Mul(a, b int64) Int {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int{hi - uint64(a>>63&b) - uint64(b>>63&a), lo}
}

// Add returns a + b.
func (a Int) Add(b Int) Int {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return Int{a.hi + b.hi + carry, lo}
}

// Sub returns a − b.
func (a Int) Sub(b Int) Int {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	return Int{a.hi - b.hi - borrow, lo}
}

// Float64 returns the float64 nearest to a, whose magnitude must be below 2^101.
func (a Int) Float64() float64 {
	// Both parts convert exactly, which leaves the one rounding of their sum.
	high, low := int64(a.hi<<16|a.lo>>48), int64(a.lo&(1<<48-1))
	return float64(high)*0x1p48 + float64(low)
}
