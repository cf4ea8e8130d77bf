package backend

import "math"

// Median replaces each sample with the middle one of its lane in a square around it. Past the edges, the edge pixel
// repeats. Dst has Src's size and format, and lies apart from it. Floats are sorted by their SortKey.
type Median struct {
	Dst, Src Surface
	Size     int // 3 or 5
}

// SortKey returns a number that sorts as v does, with −0 below +0, and every NaN the same and above +Inf.
func SortKey(v float32) uint32 {
	bits := math.Float32bits(Canonical(v))
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// FloatOf undoes SortKey.
func FloatOf(key uint32) float32 {
	return math.Float32frombits(key ^ (uint32(int32(^key)>>31) | 1<<31))
}
