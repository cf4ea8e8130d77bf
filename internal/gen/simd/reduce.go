package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// The reductions know nothing of layouts. They step by whole pixels and keep a total for each position in the vector,
// and Go adds up the positions of each lane.

// runSteps is the longest run whose counts fit in a byte. Short runs also bound the error of float sums.
const runSteps = 255

// reduce walks src in runs. The accumulators are zero when a run starts, and flush adds them to memory when it ends.
func (r *routine) reduce(src cursor, accumulators []vec, body func(from mem), flush func()) {
	step, threeSteps := r.word(src.step), r.GP64()
	r.LEAQ(mem{Base: step}.Idx(step, 2), threeSteps)
	r.rows(func() {
		left, top := r.word(r.arg("steps")), r.label()
		r.place(top)
		run := r.word(operand.U32(runSteps))
		r.CMPQ(left, run)
		r.CMOVQLT(left, run)
		r.SUBQ(run, left)
		for _, v := range accumulators {
			r.VXORPS(v, v, v)
		}
		// With few accumulators the body is so short that the loop around it counts.
		if len(accumulators) <= 2 {
			fours := r.word(run)
			r.SHRQ(operand.U8(2), fours)
			r.ANDQ(operand.U8(3), run)
			r.repeatAny(fours, func() {
				for _, from := range []mem{src.mem, src.Idx(step, 1), src.Idx(step, 2), src.Idx(threeSteps, 1)} {
					body(from)
				}
				r.LEAQ(src.Idx(step, 4), src.Base)
			})
		}
		r.repeatAny(run, func() {
			body(src.mem)
			r.ADDQ(step, src.Base)
		})
		flush()
		r.TESTQ(left, left)
		r.JNZ(top)
	}, src)
}

func (r *routine) accumulators(n int) []vec {
	vs := make([]vec, n)
	for i := range vs {
		vs[i] = r.register(r.width)
	}
	return vs
}

// integerOps are the instructions for lanes of one size.
type integerOps struct{ add, sub, left, right, square, widen instruction }

func (r *routine) integerOps(size int) integerOps {
	return map[int]integerOps{
		1: {add: r.VPADDB, widen: r.VPMOVZXBQ},
		2: {r.VPADDW, r.VPSUBW, r.VPSLLW, r.VPSRLW, r.VPMULLW, r.VPMOVZXWQ},
		4: {r.VPADDD, r.VPSUBD, r.VPSLLD, r.VPSRLD, r.VPMULLD, r.VPMOVZXDQ},
		8: {r.VPADDQ, r.VPSUBQ, r.VPSLLQ, r.VPSRLQ, nil, r.VMOVUPS},
	}[size]
}

// addCounts adds the lanes of v, of the given size, to an array of uint64.
func (r *routine) addCounts(to mem, v vec, size int) {
	spill := r.AllocLocal(r.width)
	r.store(spill, v)
	for i := range 8 / size {
		r.addTo(r.VPADDQ, to.Offset(i*r.width), r.do(r.integerOps(size).widen, spill.Offset(i*r.width*size/8)))
	}
}

// A tally sums lanes of some size in lanes of twice that, with no shuffles. It adds up the pairs of lanes as they are,
// and the odd lanes alone, and recovers the even lanes from the difference.
type tally struct {
	*routine
	size       int
	pairs, odd vec
}

// add returns the odd lanes of v, widened.
func (t tally) add(v vec) vec {
	wide := t.integerOps(2 * t.size)
	odd := t.do(wide.right, v, operand.U8(8*t.size))
	update(wide.add, t.pairs, v)
	update(wide.add, t.odd, odd)
	return odd
}

func (t tally) flush(even, odd mem) {
	wide := t.integerOps(2 * t.size)
	t.addCounts(even, t.do(wide.sub, t.pairs, t.do(wide.left, t.odd, operand.U8(8*t.size))), 2*t.size)
	t.addCounts(odd, t.odd, 2*t.size)
}

// integers groups the sums by position modulo 2, and the squares by position modulo 4.
func integers(r *routine, form int) {
	t, moments := sampleType(form%2), form >= 2
	size, src, acc := t.size(), r.cursor("src"), r.accumulators(7)
	group := func(name string, i, of int) mem { return r.arg(name).Offset(8 * i * r.width / size / of) }
	sum := tally{r, size, acc[0], acc[1]}
	flushSum := func() { sum.flush(group("sums", 0, 2), group("sums", 1, 2)) }
	if !moments {
		r.reduce(src, acc[:2], func(from mem) { sum.add(r.clone(from)) }, flushSum)
		return
	}

	minimum, maximum := []instruction{r.VPMINUB, r.VPMINUW}[t], []instruction{r.VPMAXUB, r.VPMAXUW}[t]
	excess := []instruction{r.VPSUBUSB, r.VPSUBUSW}[t]
	ones := r.repeated(math.MaxUint64 / (1<<(8*size) - 1))
	evens := r.repeated(math.MaxUint64 / (1<<(8*size) + 1))
	belowWhite := r.do([]instruction{r.VPBROADCASTB, r.VPBROADCASTW}[t], r.arg("belowWhite"))
	low, high, saturated := r.repeated(math.MaxUint64), r.zero(), acc[6]
	squares := []tally{{r, 2 * size, acc[2], acc[3]}, {r, 2 * size, acc[4], acc[5]}}
	r.reduce(src, acc, func(from mem) {
		v := r.clone(from)
		update(minimum, low, v)
		update(maximum, high, v)
		update(r.integerOps(size).add, saturated, r.do(minimum, r.do(excess, v, belowWhite), ones))
		for i, wide := range []vec{r.do(r.VANDPS, v, evens), sum.add(v)} {
			squares[i].add(r.do(r.integerOps(2*size).square, wide, wide))
		}
	}, func() {
		flushSum()
		for i, s := range squares {
			s.flush(group("squares", i, 4), group("squares", i+2, 4))
		}
		r.addCounts(r.arg("saturated"), saturated, size)
	})
	r.store(r.arg("low"), low)
	r.store(r.arg("high"), high)
}

func floats(r *routine, form int) {
	src, acc := r.cursor("src"), r.accumulators(6)
	sums, nonFinite, deviations, saturated := acc[:2], acc[2], acc[3:5], acc[5]
	// sum returns a vector of samples, with NaN for those that are not finite.
	sum := func(from mem) vec {
		v := r.clone(from)
		bad := r.do(r.VSUBPS, v, v)
		bad = r.compare32(bad, unordered, bad)
		update(r.VPSUBD, nonFinite, bad)
		for i, half := range r.halves(r.do(r.VANDNPS, bad, v)) {
			update(r.VADDPD, sums[i], r.do(r.VCVTPS2PD, half))
		}
		if form == 1 {
			update(r.VORPS, v, bad)
		}
		return v
	}
	flush := func(sumsName string, sums []vec, countsName string, counts vec) {
		for i, v := range sums {
			r.addTo(r.VADDPD, r.arg(sumsName).Offset(i*r.width), v)
		}
		r.addTo(r.VPADDD, r.arg(countsName), counts)
	}
	if form == 0 {
		r.reduce(src, acc[:3], func(from mem) { sum(from) }, func() { flush("sums", sums, "nonFinite", nonFinite) })
		return
	}

	white, zero := r.spread32(r.arg("white")), r.zero()
	low, high := r.constant32(float32(math.Inf(1))), r.constant32(float32(math.Inf(-1)))
	r.reduce(src, acc, func(from mem) {
		// Given a NaN, the minimum and the maximum are their second operand.
		v := sum(from)
		emit(r.VMINPS, low, v, low)
		emit(r.VMAXPS, high, v, high)
		update(r.VPSUBD, saturated, r.compare32(v, greaterEqual, white))
		for i, half := range r.halves(v) {
			d := r.do(r.VSUBPD, r.do(r.VCVTPS2PD, half), r.arg("center").Offset(i*r.width))
			update(r.VADDPD, deviations[i], r.do(r.VMAXPD, r.do(r.VMULPD, d, d), zero))
		}
	}, func() {
		flush("sums", sums, "nonFinite", nonFinite)
		flush("deviations", deviations, "saturated", saturated)
	})
	r.store(r.arg("low"), low)
	r.store(r.arg("high"), high)
}

// unsaturated keeps totals for each colour and each pixel of a step.
func unsaturated(r *routine, form int) {
	f := formatOf(form)
	colors := min(f.samples, 3)
	src, picks, acc := r.cursor("src"), r.picks(f, colors), r.accumulators(colors+1)
	white, sums, count := r.spread32(r.arg("white")), acc[:colors], acc[colors]
	colorBytes := 8 * zmm / 4
	if f.sampleType != float32s {
		r.reduce(src, acc, func(from mem) {
			lanes := r.pickPixels(r.width, from, f, picks)
			brightest := lanes[0]
			for _, v := range lanes[1:] {
				brightest = r.do(r.VPMAXUD, brightest, v)
			}
			usable := r.compare32(r.do(r.VCVTDQ2PS, brightest), less, white)
			update(r.VPSUBD, count, usable)
			for i, v := range lanes {
				update(r.VPADDD, sums[i], r.do(r.VANDPS, v, usable))
			}
		}, func() {
			for i, v := range sums {
				r.addCounts(r.arg("integers").Offset(i*colorBytes), v, 4)
			}
			r.addCounts(r.arg("counts"), count, 4)
		})
		return
	}

	// The two halves of a step share their sums, which leaves each pixel with one of its own Bayer phase.
	lowest := r.constant32(-math.MaxFloat32)
	r.reduce(src, acc, func(from mem) {
		lanes := r.pickPixels(r.width, from, f, picks)
		var usable vec
		for i, v := range lanes {
			inRange := r.do(r.VANDPS, r.compare32(v, less, white), r.compare32(v, greaterEqual, lowest))
			if i > 0 {
				update(r.VANDPS, inRange, usable)
			}
			usable = inRange
		}
		update(r.VPSUBD, count, usable)
		for i, v := range lanes {
			halves := r.halves(r.do(r.VANDPS, v, usable))
			update(r.VADDPD, sums[i], r.do(r.VADDPD, r.do(r.VCVTPS2PD, halves[0]), r.do(r.VCVTPS2PD, halves[1])))
		}
	}, func() {
		for i, v := range sums {
			r.addTo(r.VADDPD, r.arg("floats").Offset(i*colorBytes), v)
		}
		r.addCounts(r.arg("counts"), count, 4)
	})
}

// bin stores backend.Bins.Index of each sample, or −1.
func bin(r *routine, _ int) {
	dst, src := r.cursor("dst"), r.cursor("src")
	low, high, scale := r.spread64(r.arg("low")), r.spread64(r.arg("high")), r.spread64(r.arg("scale"))
	last, none := r.spread64(r.arg("last")), r.constant64(-1)
	r.steps(r.arg("steps"), func() {
		v := r.do(r.VCVTPS2PD, src.mem)
		inside := r.do(r.VANDPS, r.compare64(v, greaterEqual, low), r.compare64(v, lessEqual, high))
		index := r.do(r.VMINPD, r.do(r.VMULPD, r.do(r.VSUBPD, v, low), scale), last)
		r.store(dst.mem, r.toInt32(r.choose(inside, index, none)))
	}, dst, src)
}
