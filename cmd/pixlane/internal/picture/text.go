package picture

import (
	"image"
	"image/color"
	"image/draw"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var typeface = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gomedium.TTF) })

// A pen writes text of one size.
type pen struct{ face font.Face }

func newPen(pixels int) (pen, error) {
	f, err := typeface()
	if err != nil {
		return pen{}, err
	}
	face, err := opentype.NewFace(f, &opentype.FaceOptions{Size: float64(pixels), DPI: 72, Hinting: font.HintingFull})
	return pen{face}, err
}

// measure returns the size of the text's digits and capitals.
func (p pen) measure(text string) image.Point {
	return image.Pt(font.MeasureString(p.face, text).Ceil(), p.face.Metrics().CapHeight.Ceil())
}

// write puts the top left of the measured text at a point.
func (p pen) write(dst draw.Image, at image.Point, text string, ink color.Color) {
	d := font.Drawer{Dst: dst, Src: image.NewUniform(ink), Face: p.face, Dot: fixed.P(at.X, at.Y+p.measure("").Y)}
	d.DrawString(text)
}

func fill(dst draw.Image, r image.Rectangle, c color.Color) {
	draw.Draw(dst, r, image.NewUniform(c), image.Point{}, draw.Src)
}
