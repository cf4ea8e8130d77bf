package op

import (
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/pixel"
)

// Convert gives a picture another format, range or gamma.
//
// Without a range, values and their white level are kept if the new samples can hold them. If not, as from 12 bits to
// 8, the white level becomes the largest sample. Floats that have no white level are taken to run from 0 to 1.
type Convert struct {
	Format string     `help:"the new format, such as gray8 or rgb32f"`
	Range  [2]float64 `help:"the values that become black and white" span:""`
	Gamma  float64    `help:"the gamma of the display that it is for, such as 2.2; above 1 brightens" min:"0.01" max:"100" default:"1"`
}

func init() { declare.Picture("Gives the picture another format, range or gamma.", Convert.check) }

func (c Convert) check() error {
	if c.Format != "" {
		if f, err := pixel.ParseFormat(c.Format); err != nil {
			return err
		} else if f.Type() == pixel.Int16 {
			return invalid("a device cannot hold %v; convert to %v instead", f, f.Layout().With(pixel.Float32))
		}
	}
	if c.Range == [2]float64{} {
		return nil
	}
	return checkRange(c.Range[0], c.Range[1])
}

func checkRange(low, high float64) error {
	if span := math.Abs(float64(float32(high) - float32(low))); !(span >= 1e-30 && span <= 1e30) {
		return invalid("range is [%v, %v], but its ends must be from 1e-30 to 1e30 apart as float32", low, high)
	}
	return nil
}

// Plan implements [pixlane.Operation].
func (c Convert) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&c); err != nil {
		return pixlane.Plan{}, err
	}
	out := in
	if c.Format != "" {
		out.Format, _ = pixel.ParseFormat(c.Format) // it has been checked
	}
	from, to := in.Format.Type(), out.Format.Type()
	if out.Format.Layout() != pixel.Gray {
		out.Bayer = ""
	}

	opaque := whiteOf(in)
	low, high := 0.0, opaque
	switch {
	case c.Range != [2]float64{}:
		low, high, out.White = c.Range[0], c.Range[1], 0
		if to == pixel.Float32 {
			out.White = 1
		}
	case to == from:
	case to == pixel.Float32, high < to.Max() && (from != pixel.Float32 || high > 1 && high == math.Trunc(high)):
		out.White = high
	default:
		out.White = 0
	}

	if err := checkRange(low, high); err != nil {
		return pixlane.Plan{}, err
	}
	white := float32(whiteOf(out))
	tone := backend.NewTone(float32(low), float32(high), white, float32(1/c.Gamma))
	alphaScale := backend.ScaleTo(white, float32(opaque))
	return kernel(out, func(dst, src backend.Surface) backend.Kernel {
		if from == to && from != pixel.Float32 && tone == backend.Unchanged && dst.Format.Layout() == pixel.Gray && src.Format != dst.Format {
			return &backend.Luma{Dst: dst, Src: src}
		}
		return &backend.Convert{Dst: dst, Src: src, Tone: tone, AlphaScale: alphaScale, Opaque: white}
	})
}

// whiteOf returns a picture's white level, which is taken to be 1 for floats that have none.
func whiteOf(p pixlane.Picture) float64 {
	if white := (pixel.Image{Format: p.Format, White: p.White}).WhiteLevel(); !math.IsInf(white, 1) {
		return white
	}
	return 1
}
