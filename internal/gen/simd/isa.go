package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set. The kernels see masks as vectors of all ones or all zeros, as AVX2 has them, so the
// mask registers of AVX-512 never leave this file.
type isa struct {
	name      string
	width     int // of a vector, in bytes
	registers int
}

// sets is in the order of kernel.vector's index.
var sets = []isa{{"AVX2", ymm, 16}, {"AVX512", zmm, 32}}

// The sizes of the vector registers.
const (
	xmm = 16
	ymm = 32
	zmm = 64
)

func sizeOf(v vec) int { return int(v.Size()) }

func (r *routine) register(size int) vec {
	switch size {
	case xmm:
		return r.XMM()
	case ymm:
		return r.YMM()
	}
	return r.ZMM()
}

// Predicates of a comparison.
const (
	unordered    = 0x03
	less         = 0x11
	lessEqual    = 0x12
	greaterEqual = 0x1d
	notGreater   = 0x1a // also true of NaN
)

// compare32 returns the mask of the float32 lanes where a and b satisfy the predicate.
func (r *routine) compare32(a vec, predicate uint8, b op) vec {
	return r.compare(r.VCMPPS, r.VPMOVM2D, a, predicate, b)
}

// compare64 is compare32 for float64.
func (r *routine) compare64(a vec, predicate uint8, b op) vec {
	return r.compare(r.VCMPPD, r.VPMOVM2Q, a, predicate, b)
}

func (r *routine) compare(cmp, expand instruction, a vec, predicate uint8, b op) vec {
	if r.width == ymm {
		return r.do(cmp, a, b, operand.U8(predicate))
	}
	k := r.K()
	emit(cmp, k, a, b, operand.U8(predicate))
	return r.do(expand, k)
}

// choose returns yes where mask is set, and no elsewhere.
func (r *routine) choose(mask vec, yes op, no vec) vec {
	if r.width == ymm {
		return r.do(r.VBLENDVPS, no, yes, mask)
	}
	// The truth table, indexed by the bits no, mask and yes from high to low.
	const table = 0b1011_1000
	v := r.clone(no)
	emit(r.VPTERNLOGD, v, mask, yes, operand.U8(table))
	return v
}

// bits returns a bit for each float32 lane of a mask.
func (r *routine) bits(mask vec) reg.GPVirtual {
	bits := r.GP64()
	if r.width == ymm {
		r.VMOVMSKPS(mask, bits.As32())
		return bits
	}
	k := r.K()
	r.VPMOVD2M(mask, k)
	r.KMOVW(k, bits.As32())
	return bits
}

// halves returns the low and the high half of v.
func (r *routine) halves(v vec) [2]op {
	if sizeOf(v) == ymm {
		return [2]op{v.AsX(), r.sized(xmm, r.VEXTRACTF128, v, operand.U8(1))}
	}
	return [2]op{v.AsY(), r.sized(ymm, r.VEXTRACTF64X4, v, operand.U8(1))}
}

// joined is the reverse of halves.
func (r *routine) joined(halves [2]vec) vec {
	if r.width == ymm {
		return r.do(r.VINSERTF128, halves[0].AsY(), halves[1], operand.U8(1))
	}
	return r.do(r.VINSERTF64X4, halves[0].AsZ(), halves[1], operand.U8(1))
}

// gather returns a vector of the given size whose 16-byte pieces come from at(0), at(1) and so on.
func (r *routine) gather(size int, at func(piece int) mem) vec {
	var first, insert instruction
	switch size {
	case xmm:
		first = r.VMOVUPS
	case ymm:
		first, insert = r.VBROADCASTF128, r.VINSERTF128
	default:
		first, insert = r.VBROADCASTF32X4, r.VINSERTF32X4
	}
	v := r.sized(size, first, at(0))
	for piece := 1; piece < size/xmm; piece++ {
		emit(insert, v, v, at(piece), operand.U8(piece))
	}
	return v
}

// toFloat32 rounds a vector of float64 to half a vector.
func (r *routine) toFloat32(v vec) vec {
	if r.width == ymm {
		return r.sized(xmm, r.VCVTPD2PSY, v)
	}
	return r.sized(ymm, r.VCVTPD2PS, v)
}

// toInt32 truncates a vector of float64 to half a vector.
func (r *routine) toInt32(v vec) vec {
	if r.width == ymm {
		return r.sized(xmm, r.VCVTTPD2DQY, v)
	}
	return r.sized(ymm, r.VCVTTPD2DQ, v)
}

// storeIntegers stores 32-bit lanes as samples of type t, which can hold them.
func (r *routine) storeIntegers(to mem, v vec, t sampleType) {
	if r.width == zmm {
		emit([]instruction{r.VPMOVDB, r.VPMOVDW}[t], to, v)
		return
	}
	halves := r.halves(v)
	words := r.sized(xmm, r.VPACKUSDW, halves[0], halves[1])
	if t == uint16s {
		r.store(to, words)
	} else {
		r.VMOVQ(r.sized(xmm, r.VPACKUSWB, words, words), to)
	}
}
