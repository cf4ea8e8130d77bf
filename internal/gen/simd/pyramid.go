package main

import (
	"github.com/mmcloughlin/avo/operand"
)

func blend(r *routine, form int) {
	t, x := sampleType(form), r.word(operand.U32(0))
	dst := r.pointee(r.arg("dst")).Idx(x, 4)
	var rows [4]mem
	for i := range rows {
		rows[i] = r.pointee(r.arg("rows").Offset(8*i)).Idx(x, uint8(t.size()))
	}
	outer, inner := r.constant32(0.125), r.constant32(0.375)
	r.repeat(r.arg("steps"), func() {
		weigh := func(a, b int, weight vec) vec {
			return r.do(r.VMULPS, r.do(r.VADDPS, r.loadFloats(rows[a], t), r.loadFloats(rows[b], t)), weight)
		}
		r.store(dst, r.do(r.VADDPS, weigh(0, 3, outer), weigh(1, 2, inner)))
		r.ADDQ(operand.U8(r.width/4), x)
	})
}
