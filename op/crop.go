package op

import (
	"context"
	"image"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/geom"
)

// Crop makes a picture of a part of another. Later steps count from its own top-left pixel.
//
// A step that follows matches gives the region of the first, turned upright. What the picture does not show is black.
type Crop struct {
	Region image.Rectangle `help:"the part to keep" required:""`
}

func init() {
	declare.Following[Crop]("Cuts out a part of the picture. With follow, that is the best match's region, rotated upright.")
}

// Plan implements [pixlane.Operation].
func (c Crop) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&c); err != nil {
		return pixlane.Plan{}, err
	}
	r, out := c.Region, in
	if out.Width, out.Height = r.Dx(), r.Dy(); in.Following() {
		out.Bayer = ""
		return pixlane.Plan{Makes: out, Follows: true, Run: c.upright}, nil
	}
	if r.Min.X < 0 || r.Min.Y < 0 {
		return pixlane.Plan{}, invalid("the region starts at %d,%d, but only a step with follow can have a region that starts below 0", r.Min.X, r.Min.Y)
	}
	if !r.In(image.Rect(0, 0, in.Width, in.Height)) {
		return pixlane.Plan{}, fault.Mismatch("the region of %dx%d at %d,%d does not lie inside the picture, which is %dx%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y, in.Width, in.Height)
	}
	out.Bayer = in.Bayer.At(r.Min)
	return moving(out, geom.Shift(geom.Pt(r.Min)), func(dst, src backend.Surface) backend.Kernel { return &backend.Copy{Dst: dst, Src: src.Region(r)} })
}

func (c Crop) upright(_ context.Context, w *pixlane.Work) error {
	t := task(w)
	if len(t.Parts) == 0 {
		return blacken(t)
	}
	return resample(t, geom.Shift(geom.Pt(c.Region.Min)).Then(t.Parts[0].Pose))
}
