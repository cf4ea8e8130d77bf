package cpu

import "github.com/pixlane/pixlane/internal/cpu/vec"

// block is the number of bytes that a processor can put in any order at once, and noByte the place of a zero.
const block, noByte = 16, 128

// blocksIn returns how many blocks, step bytes apart, lie in so many bytes.
func blocksIn(size, step int) int { return max(size-block+step, 0) / step }

// A regrouping makes each pixel of a row from the bytes of one pixel of another.
type regrouping struct {
	isa              vec.ISA
	dstSize, srcSize int
	// backwards takes the source's pixels from last to first.
	backwards bool
	// Byte i of a pixel is the source's byte from[i], or fill[i] if that is noByte.
	from, fill [block]byte
	args       vec.RegroupArgs
}

// prepare repeats the tables for as many pixels as fit a block.
func (r *regrouping) prepare() {
	pixels := block / max(r.dstSize, r.srcSize)
	r.args.DstStep, r.args.SrcStep = pixels*r.dstSize, pixels*r.srcSize
	for i := range r.args.DstStep {
		start, b := i/r.dstSize*r.srcSize, i%r.dstSize
		if r.backwards {
			start = block - r.srcSize - start
		}
		r.args.Table[i], r.args.Fill[i] = r.from[b]+byte(start), r.fill[b]
	}
}

func (r *regrouping) run(dst, src []byte) {
	args, x := r.args, 0
	args.Steps = min(blocksIn(len(dst), args.DstStep), blocksIn(len(src), args.SrcStep))
	if r.isa != vec.Portable && args.Steps > 0 {
		args.Dst, args.Src, x = &dst[0], &src[0], args.Steps*args.DstStep/r.dstSize
		if r.backwards {
			args.Src, args.SrcStep = &src[len(src)-block], -args.SrcStep
		}
		vec.Regroup.Run(r.isa, &args)
	}
	for ; x*r.dstSize < len(dst); x++ {
		start := x * r.srcSize
		if r.backwards {
			start = len(src) - r.srcSize - start
		}
		for i, from := range r.from[:r.dstSize] {
			b := r.fill[i]
			if from != noByte {
				b = src[start+int(from)]
			}
			dst[x*r.dstSize+i] = b
		}
	}
}
