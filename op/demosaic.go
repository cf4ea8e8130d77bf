package op

import (
	"image"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// Demosaic makes an RGB picture of a Bayer mosaic, with the same size, sample type and white level.
// Each pixel keeps its own sample, and gets its other two colours from those around it.
type Demosaic struct {
	Bayer  pixlane.Bayer `help:"the mosaic's Bayer pattern; not needed if the picture is known to be a mosaic" choices:"RGGB BGGR GRBG GBRG"`
	Method string        `help:"best follows edges, and leaves less false colour in fine detail" choices:"fast best" default:"fast"`
}

func init() { declare.Picture[Demosaic]("Converts a Bayer mosaic to a colour picture.") }

// Plan implements [pixlane.Operation].
func (d Demosaic) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&d); err != nil {
		return pixlane.Plan{}, err
	}
	red := strings.IndexByte(string(in.Mosaic(d.Bayer)), 'R')
	switch {
	case in.Format.Layout() != pixel.Gray:
		return pixlane.Plan{}, fault.Mismatch("the picture is %v, which has its colours already; demosaic takes a grey mosaic", in.Format)
	case red < 0:
		return pixlane.Plan{}, fault.Mismatch("the picture is not known to be a mosaic; set bayer to the colours of its " +
			"top-left 2x2 pixels: RGGB, BGGR, GRBG or GBRG; or, if an earlier step such as blur or resize mixed them, put demosaic before that")
	case min(in.Width, in.Height) < 2:
		return pixlane.Plan{}, fault.Mismatch("a mosaic needs 2x2 pixels to have every colour, and the picture is %dx%d", in.Width, in.Height)
	}
	in.Format, in.Bayer = pixel.RGB.With(in.Format.Type()), ""
	return kernel(in, func(dst, src backend.Surface) backend.Kernel {
		return &backend.Demosaic{Dst: dst, Src: src, Red: image.Pt(red%2, red/2), Best: d.Method == "best"}
	})
}
