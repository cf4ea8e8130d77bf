package main

import (
	"math"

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

// probe takes two vectors of positions a step, which is enough to keep the adders busy.
func probe(r *routine, _ int) {
	scores, planes := r.pointee(r.arg("scores")), r.pointee(r.arg("planes"))
	zeros := func() [2]vec { return [2]vec{r.zero(), r.zero()} }
	r.repeat(r.arg("steps"), func() {
		tap := r.word(r.arg("taps"))
		// under returns the samples that the tap lies on.
		under := func() mem { return planes.Idx(r.word(member(tap, "Tap", "Offset")), 4) }
		cross, spread := zeros(), zeros()
		r.repeat(r.arg("colors"), func() {
			first := under()
			level, sum, squares := [2]vec{r.clone(first), r.clone(first.Offset(r.width))}, zeros(), zeros()
			r.repeat(r.arg("spots"), func() {
				at, value := under(), r.spread32(member(tap, "Tap", "Value"))
				for i := range 2 {
					negated := r.do(r.VSUBPS, level[i], at.Offset(i*r.width))
					update(r.VADDPS, sum[i], negated)
					emit(r.VFMADD231PS, squares[i], negated, negated)
					emit(r.VFNMADD231PS, cross[i], negated, value)
				}
				r.ADDQ(operand.U8(16), tap)
			})
			for i := range 2 {
				emit(r.VFNMADD231PS, squares[i], sum[i], r.do(r.VMULPS, sum[i], r.spread32(r.arg("share"))))
				update(r.VADDPS, spread[i], squares[i])
			}
		})
		for i := range 2 {
			sound := r.do(r.VANDPS, r.compare32(r.zero(), less, spread[i]), r.compare32(spread[i], lessEqual, r.constant32(math.MaxFloat32)))
			r.store(scores.Offset(i*r.width), r.do(r.VANDPS, sound, r.do(r.VDIVPS, cross[i], r.do(r.VSQRTPS, spread[i]))))
		}
		r.ADDQ(operand.U8(2*r.width), scores.Base)
		r.ADDQ(operand.U8(2*r.width), planes.Base)
	})
}

var gatherForms = []string{"Paired", "Apart", "Float32"}

// The layout of a backend.Cluster: arrays of float32, in this order.
const (
	clusterX = iota
	clusterY
	clusterCounts
	clusterWeights // the values, and then the four errors
	clusterArrays  = clusterWeights + 5
	clusterArray   = 32 * 4
)

func gather(r *routine, form int) {
	cluster, upper := r.pointee(r.arg("clusters")), r.word(r.arg("origin"))
	lower := r.word(upper)
	r.ADDQ(r.arg("below"), lower)
	field := func(name string) vec { return r.spread32(r.arg(name)) }
	array := func(i int) mem { return cluster.Offset(i * clusterArray) }
	sums := r.zeros(2 + clusterArrays - clusterWeights)

	// between is the portable function of that name, but gives the pixel as an offset in bytes.
	between := func(x vec, first, last, lastButOne, unit string) (offset, past vec) {
		// Given a NaN, the maximum is its second operand.
		x = r.do(r.VMINPS, r.do(r.VMAXPS, x, field(first)), field(last))
		const down = 9
		before := r.do(r.VMINPS, r.do(r.VROUNDPS, x, operand.U8(down)), field(lastButOne))
		return r.do(r.VPMULLD, r.do(r.VCVTTPS2DQ, before), field(unit)), r.do(r.VSUBPS, x, before)
	}
	words := func(base op, offsets vec) vec {
		v, all := r.zero(), r.register(r.width)
		r.VPCMPEQD(v, v, all)
		r.VPGATHERDD(all, mem{Base: r.word(base), Index: offsets, Scale: 1}, v)
		return v
	}
	number := func(v vec) vec {
		if gatherForms[form] == "Float32" {
			return v
		}
		return r.do(r.VCVTDQ2PS, r.do(r.VPAND, v, field("mask")))
	}
	mix := func(a, b, share vec) vec {
		emit(r.VFMADD231PS, a, r.do(r.VSUBPS, b, a), share)
		return a
	}
	pair := func(row op, offsets, across vec) vec {
		left := words(row, offsets)
		if gatherForms[form] == "Paired" {
			return mix(number(left), number(r.do(r.VPSRLVD, left, field("bits"))), across)
		}
		beside := r.word(row)
		r.ADDQ(r.arg("right"), beside)
		return mix(number(left), number(words(beside, offsets)), across)
	}

	r.repeat(r.arg("count"), func() {
		r.repeat(operand.U32(clusterArray/r.width), func() {
			x, y, cos, sin := field("x"), field("y"), field("cos"), field("sin")
			emit(r.VFMADD231PS, x, cos, array(clusterX))
			emit(r.VFMADD231PS, x, sin, array(clusterY))
			emit(r.VFMADD231PS, y, cos, array(clusterY))
			emit(r.VFNMADD231PS, y, sin, array(clusterX))
			offsets, across := between(x, "left", "lastX", "lastColumn", "step")
			rows, down := between(y, "top", "lastY", "lastRow", "stride")
			update(r.VPADDD, offsets, rows)

			v := mix(pair(upper, offsets, across), pair(lower, offsets, across), down)
			update(r.VSUBPS, v, field("level"))
			update(r.VMULPS, v, array(clusterCounts))
			update(r.VADDPS, sums[0], v)
			emit(r.VFMADD231PS, sums[1], v, v)
			for i, sum := range sums[2:] {
				emit(r.VFMADD231PS, sum, v, array(clusterWeights+i))
			}
			r.ADDQ(operand.U8(r.width), cluster.Base)
		})
		r.ADDQ(operand.U32((clusterArrays-1)*clusterArray), cluster.Base)
	})
	for i, sum := range sums {
		r.store(r.arg("sums").Offset(i*r.width), sum)
	}
}
