package op

import (
	"image"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Orient turns a picture counter-clockwise, as seen on screen, and then flips it. A Bayer pattern follows the pixels.
type Orient struct {
	Turn int    `help:"degrees counter-clockwise" choices:"0 90 180 270"`
	Flip string `help:"after the rotation, horizontal swaps left and right, and vertical top and bottom" choices:"horizontal vertical"`
}

func init() { declare.Picture[Orient]("Rotates the picture by right angles, or flips it.") }

// Plan implements [pixlane.Operation].
func (o Orient) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&o); err != nil {
		return pixlane.Plan{}, err
	}
	from := geom.Oriented(image.Pt(in.Width, in.Height), o.Turn, o.Flip)
	// Each is some of three moves, in this order: reversing the rows, reversing the columns, and transposing.
	diagonal := from.Across.Add(from.Down)
	backwards, upwards, transposed := diagonal.X < 0, diagonal.Y < 0, from.Across.X == 0

	out := in
	out.Bayer = in.Bayer.At(image.Pt(int(from.Origin.X), int(from.Origin.Y)))
	if transposed {
		out.Width, out.Height = in.Height, in.Width
		if b := out.Bayer; len(b) == 4 {
			out.Bayer = pixlane.Bayer([]byte{b[0], b[2], b[1], b[3]})
		}
	}

	return moving(out, from, func(dst, src backend.Surface) backend.Kernel {
		if upwards {
			src = src.UpsideDown()
		}
		switch {
		case transposed && backwards:
			return &backend.Transpose{Dst: dst.UpsideDown(), Src: src}
		case transposed:
			return &backend.Transpose{Dst: dst, Src: src}
		case backwards:
			return &backend.Mirror{Dst: dst, Src: src}
		}
		return &backend.Copy{Dst: dst, Src: src}
	})
}
