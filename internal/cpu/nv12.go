package cpu

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

func init() {
	implement(func(d *device, k *backend.ToNV12) { d.toNV12(k.Dst, k.Src) })
}

func (d *device) toNV12(dst, src backend.Surface) {
	size, covered := backend.NV12Size(dst, src)
	conversion := backend.NV12Of(src.Image)
	planes := func(r image.Rectangle) (luma, chroma pixel.Image) {
		return dst.Image.Region(r), dst.Image.Region(image.Rect(r.Min.X, size.Y+r.Min.Y/2, r.Max.X, size.Y+r.Max.Y/2))
	}
	convert := func(r image.Rectangle, from pixel.Image) {
		luma, chroma := planes(r)
		d.kernels.ToNV12(luma, chroma, from, conversion)
	}

	// The blocks of 2×2 pixels that are wholly inside src, and those that are at least partly.
	inner := image.Rect(0, 0, min(src.Width, size.X)&^1, min(src.Height, size.Y)&^1)
	outer := image.Rect(0, 0, (covered.X+1)&^1, (covered.Y+1)&^1)
	if !inner.Empty() {
		whole := src.Image.Region(inner)
		d.eachBand(whole, func(_ int, b band) { convert(image.Rect(0, b.top, whole.Width, b.bottom), b.of(whole)) })
	}
	for _, r := range border(inner.Max, outer.Max) {
		if !r.Empty() {
			memory := borders.Get(r.Dx() * r.Dy() * src.Format.Size())
			convert(r, extend(*memory, src.Image, r, covered))
			borders.Put(memory)
		}
	}
	for _, r := range border(outer.Max, size) {
		luma, chroma := planes(r)
		kernel.Fill(luma, backend.BlackLuma)
		kernel.Fill(chroma, backend.NeutralChroma)
	}
}

var borders crew.Pool[byte]

// border returns what lies right of, and what lies below, a small rectangle in the top left of a large one.
func border(small, large image.Point) [2]image.Rectangle {
	return [2]image.Rectangle{image.Rect(small.X, 0, large.X, large.Y), image.Rect(0, small.Y, small.X, large.Y)}
}

// extend copies the part r of src to memory. Past the edge of src it repeats that as far as is covered, and is then black.
func extend(memory []byte, src pixel.Image, r image.Rectangle, covered image.Point) pixel.Image {
	clear(memory)
	size := src.Format.Size()
	m := pixel.Image{Pix: memory, Width: r.Dx(), Height: r.Dy(), Stride: r.Dx() * size, Format: src.Format}
	for y := r.Min.Y; y < min(r.Max.Y, covered.Y); y++ {
		to, from := m.Row(y-r.Min.Y), src.Row(min(y, src.Height-1))
		if n := copy(to, from[r.Min.X*size:]); r.Max.X <= covered.X {
			copy(to[n:], from[len(from)-size:])
		}
	}
	return m
}
