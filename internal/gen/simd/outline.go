package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a kernel.Tally, and the bytes of those that kernel.Strips.Trace takes side by side.
const (
	tallyShift = 13
	traceBytes = 4 * lanes * 4
)

// The forms of trace, which are the values of backend.Method.
const (
	zncc = iota
	ncc
	sqDiff
)

var traceForms = []string{"ZNCC", "NCC", "SqDiff"}

func tabulate(r *routine, _ int) {
	dst, src, pairs := r.cursor("dst"), r.cursor("src"), r.word(r.arg("pairBytes"))
	top := r.integer32(255<<tallyShift + 1)
	tallies := func(from mem) vec {
		v := r.widen(r.width, from, uint8s)
		return r.do(r.VPMULLD, v, r.do(r.VPSUBD, top, r.do(r.VPSLLD, v, operand.U8(tallyShift))))
	}
	r.walk(func() {
		here := tallies(src.mem)
		r.store(dst.mem, here)
		r.store(dst.Idx(pairs, 1), r.do(r.VPADDD, here, tallies(src.Offset(1))))
		r.prefetch(src.Offset(2 * zmm)) // for the tables to the right
	}, dst, src)
}

// A traced is the sums of a row of windows. totals adds up whole tallies, and overflows; products adds their high parts.
type traced struct{ totals, products []vec }

// change adds or subtracts the groups of tallies in one field of a kernel.Change.
func (r *routine) change(t traced, apply instruction, groups mem, corner reg.Register) {
	r.each(groups, 24, func(group mem) {
		sums := r.zeros(len(t.totals))
		r.each(group, 4, func(distance mem) {
			at := r.GP64()
			r.MOVL(distance, at.As32())
			for i, sum := range sums {
				update(r.VPADDD, sum, mem{Base: corner, Disp: i * r.width}.Idx(at, 4))
			}
		})
		for i, sum := range sums {
			update(apply, t.totals[i], sum)
			update(apply, t.products[i], r.do(r.VPSRLD, sum, operand.U8(tallyShift)))
		}
	})
}

func trace(r *routine, form int) {
	dst, cross, stripBytes := r.strip("dst"), r.strip("cross"), r.word(r.arg("stripBytes"))
	change, corner, below := r.word(r.arg("outline")), r.word(r.arg("table")), r.word(r.arg("table"))
	t := traced{r.zeros(traceBytes / r.width), r.zeros(traceBytes / r.width)}
	r.cells(r.arg("cells"), func() {
		r.change(t, r.VPADDD, member(change, "Change", "Entering"), corner)
		r.change(t, r.VPSUBD, member(change, "Change", "Leaving"), corner)
		r.LEAQ(member(r.word(r.arg("outline")), "Outline", "Next"), change)
		r.MOVQ(below, corner)
		r.ADDQ(r.arg("rowBytes"), below)

		strip := mem{Base: r.word(cross.Base)}
		for i, products := range t.products {
			sums := r.halves(r.do(r.VPSUBD, t.totals[i], r.do(r.VPSLLD, products, operand.U8(tallyShift))))
			var tops, spreads [2]vec
			for half, products := range r.halves(products) {
				at := (2*i + half) * r.width % partBytes
				tops[half], spreads[half] = r.scoreTerms(form, strip.Offset(at), sums[half], products)
				if at+r.width == partBytes {
					r.ADDQ(stripBytes, strip.Base)
				}
			}
			scores := r.joined(tops)
			if form != sqDiff {
				r.normalize(scores, r.joined(spreads))
			}
			r.store(dst.Offset(i*r.width), scores)
		}
		r.prefetch(dst.Offset(traceBytes)) // for the windows to the right
		r.prefetch(dst.Offset(traceBytes + zmm))
		r.ADDQ(r.arg("stride"), dst.Base)
	}, cross)
}

// scoreTerms returns in float32 the cross and the spread of a normalised score, or else the score. Nothing rounds before that.
func (r *routine) scoreTerms(form int, crosses mem, sums, products op) (top, spread vec) {
	value := func(name string) vec { return r.spread64(r.arg(name)) }
	sum, squares := r.do(r.VCVTDQ2PD, sums), r.do(r.VCVTDQ2PD, products)
	emit(r.VFMSUB231PD, squares, sum, value("white"))
	rounder := value("rounder")
	cross := r.do(r.VSUBPD, r.do(r.VADDPD, rounder, crosses), rounder)
	switch form {
	case zncc:
		count := value("count")
		update(r.VMULPD, cross, count)
		update(r.VMULPD, squares, count)
		emit(r.VFNMADD231PD, cross, sum, value("sum"))
		emit(r.VFNMADD231PD, squares, sum, sum)
	case sqDiff:
		update(r.VADDPD, squares, value("squares"))
		return r.toFloat32(r.do(r.VSUBPD, squares, r.do(r.VADDPD, cross, cross))), nil
	}
	return r.toFloat32(cross), r.toFloat32(squares)
}
