package picture

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/cmplx"
	"slices"

	"golang.org/x/image/vector"

	"github.com/pixlane/pixlane"
)

// turnedOutline is outline for a match that is turned or scaled. A tick points in from the middle of the pattern's top.
// It returns the highest corner, which is where a label belongs.
// Points are complex numbers, so that turning one is a product.
func (c Canvas) turnedOutline(m pixlane.Match, pattern image.Point, line int) image.Rectangle {
	zoom, stroke := float64(c.up)/float64(c.down), float64(line)
	center := complex((m.CX+0.5)*zoom, (m.CY+0.5)*zoom)
	turn := cmplx.Rect(1, -float64(m.Angle)*math.Pi/180)
	x, y := float64(pattern.X)*float64(m.Scale)*zoom/2, float64(pattern.Y)*float64(m.Scale)*zoom/2
	tick := min(y/2, 5*stroke)

	var corners []complex128
	for _, layer := range []struct {
		outside float64
		ink     color.Color
	}{{1.5 * stroke, darkColor}, {stroke, matchColor}} {
		out, half := layer.outside, layer.outside-stroke/2
		shapes := [][4]float64{{-x - out, -y - out, x + out, y + out}, {x, -y, -x, y}, {-half, -y, half, tick + half - y}}
		corners = nil
		for _, s := range shapes {
			for _, corner := range []complex128{complex(s[0], s[1]), complex(s[2], s[1]), complex(s[2], s[3]), complex(s[0], s[3])} {
				corners = append(corners, center+turn*corner)
			}
		}
		c.fillQuads(corners, layer.ink)
	}
	return pixelAt(slices.MinFunc(corners, func(a, b complex128) int { return cmp.Compare(imag(a), imag(b)) }))
}

func pixelAt(p complex128) image.Rectangle {
	return image.Rect(0, 0, 1, 1).Add(image.Pt(int(math.Floor(real(p))), int(math.Floor(imag(p)))))
}

// fillQuads fills shapes of four corners each. One that runs the other way round is a hole.
func (c Canvas) fillQuads(corners []complex128, ink color.Color) {
	var bounds image.Rectangle
	for _, p := range corners {
		bounds = bounds.Union(pixelAt(p))
	}
	bounds = bounds.Intersect(c.Rect)
	path := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for i, p := range corners {
		x, y := float32(real(p))-float32(bounds.Min.X), float32(imag(p))-float32(bounds.Min.Y)
		if i%4 == 0 {
			path.MoveTo(x, y)
		} else if path.LineTo(x, y); i%4 == 3 {
			path.ClosePath()
		}
	}
	path.Draw(c.RGBA, bounds, image.NewUniform(ink), image.Point{})
}
