package main

import "github.com/mmcloughlin/avo/operand"

// widen loads integer samples as 32-bit lanes.
func (r *routine) widen(size int, from mem, t sampleType) vec {
	return r.sized(size, []instruction{r.VPMOVZXBD, r.VPMOVZXWD}[t], from)
}

// loadFloats loads a vector of samples as float32.
func (r *routine) loadFloats(from mem, t sampleType) vec {
	if t == float32s {
		return r.clone(from)
	}
	return r.do(r.VCVTDQ2PS, r.widen(r.width, from, t))
}

// storeFloats is the reverse of loadFloats.
func (r *routine) storeFloats(to mem, v vec, t sampleType) {
	if t == float32s {
		r.store(to, v)
	} else {
		r.storeIntegers(to, r.do(r.VCVTPS2DQ, v), t)
	}
}

// finisher returns backend.Canonical or, short of the rounding, backend.Narrow.
func (r *routine) finisher(t sampleType, white vec) func(vec) vec {
	if t == float32s {
		nan := r.integer32(0x7FC00000)
		return func(v vec) vec { return r.choose(r.compare32(v, unordered, v), nan, v) }
	}
	zero := r.zero()
	// Given a NaN, the maximum is its second operand.
	return func(v vec) vec { return r.do(r.VMINPS, r.do(r.VMAXPS, v, zero), white) }
}

func correct(r *routine, form int) {
	from := sampleType(form % len(typeForms))
	to := from
	if form >= len(typeForms) {
		to = float32s
	}
	dst, src, dark, gain := r.cursor("dst"), r.cursor("src"), r.cursor("dark"), r.cursor("gain")
	white, offset, keep := r.spread32(r.arg("white")), r.spread32(r.arg("offset")), r.clone(r.arg("keep"))
	finish := r.finisher(to, white)
	r.walk(func() {
		raw := r.loadFloats(src.mem, from)
		v := r.do(r.VSUBPS, raw, dark.mem)
		update(r.VMULPS, v, gain.mem)
		update(r.VADDPS, v, offset)
		if to != float32s {
			v = r.choose(r.compare32(raw, greaterEqual, white), white, v)
		}
		r.storeFloats(dst.mem, r.choose(keep, raw, finish(v)), to)
	}, dst, src, dark, gain)
}

// scale steps by whole pixels, so a vector may end with the start of the next. Those lanes are kept as they are.
func scale(r *routine, form int) {
	t := sampleType(form)
	dst, src := r.cursor("dst"), r.cursor("src")
	white, gains, keep := r.spread32(r.arg("white")), r.clone(r.arg("gains")), r.clone(r.arg("keep"))
	second, third := r.clone(r.arg("second")), r.clone(r.arg("third"))
	finish, step := r.finisher(t, white), r.word(src.step)
	r.rows(func() {
		// Loading a step ahead keeps a load in place from waiting on the store that it overlaps.
		next := r.loadFloats(src.mem, t)
		r.steps(r.arg("steps"), func() {
			raw := r.clone(next)
			r.VMOVUPS(r.loadFloats(src.Idx(step, 1), t), next)
			high := r.compare32(raw, greaterEqual, white)
			blown := r.do(r.VANDPS, r.do(r.VPERMPS, second, high), r.do(r.VPERMPS, third, high))
			update(r.VANDPS, blown, high)
			update(r.VORPS, blown, keep)
			r.storeFloats(dst.mem, r.choose(blown, raw, finish(r.do(r.VMULPS, raw, gains))), t)
		}, dst, src)
	}, dst, src)
}

// A pixelFormat is one of pixelForms.
type pixelFormat struct {
	sampleType
	samples int
}

func formatOf(form int) pixelFormat {
	return pixelFormat{sampleType(form % len(typeForms)), []int{1, 3, 4}[form/len(typeForms)]}
}

// picks returns the first n of the kernel.pick tables among the arguments. Grey pixels need none.
func (r *routine) picks(f pixelFormat, n int) []mem {
	picks := make([]mem, n)
	for i := 0; i < n && f.samples > 1; i++ {
		picks[i] = r.pointee(r.arg("picks").Offset(8 * i))
	}
	return picks
}

// pickPixels loads a pixel for every 4 bytes of size, and returns the lane of them that each pick selects, as 32-bit
// integers or floats. Of pixels with three samples it reads 4 bytes too many.
func (r *routine) pickPixels(size int, from mem, f pixelFormat, picks []mem) []vec {
	switch {
	case f.samples == 1 && f.sampleType == float32s:
		return []vec{r.sized(size, r.VMOVUPS, from)}
	case f.samples == 1:
		return []vec{r.widen(size, from, f.sampleType)}
	}
	// Each 16 bytes of a result hold four pixels, which lie in one group of memory for each byte of a sample.
	lanes, groupBytes := make([]vec, len(picks)), 4*f.samples
	for group := range f.size() {
		bytes := r.gather(size, func(piece int) mem { return from.Offset((piece*f.size() + group) * groupBytes) })
		for i, pick := range picks {
			picked := r.sized(size, r.VPSHUFB, bytes, pick.Offset(group*zmm))
			if group > 0 {
				update(r.VORPS, picked, lanes[i])
			}
			lanes[i] = picked
		}
	}
	return lanes
}

// loadPixels is pickPixels for a vector of float64.
func (r *routine) loadPixels(from mem, f pixelFormat, picks []mem) []vec {
	lanes := r.pickPixels(r.width/2, from, f, picks)
	for i, lane := range lanes {
		lanes[i] = r.do([]instruction{r.VCVTDQ2PD, r.VCVTDQ2PD, r.VCVTPS2PD}[f.sampleType], lane)
	}
	return lanes
}

func luma(r *routine, form int) {
	f := formatOf(len(typeForms) + form)
	dst, src, picks := r.cursor("dst"), r.cursor("src"), r.picks(f, 3)
	weigh := func(multiply, add instruction, colors, weights []vec) vec {
		for i, color := range colors {
			update(multiply, color, weights[i])
		}
		return r.do(add, r.do(add, colors[0], colors[1]), colors[2])
	}
	if f.sampleType == float32s {
		weights, nan := []vec{r.constant64(0.299), r.constant64(0.587), r.constant64(0.114)}, r.repeated(0x7FF8<<48)
		r.walk(func() {
			v := weigh(r.VMULPD, r.VADDPD, r.loadPixels(src.mem, f, picks), weights)
			r.store(dst.mem, r.toFloat32(r.choose(r.compare64(v, unordered, v), nan, v)))
		}, dst, src)
		return
	}
	weights := []vec{r.integer32(299), r.integer32(587), r.integer32(114)}
	half, divisor := r.integer32(500), r.constant32(1000>>3)
	r.walk(func() {
		v := r.do(r.VPADDD, weigh(r.VPMULLD, r.VPADDD, r.pickPixels(r.width, src.mem, f, picks), weights), half)
		// An eighth of the sum is exact as a float, and its quotient never rounds up to a whole number.
		v = r.do(r.VDIVPS, r.do(r.VCVTDQ2PS, r.do(r.VPSRLD, v, operand.U8(3))), divisor)
		r.storeIntegers(dst.mem, r.do(r.VCVTTPS2DQ, v), f.sampleType)
	}, dst, src)
}

// peaks starts at x = 1.
func peaks(r *routine, _ int) {
	x, count := r.word(operand.U32(1)), r.word(operand.U32(0))
	found := r.pointee(r.arg("found")).Idx(count, 4)
	rowAt := func(name string) mem { return r.pointee(r.arg(name)).Idx(x, 4) }
	above, row, below := rowAt("above"), rowAt("row"), rowAt("below")
	floor := r.spread32(r.arg("floor"))
	flip := r.do(r.VANDPS, r.spread32(r.arg("sign")), r.integer32(1<<31))
	r.repeat(r.arg("steps"), func() {
		v := r.do(r.VXORPS, flip, row)
		peak := r.compare32(v, greaterEqual, floor)
		r.unlessZero(r.bits(peak), func() {
			for _, near := range []mem{
				above.Offset(-4), above, above.Offset(4), row.Offset(-4), row.Offset(4), below.Offset(-4), below, below.Offset(4),
			} {
				update(r.VANDPS, peak, r.compare32(v, greaterEqual, r.do(r.VXORPS, flip, near)))
			}
			bits := r.bits(peak)
			r.unlessZero(bits, func() {
				next, column, rest := r.label(), r.GP64(), r.GP64()
				r.place(next)
				r.TZCNTQ(bits, column)
				r.ADDQ(x, column)
				r.MOVL(column.As32(), found)
				r.INCQ(count)
				r.LEAQ(mem{Base: bits, Disp: -1}, rest)
				r.ANDQ(rest, bits)
				r.JNZ(next)
			})
		})
		r.ADDQ(operand.U8(r.width/4), x)
	})
	r.MOVQ(count, r.arg("count"))
}
