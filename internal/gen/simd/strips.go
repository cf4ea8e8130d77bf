package main

import "github.com/mmcloughlin/avo/operand"

// The layout of a kernel.Cell.
const (
	lanes     = 8
	partBytes = 8 * lanes
	cellBytes = 2 * partBytes
)

// offsets returns where the vectors start in so many bytes.
func (r *routine) offsets(bytes int) (offsets []int) {
	for at := 0; at < bytes; at += r.width {
		offsets = append(offsets, at)
	}
	return offsets
}

// cells runs body count times, and moves the strips on by a cell after each.
func (r *routine) cells(count op, body func(), strips ...mem) {
	r.repeat(count, func() {
		body()
		for _, s := range strips {
			r.ADDQ(operand.U32(cellBytes), s.Base)
		}
	})
}

// vectors runs body with the offset of each vector in the first bytes of each cell.
func (r *routine) vectors(bytes int, body func(at int), strips ...mem) {
	r.cells(r.arg("cells"), func() {
		for _, at := range r.offsets(bytes) {
			body(at)
		}
	}, strips...)
}

func (r *routine) strip(name string) mem { return r.pointee(r.arg(name)) }

func load(r *routine, form int) {
	f := formatOf(form)
	dst, src, stride, picks := r.strip("dst"), r.strip("src"), r.word(r.arg("stride")), r.picks(f, 1)
	r.cells(r.arg("cells"), func() {
		for _, at := range r.offsets(partBytes) {
			r.store(dst.Offset(at), r.loadPixels(src.Offset(at/8*f.samples*f.size()), f, picks)[0])
		}
		r.prefetch(src.Offset(2 * zmm)) // for the strips to the right
		r.ADDQ(stride, src.Base)
	}, dst)
}

// product returns a × b, plus what is at sum in the form that adds.
func (r *routine) product(form int, a, b vec, sum mem) vec {
	if form == 0 {
		return r.do(r.VMULPD, a, b)
	}
	v := r.clone(sum)
	emit(r.VFMADD231PD, v, a, b)
	return v
}

func square(r *routine, form int) {
	dst, a := r.strip("dst"), r.strip("a")
	r.vectors(cellBytes, func(at int) {
		v := r.clone(a.Offset(at))
		r.store(dst.Offset(at), r.product(form, v, v, dst.Offset(at)))
	}, dst, a)
}

// split takes as its value the unit times kernel.rounder.
func split(r *routine, _ int) {
	high, low, rounder := r.strip("dst"), r.strip("a"), r.spread64(r.arg("value"))
	r.vectors(cellBytes, func(at int) {
		v := r.clone(low.Offset(at))
		rounded := r.do(r.VSUBPD, r.do(r.VADDPD, v, rounder), rounder)
		r.store(high.Offset(at), rounded)
		r.store(low.Offset(at), r.do(r.VSUBPD, v, rounded))
	}, high, low)
}

// zeroCell returns a zero for each vector of a cell, by its offset.
func (r *routine) zeroCell() map[int]vec {
	cell := map[int]vec{}
	for _, at := range r.offsets(cellBytes) {
		cell[at] = r.zero()
	}
	return cell
}

// energy stores one cell of sums.
func energy(r *routine, _ int) {
	dst, a, sums := r.strip("dst"), r.strip("a"), r.zeroCell()
	r.vectors(cellBytes, func(at int) {
		v := r.clone(a.Offset(at))
		emit(r.VFMADD231PD, sums[at], v, v)
	}, a)
	for _, at := range r.offsets(cellBytes) {
		r.store(dst.Offset(at), sums[at])
	}
}

// slide first sums the lead cells, which are one fewer than a window.
func slide(r *routine, _ int) {
	dst, ahead, lead, sums := r.strip("dst"), r.strip("dst"), r.word(r.arg("lead")), r.zeroCell()
	r.unlessZero(lead, func() {
		r.cells(lead, func() {
			for _, at := range r.offsets(cellBytes) {
				update(r.VADDPD, sums[at], ahead.Offset(at))
			}
		}, ahead)
	})
	r.vectors(cellBytes, func(at int) {
		entering := r.clone(ahead.Offset(at))
		change := r.do(r.VSUBPD, entering, dst.Offset(at))
		r.store(dst.Offset(at), r.do(r.VADDPD, sums[at], entering))
		update(r.VADDPD, sums[at], change)
	}, dst, ahead)
}

// transpose takes pairs of lanes from the even cells and from the odd ones, and interleaves them.
func transpose(r *routine, _ int) {
	dst, src := r.cursor("dst"), r.cursor("src")
	r.steps(r.arg("steps"), func() {
		for lane := 0; lane < lanes; lane += 2 {
			for _, at := range r.offsets(cellBytes) {
				part, first := at/partBytes*partBytes, at%partBytes/8
				pairs := func(odd int) vec {
					return r.gather(r.width, func(piece int) mem {
						return src.Offset((first+2*piece+odd)*cellBytes + part + 8*lane)
					})
				}
				even, odd := pairs(0), pairs(1)
				r.store(dst.Offset(lane*cellBytes+at), r.do(r.VUNPCKLPD, even, odd))
				r.store(dst.Offset((lane+1)*cellBytes+at), r.do(r.VUNPCKHPD, even, odd))
			}
		}
	}, dst, src)
}
