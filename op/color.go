package op

import (
	"cmp"
	"math"
	"strconv"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// Color applies gains, then a matrix, and then a gamma, and rounds once. It keeps the format and the white level.
// A pixel that is saturated in every colour stays white. Floats that have no white level are taken to run from 0 to 1.
type Color struct {
	Gains  [3]float64 `help:"what red, green and blue are multiplied by" min:"0" max:"1000"`
	Matrix [9]float64 `help:"a colour correction matrix, row by row: how much of red, green and blue makes the new red, and so on" min:"-1000" max:"1000"`
	Gamma  string     `help:"the gamma of the display that it is for, such as 2.2, or the curve of sRGB" choices:"srgb" number:"" min:"0.01" max:"100" default:"1"`
}

func init() { declare.Picture[Color]("Corrects colours with gains, a matrix and a gamma.") }

// Plan implements [pixlane.Operation].
func (c Color) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&c); err != nil {
		return pixlane.Plan{}, err
	}
	mixes := c.Gains != [3]float64{} || c.Matrix != [9]float64{}
	if mixes && in.Format.Layout() == pixel.Gray {
		return pixlane.Plan{}, fault.Mismatch("gains and a matrix need a colour picture, but this is %v; if it is a mosaic, put a demosaic step first", in.Format)
	}
	white := float32(whiteOf(in))
	if err := checkRange(0, float64(white)); err != nil {
		return pixlane.Plan{}, err
	}
	tone := backend.SRGB(white)
	if gamma, err := strconv.ParseFloat(c.Gamma, 64); err == nil {
		tone = backend.NewTone(0, white, white, float32(1/gamma))
	}
	var mix *backend.Mix
	if mixes {
		mix = c.mix(in)
	}
	return kernel(in, func(dst, src backend.Surface) backend.Kernel {
		return &backend.Convert{Dst: dst, Src: src, Mix: mix, Tone: tone, AlphaScale: 1, Opaque: white}
	})
}

func (c Color) mix(in pixlane.Picture) *backend.Mix {
	gains, matrix := cmp.Or(c.Gains, [3]float64{1, 1, 1}), cmp.Or(c.Matrix, [9]float64{0: 1, 4: 1, 8: 1})
	white, lane := float32(pixel.Image{Format: in.Format, White: in.White}.WhiteLevel()), in.Format.Layout().Index
	m := &backend.Mix{White: white, Most: white}
	if in.Format.Type() == pixel.Float32 {
		m.Most = float32(math.Inf(1))
	}
	for to := range 3 {
		m.Gains[lane(to)] = float32(gains[to])
		for from := range 3 {
			m.Matrix[lane(to)][lane(from)] = float32(matrix[3*to+from])
		}
	}
	return m
}
