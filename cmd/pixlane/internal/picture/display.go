// Package picture draws frames, matches and score maps for people to look at.
package picture

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/pixel"
)

// Levels are the samples that are shown as black and as white.
type Levels struct{ Black, White float64 }

// AutoLevels leaves 8-bit frames as they are. It stretches deeper ones, which seldom fill their range,
// between the values that all but a few outlying samples lie within.
func AutoLevels(img pixel.Image) Levels {
	if img.Format.Type() == pixel.Uint8 {
		return Levels{0, img.WhiteLevel()}
	}
	const across = 199
	var samples []float64
	for j, rows := 0, min(img.Height, across); j < rows; j++ {
		for i, columns := 0, min(img.Width, across); i < columns; i++ {
			for c := range img.Format.Layout().Colors() {
				if v := img.At(i*img.Width/columns, j*img.Height/rows, c); math.Abs(v) <= math.MaxFloat32 {
					samples = append(samples, v)
				}
			}
		}
	}
	if len(samples) == 0 {
		return Levels{0, 1}
	}
	slices.Sort(samples)
	last := len(samples) - 1
	for _, outliers := range []int{last / 1000, 0} {
		if low, high := samples[outliers], samples[last-outliers]; low < high {
			return Levels{low, high}
		}
	}
	return Levels{samples[0], samples[0] + max(1, math.Abs(samples[0]))}
}

// shade is 0 for NaN.
func (l Levels) shade(v float64) uint8 {
	if v = (v - l.Black) * (255 / (l.White - l.Black)); v > 0 {
		return uint8(min(v+0.5, 255))
	}
	return 0
}

// A Canvas is a frame made ready to be drawn on.
type Canvas struct {
	*image.RGBA
	// A length in the frame is up/down times as long on the canvas.
	up, down int
}

// A picture has its frame's size unless the longer side is outside this range, where lettering
// would cover the frame, or viewers would fail to open it.
const minSide, maxSide = 256, 8192

// Show draws a frame in 8-bit colour.
func Show(img pixel.Image, levels Levels) Canvas {
	c, side := Canvas{up: 1, down: 1}, max(img.Width, img.Height)
	if side < minSide {
		c.up = ceilDiv(2*minSide, side)
	} else {
		c.down = ceilDiv(side, maxSide)
	}
	size := c.place(img.Bounds()).Max
	c.RGBA = image.NewRGBA(image.Rectangle{Max: size})
	switch img.Format.Type() {
	case pixel.Uint8:
		paint[uint8](c, img, levels)
	case pixel.Uint16:
		paint[uint16](c, img, levels)
	default:
		paint[float32](c, img, levels)
	}
	return c
}

func paint[T pixel.Sample](c Canvas, img pixel.Image, levels Levels) {
	layout := img.Format.Layout()
	step, red, blue := layout.Samples(), layout.Index(0), layout.Index(2)
	for y := range c.Rect.Dy() {
		from, to := pixel.Samples[T](img.Row(y*c.down/c.up)), c.Pix[y*c.Stride:]
		for x := range c.Rect.Dx() {
			p := from[x*c.down/c.up*step:]
			r := levels.shade(float64(p[red]))
			g, b := r, r
			if step > 1 {
				g, b = levels.shade(float64(p[1])), levels.shade(float64(p[blue]))
			}
			*(*[4]uint8)(to[4*x:]) = [4]uint8{r, g, b, 255}
		}
	}
}

// place returns where a rectangle of the frame lies on the canvas.
func (c Canvas) place(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X*c.up/c.down, r.Min.Y*c.up/c.down, ceilDiv(r.Max.X*c.up, c.down), ceilDiv(r.Max.Y*c.up, c.down))
}

// Image returns the canvas's pixels.
func (c Canvas) Image() (pixel.Image, error) { return pixel.FromImage(c.RGBA) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
