package main

import "github.com/mmcloughlin/avo/operand"

// A number is a vector of complex numbers.
type number struct{ re, im vec }

func (r *routine) loadNumber(from mem) number {
	return number{r.clone(from), r.clone(from.Offset(partBytes))}
}

func (r *routine) storeNumber(to mem, z number) {
	r.store(to, z.re)
	r.store(to.Offset(partBytes), z.im)
}

// butterfly returns a + b and a − b.
func (r *routine) butterfly(a, b number) (sum, difference number) {
	sum.re, difference.re = r.do(r.VADDPD, a.re, b.re), r.do(r.VSUBPD, a.re, b.re)
	sum.im, difference.im = r.do(r.VADDPD, a.im, b.im), r.do(r.VSUBPD, a.im, b.im)
	return sum, difference
}

// turnedButterfly returns a + ib and a − ib.
func (r *routine) turnedButterfly(a, b number) (sum, difference number) {
	s, d := r.butterfly(a, number{b.im, b.re})
	return number{d.re, s.im}, number{s.re, d.im}
}

// times returns z × w. It uses z up.
func (r *routine) times(z, w number) number {
	imIm, reIm := r.do(r.VMULPD, z.im, w.im), r.do(r.VMULPD, z.re, w.im)
	emit(r.VFMSUB213PD, z.re, w.re, imIm)
	emit(r.VFMADD213PD, z.im, w.re, reIm)
	return z
}

// timesConjugate returns z × conj(w), which is times with the parts of z swapped before and after.
func (r *routine) timesConjugate(z, w number) number {
	r.times(number{z.im, z.re}, w)
	return z
}

func multiply(r *routine, form int) {
	dst, a, b := r.strip("dst"), r.strip("a"), r.strip("b")
	r.vectors(partBytes, func(at int) {
		z := r.timesConjugate(r.loadNumber(a.Offset(at)), r.loadNumber(b.Offset(at)))
		if form == 1 {
			update(r.VADDPD, z.re, dst.Offset(at))
			update(r.VADDPD, z.im, dst.Offset(partBytes+at))
		}
		r.storeNumber(dst.Offset(at), z)
	}, dst, a, b)
}

func radix2(r *routine, _ int) {
	a, b := r.strip("dst"), r.strip("a")
	r.vectors(partBytes, func(at int) {
		sum, difference := r.butterfly(r.loadNumber(a.Offset(at)), r.loadNumber(b.Offset(at)))
		r.storeNumber(a.Offset(at), sum)
		r.storeNumber(b.Offset(at), difference)
	}, a, b)
}

func radix4(r *routine, form int) {
	strip, twiddles := r.strip("strip"), r.pointee(r.arg("twiddles"))
	one, three := r.word(r.arg("quarterBytes")), r.GP64()
	r.LEAQ(mem{Base: one}.Idx(one, 2), three)
	r.repeat(r.arg("blocks"), func() {
		var w [3]number
		for i := range w {
			w[i] = number{r.spread64(twiddles.Offset(16 * i)), r.spread64(twiddles.Offset(16*i + 8))}
		}
		r.vectors(partBytes, func(at int) {
			q := strip.Offset(at)
			[]func([4]mem, [3]number){r.forward4, r.inverse4}[form]([4]mem{q, q.Idx(one, 1), q.Idx(one, 2), q.Idx(three, 1)}, w)
		}, strip)
		r.ADDQ(three, strip.Base)
		r.ADDQ(operand.U8(16*len(w)), twiddles.Base)
	})
}

func (r *routine) forward4(q [4]mem, w [3]number) {
	b, d := r.butterfly(r.times(r.loadNumber(q[1]), w[0]), r.times(r.loadNumber(q[3]), w[2]))
	c := r.times(r.loadNumber(q[2]), w[1])
	a, c := r.butterfly(r.loadNumber(q[0]), c)
	a, b = r.butterfly(a, b)
	r.storeNumber(q[0], a)
	r.storeNumber(q[1], b)
	d, c = r.turnedButterfly(c, d)
	r.storeNumber(q[2], c)
	r.storeNumber(q[3], d)
}

func (r *routine) inverse4(q [4]mem, w [3]number) {
	a, b := r.butterfly(r.loadNumber(q[0]), r.loadNumber(q[1]))
	c, d := r.butterfly(r.loadNumber(q[2]), r.loadNumber(q[3]))
	a, c = r.butterfly(a, c)
	r.storeNumber(q[0], a)
	r.storeNumber(q[2], r.timesConjugate(c, w[1]))
	b, d = r.turnedButterfly(b, d)
	r.storeNumber(q[1], r.timesConjugate(b, w[0]))
	r.storeNumber(q[3], r.timesConjugate(d, w[2]))
}
