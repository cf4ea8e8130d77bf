package pixel

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// FromImage copies an image of the standard library.
//
// Grey images become gray8 or gray16. The rest become rgb or, unless they are opaque, rgba with straight alpha;
// they have 8 bits a sample if their colour model does, and 16 otherwise.
func FromImage(src image.Image) (Image, error) {
	b := src.Bounds()
	dst, err := New(b.Dx(), b.Dy(), formatFor(src))
	if err != nil {
		return Image{}, err
	}
	view := Image{Width: dst.Width, Height: dst.Height}
	switch src := src.(type) {
	case *image.Gray:
		view.Pix, view.Stride, view.Format = src.Pix, src.Stride, Gray8
		return dst, Copy(dst, view)
	case *image.NRGBA:
		view.Pix, view.Stride, view.Format = src.Pix, src.Stride, RGBA8
		return dst, Copy(dst, view)
	case *image.RGBA:
		if dst.Format == RGB8 {
			view.Pix, view.Stride, view.Format = src.Pix, src.Stride, RGBX8
			return dst, Copy(dst, view)
		}
	}
	at, n := straightColors(src), dst.Format.Layout().Samples()
	for y := range dst.Height {
		row := dst.Row(y)
		for x := range dst.Width {
			c := at(b.Min.X+x, b.Min.Y+y)
			samples := [4]uint16{c.R, c.G, c.B, c.A}
			if dst.Format.Type() == Uint16 {
				copy(Samples[uint16](row)[x*n:], samples[:n])
				continue
			}
			for i, v := range samples[:n] {
				row[x*n+i] = uint8(v >> 8)
			}
		}
	}
	return dst, nil
}

func formatFor(src image.Image) Format {
	layout := RGBA
	if o, ok := src.(interface{ Opaque() bool }); ok && o.Opaque() {
		layout = RGB
	}
	if _, ok := src.ColorModel().(color.Palette); ok {
		return layout.With(Uint8)
	}
	switch src.ColorModel() {
	case color.GrayModel:
		return Gray8
	case color.Gray16Model:
		return Gray16
	case color.RGBAModel, color.NRGBAModel, color.YCbCrModel, color.NYCbCrAModel, color.CMYKModel, color.AlphaModel:
		return layout.With(Uint8)
	}
	return layout.With(Uint16)
}

// straightColors returns a reader of src's pixels that keeps the colour under transparent ones,
// which the standard conversions lose by premultiplying.
func straightColors(src image.Image) func(x, y int) color.NRGBA64 {
	if src, ok := src.(image.RGBA64Image); ok && formatFor(src).Layout() != RGBA {
		return func(x, y int) color.NRGBA64 { return color.NRGBA64(src.RGBA64At(x, y)) }
	}
	return func(x, y int) color.NRGBA64 {
		c := src.At(x, y)
		if c, ok := c.(color.NRGBA); ok {
			return color.NRGBA64{R: uint16(c.R) * 257, G: uint16(c.G) * 257, B: uint16(c.B) * 257, A: uint16(c.A) * 257}
		}
		return color.NRGBA64Model.Convert(c).(color.NRGBA64)
	}
}

// ToImage copies the image to an [image.Gray], [image.Gray16], [image.NRGBA] or [image.NRGBA64].
//
// Unsigned samples keep their values. The standard library has no float or signed images, so those are scaled:
// 0 to the white level (float32 without one: 0 to 1) becomes 0 to 65535, and the rest is clipped.
func (m Image) ToImage() (image.Image, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	gray := m.Format.Layout() == Gray
	view := Image{Width: m.Width, Height: m.Height}
	switch {
	case m.Format == Gray8:
		dst := image.NewGray(m.Bounds())
		view.Pix, view.Stride, view.Format = dst.Pix, dst.Stride, Gray8
		return dst, Copy(view, m)
	case m.Format.Type() == Uint8:
		dst := image.NewNRGBA(m.Bounds())
		view.Pix, view.Stride, view.Format = dst.Pix, dst.Stride, RGBA8
		return dst, Copy(view, m)
	case gray:
		dst := image.NewGray16(m.Bounds())
		m.putBigEndian(dst.Pix, 1)
		return dst, nil
	default:
		dst := image.NewNRGBA64(m.Bounds())
		m.putBigEndian(dst.Pix, 4)
		return dst, nil
	}
}

// putBigEndian fills pix with n 16-bit channels for each pixel.
func (m Image) putBigEndian(pix []byte, n int) {
	scale := 1.0
	if m.Format.Type() != Uint16 {
		scale = math.MaxUint16
		if white := m.WhiteLevel(); !math.IsInf(white, 1) {
			scale /= white
		}
	}
	layout := m.Format.Layout()
	row := make([]float32, m.Width*layout.Samples())
	widen := rowConverter(Wrap(row, m.Width, 1, layout), m)
	for y := range m.Height {
		widen(Wrap(row, m.Width, 1, layout).Pix, m.Row(y))
		for c := range n {
			out, opaque := pix[2*(y*m.Width*n+c):], c >= layout.Channels()
			for x, step := 0, layout.Samples(); x < m.Width; x++ {
				var sample uint16
				if opaque {
					sample = math.MaxUint16
				} else if v := float64(row[x*step+layout.Index(c)]) * scale; v > 0 {
					sample = uint16(min(v+0.5, math.MaxUint16))
				}
				binary.BigEndian.PutUint16(out[2*x*n:], sample)
			}
		}
	}
}
