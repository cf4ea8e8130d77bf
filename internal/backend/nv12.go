package backend

import (
	"image"
	"math"

	"github.com/pixlane/pixlane/pixel"
)

// ToNV12 stores Src as video, by NV12Of(Src), in a gray8 surface of W × (H × 3/2), with W and H even: H rows of luma,
// and then a row of interleaved Cb and Cr for every two of them. Src may have any size. It is cropped if it is too
// large, and what it does not cover (see NV12Size) is black.
type ToNV12 struct{ Dst, Src Surface }

// The samples of video that is black, and the chroma of every grey.
const (
	BlackLuma     = 16
	NeutralChroma = 128
)

// Video samples are worked out in fixed point, with so many bits after the point. Chroma has two more, since it comes
// from the sum of four pixels. The biases include the half that rounds.
const (
	LumaShift   = 15
	ChromaShift = LumaShift + 2
	LumaBias    = BlackLuma<<LumaShift + 1<<(LumaShift-1)
	ChromaBias  = NeutralChroma<<ChromaShift + 1<<(ChromaShift-1)
)

// An NV12 is the conversion of one source to limited-range BT.709. The CUDA kernels read this struct as it is.
//
// Each colour sample first becomes a level from 0 to 255. An 8-bit sample is its own level, a deeper one has Level's,
// and a grey one stands for all three colours.
type NV12 struct {
	// Y, Cb and Cr weigh the levels of a pixel's first three lanes.
	Y, Cb, Cr [3]int32
	// Scale takes the white level to 255.
	Scale float32
}

// NV12Of returns the conversion of src.
func NV12Of(src pixel.Image) NV12 {
	white := src.WhiteLevel()
	if math.IsInf(white, 1) {
		white = 1
	}
	// The matrix of BT.709, times 219/255 for luma and 224/255 for chroma. A row of chroma adds up to exactly zero.
	c := NV12{
		Y:     [3]int32{5983, 20127, 2032},
		Cb:    [3]int32{-3298, -11094, 14392},
		Cr:    [3]int32{14392, -13072, -1320},
		Scale: float32(255 / white),
	}
	if src.Format.Layout().Index(0) != 0 {
		c.Y[0], c.Y[2] = c.Y[2], c.Y[0]
		c.Cb[0], c.Cb[2] = c.Cb[2], c.Cb[0]
		c.Cr[0], c.Cr[2] = c.Cr[2], c.Cr[0]
	}
	return c
}

// Level returns the level of a sample that has more than 8 bits.
func (c *NV12) Level(v float32) int32 { return int32(Narrow(float32(v*c.Scale), 255)) }

// Luma returns the Y of a pixel's levels.
func (c *NV12) Luma(first, second, third int32) uint8 {
	return uint8((c.Y[0]*first + c.Y[1]*second + c.Y[2]*third + LumaBias) >> LumaShift)
}

// Chroma returns the Cb and Cr of 2×2 pixels, from the sums of their levels.
func (c *NV12) Chroma(first, second, third int32) (cb, cr uint8) {
	return uint8((c.Cb[0]*first + c.Cb[1]*second + c.Cb[2]*third + ChromaBias) >> ChromaShift),
		uint8((c.Cr[0]*first + c.Cr[1]*second + c.Cr[2]*third + ChromaBias) >> ChromaShift)
}

// NV12Size returns the size of the picture in an NV12 surface, and how much of it src covers, from the top left.
// A side of src that is one pixel short covers the picture's, by repeating its last pixel.
func NV12Size(dst, src Surface) (picture, covered image.Point) {
	cover := func(side, of int) int {
		if side >= of-1 {
			return of
		}
		return side
	}
	picture = image.Pt(dst.Width, dst.Height/3*2)
	return picture, image.Pt(cover(src.Width, picture.X), cover(src.Height, picture.Y))
}
