package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scoreRows runs body for each row of a strip of scores. cell is the row's offset in the strips of the terms.
func (r *routine) scoreRows(body func(dst mem, windows, cell reg.Register)) {
	dst, windows, cell := r.strip("dst"), r.word(r.arg("windows")), r.word(r.arg("partOffset"))
	r.cells(r.arg("cells"), func() {
		body(dst, windows, cell)
		r.prefetch(dst.Offset(zmm)) // for the strips to the right
		r.ADDQ(r.arg("stride"), dst.Base)
	}, mem{Base: cell})
}

// termRow returns the row at cell in the strip of the kernel.Term at term.
func (r *routine) termRow(term, cell reg.Register) mem {
	return r.pointee(member(term, "Term", "Strip")).Idx(cell, 1)
}

// terms runs body for each term in a field of kernel.Windows.
func (r *routine) terms(windows reg.Register, field string, body func(term reg.Register)) {
	slice := member(windows, "Windows", field)
	term, left, top := r.word(slice), r.word(slice.Offset(8)), r.label()
	r.unlessZero(left, func() {
		r.place(top)
		body(term)
		r.LEAQ(member(term, "Term", "_size"), term)
		r.DECQ(left)
		r.JNZ(top)
	})
}

// An exactSum holds up to 99 bits. high starts at a bias, which keeps it to multiples of 2^48, and low gathers what
// that rounds off each product. Both stay exact, so adding them at the end is the only rounding.
type exactSum struct{ high, low vec }

// accumulate adds a × b to s, or subtracts it, as fma does.
func (r *routine) accumulate(s exactSum, fma instruction, a, b vec) {
	rest := r.clone(s.high)
	emit(fma, s.high, a, b)
	update(r.VSUBPD, rest, s.high)
	emit(fma, rest, a, b)
	update(r.VADDPD, s.low, rest)
}

// score is backend.Pattern.Score. The form for differences has one sum, with a start that the arguments give.
func score(r *routine, form int) {
	normalized, offsets := form == 0, r.offsets(partBytes)
	rounder, half := r.constant64(0x1.8p52), r.width/2
	r.scoreRows(func(dst mem, windows, cell reg.Register) {
		start := func() (sums []exactSum) {
			for range offsets {
				sums = append(sums, exactSum{r.spread64(r.arg("high")), r.spread64(r.arg("low"))})
			}
			return sums
		}
		cross := start()
		spread := cross
		if normalized {
			spread = start()
		}
		// rounded runs use on the exact value of each vector of a term's row.
		rounded := func(term reg.Register, use func(i int, v vec)) {
			row, shift := r.termRow(term, cell), r.do(r.VMULPD, rounder, r.spread64(member(term, "Term", "Unit")))
			for i, at := range offsets {
				use(i, r.do(r.VSUBPD, r.do(r.VADDPD, shift, row.Offset(at)), shift))
			}
		}
		weigh := func(field, weightName string, sums []exactSum) {
			weight := r.spread64(r.arg(weightName))
			r.terms(windows, field, func(term reg.Register) {
				rounded(term, func(i int, v vec) { r.accumulate(sums[i], r.VFMADD231PD, v, weight) })
			})
		}
		weigh("Cross", "crossWeight", cross)
		weigh("Squares", "squaresWeight", spread)
		if normalized {
			patternSum := mem{Base: r.GP64()}
			r.LEAQ(r.arg("sums"), patternSum.Base)
			r.terms(windows, "Sums", func(term reg.Register) {
				weight := r.spread64(patternSum)
				rounded(term, func(i int, v vec) {
					r.accumulate(cross[i], r.VFNMADD231PD, v, weight)
					r.accumulate(spread[i], r.VFNMADD231PD, v, v)
				})
				r.ADDQ(operand.U8(8), patternSum.Base)
			})
		}
		bias := r.spread64(r.arg("bias"))
		total := func(s exactSum) vec { return r.toFloat32(r.do(r.VADDPD, r.do(r.VSUBPD, s.high, bias), s.low)) }
		var totals [][2]vec
		for i := range offsets {
			totals = append(totals, [2]vec{total(cross[i])})
			if normalized {
				totals[i][1] = total(spread[i])
			}
		}
		for i, t := range totals {
			if normalized {
				r.normalize(t[0], t[1])
			}
			r.store(dst.Offset(i*half), t[0])
		}
	})
}

// normalize turns cross into backend.Pattern.Normalize of the shrunk terms.
func (r *routine) normalize(cross, spread vec) {
	value := func(name string) vec { return r.sized(sizeOf(cross), r.VBROADCASTSS, r.arg(name)) }
	shrink := value("shrink")
	update(r.VMULPS, cross, shrink)
	update(r.VMULPS, spread, shrink)
	update(r.VMULPS, spread, value("spread"))
	// Only a spread of zero is below tiny, and its cross is zero too.
	update(r.VMAXPS, spread, value("tiny"))
	r.VSQRTPS(spread, spread)
	update(r.VDIVPS, cross, spread)
	update(r.VMINPS, cross, value("highest"))
	update(r.VMAXPS, cross, value("lowest"))
}

// estimate is backend.Pattern.ScoreEstimate, with the margin already in the doubts.
func estimate(r *routine, form int) {
	energy, doubt := r.spread64(r.arg("energy")), r.spread64(r.arg("doubt"))
	share, doubtPerSum := r.spread64(r.arg("share")), r.spread64(r.arg("doubtPerSum"))
	sign, refused := r.constant64(math.Copysign(0, -1)), r.zero()
	highest, lowest := r.constant64([]float64{1, math.MaxFloat32}[form]), r.constant64(-1)
	r.scoreRows(func(dst mem, windows, cell reg.Register) {
		first := func(field string) mem { return r.termRow(r.word(member(windows, "Windows", field)), cell) }
		crosses, squares := first("Cross"), first("Squares")
		for _, at := range r.offsets(partBytes) {
			cross, value, limit := r.clone(crosses.Offset(at)), r.clone(squares.Offset(at)), r.clone(doubt)
			v := value
			if form == 0 {
				r.terms(windows, "Sums", func(term reg.Register) {
					sum := r.clone(r.termRow(term, cell).Offset(at))
					emit(r.VFNMADD231PD, value, r.do(r.VMULPD, sum, share), sum)
					emit(r.VFMADD231PD, limit, r.do(r.VANDNPS, sign, sum), doubtPerSum)
				})
				v = r.do(r.VDIVPD, cross, r.do(r.VSQRTPD, r.do(r.VMULPD, value, energy)))
			} else {
				update(r.VADDPD, value, r.do(r.VSUBPD, energy, r.do(r.VADDPD, cross, cross)))
			}
			drowned := r.compare64(value, notGreater, limit)
			update(r.VORPS, refused, drowned)
			v = r.do(r.VMAXPD, r.do(r.VMINPD, v, highest), lowest)
			r.store(dst.Offset(at/2), r.toFloat32(r.do(r.VORPS, v, drowned)))
		}
	})
	r.MOVQ(r.bits(refused), r.arg("refused"))
}
