package kernel

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func (portable) ToNV12(luma, chroma, src pixel.Image, c backend.NV12) {
	run := byType(src, colorToNV12[uint8], colorToNV12[uint16], colorToNV12[float32])
	if src.Format.Layout() == pixel.Gray {
		run = byType(src, grayToNV12[uint8], grayToNV12[uint16], grayToNV12[float32])
	}
	run(luma, chroma, src, c)
}

func level[T sample](c *backend.NV12, v T) int32 {
	if unsafe.Sizeof(v) == 1 {
		return int32(v)
	}
	return c.Level(float32(v))
}

func grayToNV12[T sample](luma, chroma, src pixel.Image, c backend.NV12) {
	lumas, srcs := rowsOf(luma), rowsOf(src)
	for y := range src.Height {
		out := lumas.at(y)
		for x, v := range pixel.Samples[T](srcs.at(y)) {
			gray := level(&c, v)
			out[x] = c.Luma(gray, gray, gray)
		}
	}
	Fill(chroma, backend.NeutralChroma)
}

func colorToNV12[T sample](luma, chroma, src pixel.Image, c backend.NV12) {
	samples := src.Format.Layout().Samples()
	lumas, chromas, srcs := rowsOf(luma), rowsOf(chroma), rowsOf(src)
	for y := range chroma.Height {
		in := [2][]T{pixel.Samples[T](srcs.at(2 * y)), pixel.Samples[T](srcs.at(2*y + 1))}
		out, pairs := [2][]byte{lumas.at(2 * y), lumas.at(2*y + 1)}, chromas.at(y)
		for x := 0; x+1 < len(pairs); x += 2 {
			var first, second, third int32
			for row := range in {
				left, right, to := in[row][x*samples:][:3], in[row][(x+1)*samples:][:3], out[row][x:][:2]
				l0, l1, l2 := level(&c, left[0]), level(&c, left[1]), level(&c, left[2])
				r0, r1, r2 := level(&c, right[0]), level(&c, right[1]), level(&c, right[2])
				to[0], to[1] = c.Luma(l0, l1, l2), c.Luma(r0, r1, r2)
				first, second, third = first+l0+r0, second+l1+r1, third+l2+r2
			}
			pairs[x], pairs[x+1] = c.Chroma(first, second, third)
		}
	}
}

// Fill sets every byte of m, which may be the zero Image.
func Fill(m pixel.Image, v byte) {
	if m.Pix == nil {
		return
	}
	all := rowsOf(m)
	top := all.at(0)
	top[0] = v
	for n := 1; n < len(top); n *= 2 {
		copy(top[n:], top[:n])
	}
	for y := 1; y < m.Height; y++ {
		copy(all.at(y), top)
	}
}
