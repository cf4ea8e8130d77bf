// Package half reads IEEE 754 half floats, which files and textures hold but no frame does.
package half

import "math"

// Float32 returns the value of a half float. A NaN keeps its sign and payload.
func Float32(h uint16) float32 {
	sign, rest := uint32(h>>15)<<31, uint32(h&0x7FFF)<<13
	if h&0x7C00 == 0x7C00 {
		return math.Float32frombits(sign | 0x7F800000 | rest)
	}
	// The product moves the exponent's bias from 15 to 127, and is exact for subnormal numbers too.
	return math.Float32frombits(sign|rest) * 0x1p112
}
