package op

import (
	"cmp"
	"context"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/internal/packing"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/pixel"
)

// Unpack is for a raw frame that is on the device already, as from a frame grabber that writes to the GPU.
// It reads a gray8 picture of the frame's rows of bytes. A [pixel.Raw] on the host needs no step.
type Unpack struct {
	Format string `help:"the camera's format, such as BayerRG12p" required:""`
	Width  int    `help:"the width in pixels; the default is as many as fit in a row" min:"1" max:"1048576"`
	Shift  int    `help:"the number of unused bits below samples that are held in 16-bit words" min:"0" max:"8"`
}

func init() {
	declare.Picture("Takes the rows of a gray8 picture as the bytes of a raw frame, and unpacks them.", func(u Unpack) error {
		_, err := pixel.Raw{Width: 2, Height: 2, Format: u.Format, Shift: u.Shift}.Unpacked()
		return err
	})
}

// Plan implements [pixlane.Operation].
func (u Unpack) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&u); err != nil {
		return pixlane.Plan{}, err
	}
	if in.Format != pixel.Gray8 {
		return pixlane.Plan{}, fault.Mismatch("unpack reads bytes as gray8, but the picture is %v; a raw input is unpacked without this step", in.Format)
	}
	form := packing.Of(u.Format, u.Shift)
	raw := pixel.Raw{Width: 4, Height: 2, Format: u.Format, Shift: u.Shift}
	fitting := in.Width * raw.Width * form.Rows(raw.Height) / raw.Len()
	raw.Width, raw.Height, raw.Stride = cmp.Or(u.Width, fitting), in.Height*2/form.Rows(2), in.Width
	out, err := raw.Unpacked()
	switch {
	case err != nil:
		return pixlane.Plan{}, err
	case form.Rows(raw.Height) != in.Height:
		return pixlane.Plan{}, fault.Mismatch("%s has three rows of bytes for two of pixels, but the picture has %d", u.Format, in.Height)
	}
	makes := pixlane.Picture{Width: out.Width, Height: out.Height, Format: out.Format, White: out.White, Bayer: pixlane.Bayer(form.Bayer)}
	return pixlane.Plan{Makes: makes, Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		t.Moved = geom.Identity // the camera's pixels start here
		return stage.Unpack(t.Queue, t.Dst, t.Src, form)
	}}, nil
}
