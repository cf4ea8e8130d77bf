package kernel

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

type nv12Args struct {
	y, cbcr               weights
	src, luma, chroma     cursor
	srcStride, lumaStride int
	rows, steps           int
	picks                 [3]*pick
	scale                 float32
}

// weights holds for each pixel of a vector the weights of its first and third lanes, that of its second, and a bias.
type weights struct {
	outer, middle [floatLanes][2]int16
	bias          [floatLanes]int32
}

// weightsOf alternates between the weights for even pixels and those for odd ones.
func weightsOf(even, odd [3]int32, bias int32) (w weights) {
	for i := range floatLanes {
		w.outer[i], w.middle[i][0], w.bias[i] = [2]int16{int16(even[0]), int16(even[2])}, int16(even[1]), bias
		even, odd = odd, even
	}
	return w
}

func (v *vector) ToNV12(luma, chroma, src pixel.Image, c backend.NV12) {
	w := pickWalk(src, v.width/4)
	if w.steps > 0 {
		y := c.Y
		if src.Format.Layout() == pixel.Gray {
			y = [3]int32{1: y[0] + y[1] + y[2]}
			Fill(chroma, backend.NeutralChroma)
		}
		a := nv12Args{
			y: weightsOf(y, y, backend.LumaBias), cbcr: weightsOf(c.Cb, c.Cr, backend.ChromaBias),
			src: w.cursor(alternateRows(src, 0)), luma: w.cursor(alternateRows(luma, 0)), chroma: w.cursor(chroma),
			srcStride: src.Stride, lumaStride: luma.Stride, rows: chroma.Height, steps: w.steps, scale: c.Scale,
		}
		for lane := range a.picks {
			a.picks[lane] = &picks[pixelForm(src)][lane]
		}
		a.nv12(v, pixelForm(src))
	}
	v.portable.ToNV12(w.rest(luma), w.rest(chroma), w.rest(src), c)
}
