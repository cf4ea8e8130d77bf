package op

import (
	"image"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

// Bin makes one pixel of each square of pixels. Rows and columns that are left over are dropped, and a mosaic's
// colours are mixed. A sum has a white level as many times higher as it has pixels, and 16 bits, or floats where those are too few.
type Bin struct {
	Factor int    `help:"the side of a square, in pixels" min:"1" required:""`
	Mode   string `help:"how its pixels are combined" choices:"mean sum" default:"mean"`
}

func init() { declare.Picture[Bin]("Combines each square of pixels into one pixel.") }

// Plan implements [pixlane.Operation].
func (b Bin) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&b); err != nil {
		return pixlane.Plan{}, err
	}
	if b.Factor > min(in.Width, in.Height) {
		return pixlane.Plan{}, fault.Mismatch("a bin of %dx%[1]d pixels does not fit in the picture, which is %dx%d", b.Factor, in.Width, in.Height)
	}
	out, sum := resized(in, in.Width/b.Factor, in.Height/b.Factor), b.Mode == "sum"
	if sum {
		t, count := pixel.Float32, float64(b.Factor*b.Factor)
		if in.Format.Type() == pixel.Float32 {
			out.White *= count
		} else if out.White = whiteOf(in) * count; out.White <= pixel.Uint16.Max() {
			t = pixel.Uint16
		}
		out.Format = in.Format.Layout().With(t)
	}
	used := image.Rect(0, 0, out.Width*b.Factor, out.Height*b.Factor)
	return moving(out, geom.Stretch(float64(b.Factor), float64(b.Factor)), func(dst, src backend.Surface) backend.Kernel {
		return &backend.Resize{Dst: dst, Src: src.Region(used), Sum: sum}
	})
}
