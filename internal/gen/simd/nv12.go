package main

import "github.com/mmcloughlin/avo/operand"

// The fixed point of package backend.
const (
	lumaShift   = 15
	chromaShift = 17
)

// levels holds a pixel in each 32-bit lane, ready for VPMADDWD: the levels of its first and third lanes are the 16-bit
// halves of outer, and that of its second is the low half of middle. A grey pixel has only middle.
type levels struct{ outer, middle vec }

// levelLoader returns what loads the levels of a vector of pixels.
func (r *routine) levelLoader(f pixelFormat) func(from mem) levels {
	if f == (pixelFormat{uint8s, 4}) {
		lowBytes := r.integer32(0x00FF00FF)
		return func(from mem) levels {
			// The fourth sample stays in the high half of middle, where its weight is zero.
			pixels := r.clone(from)
			return levels{r.do(r.VANDPS, pixels, lowBytes), r.do(r.VPSRLW, pixels, operand.U8(8))}
		}
	}
	level := func(v vec) vec { return v }
	if f.sampleType != uint8s {
		scale, narrow := r.spread32(r.arg("scale")), r.finisher(uint8s, r.constant32(255))
		level = func(v vec) vec {
			if f.sampleType != float32s {
				v = r.do(r.VCVTDQ2PS, v)
			}
			return r.do(r.VCVTPS2DQ, narrow(r.do(r.VMULPS, v, scale)))
		}
	}
	picks := r.picks(f, 3)
	return func(from mem) levels {
		lanes := r.pickPixels(r.width, from, f, picks)
		if f.samples == 1 {
			return levels{middle: level(lanes[0])}
		}
		return levels{r.do(r.VORPS, level(lanes[0]), r.do(r.VPSLLD, level(lanes[2]), operand.U8(16))), level(lanes[1])}
	}
}

// weigh returns the video samples of some levels, by the kernel.weights that is the named argument.
func (r *routine) weigh(v levels, weights string, shift uint8) vec {
	at := r.arg(weights)
	sum := r.do(r.VPADDD, r.do(r.VPMADDWD, v.middle, at.Offset(zmm)), at.Offset(2*zmm))
	if v.outer != nil {
		update(r.VPADDD, sum, r.do(r.VPMADDWD, v.outer, at))
	}
	return r.do(r.VPSRLD, sum, operand.U8(shift))
}

// nv12 takes two rows at a time. Of grey pixels it stores only the luma.
func nv12(r *routine, form int) {
	f := formatOf(form)
	src, luma, chroma := r.cursor("src"), r.cursor("luma"), r.cursor("chroma")
	srcBelow, lumaBelow := src.Idx(r.word(r.arg("srcStride")), 1), luma.Idx(r.word(r.arg("lumaStride")), 1)
	load := r.levelLoader(f)
	// blocks gives both pixels of a pair the sum of their block, so that one can become Cb and the other Cr.
	blocks := func(above, below vec) vec {
		columns := r.do(r.VPADDW, above, below)
		return r.do(r.VPADDW, columns, r.do(r.VPSHUFD, columns, operand.U8(0b10_11_00_01)))
	}
	r.walk(func() {
		above := load(src.mem)
		r.storeIntegers(luma.mem, r.weigh(above, "y", lumaShift), uint8s)
		below := load(srcBelow)
		r.storeIntegers(lumaBelow, r.weigh(below, "y", lumaShift), uint8s)
		if f.samples > 1 {
			sums := levels{blocks(above.outer, below.outer), blocks(above.middle, below.middle)}
			r.storeIntegers(chroma.mem, r.weigh(sums, "cbcr", chromaShift), uint8s)
		}
	}, src, luma, chroma)
}
