package op

import (
	"context"
	"image"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Resize gives a picture another size: by area along a side that shrinks, and by linear interpolation along one that
// grows. Either side alone keeps the shape. A mosaic's colours are mixed.
type Resize struct {
	Width  int  `help:"the new width; if given alone, the aspect ratio is kept" min:"1" max:"1048576"`
	Height int  `help:"the new height; if given alone, the aspect ratio is kept" min:"1" max:"1048576"`
	Fit    bool `help:"keep the aspect ratio, centre the picture within the width and the height, and fill the rest with black"`
}

func init() {
	declare.Picture("Gives the picture another size: by area when shrinking, and bilinear when enlarging.", func(r Resize) error {
		if r.Width == 0 && r.Height == 0 {
			return invalid("resize needs a width, a height or both")
		}
		return nil
	})
}

// Plan implements [pixlane.Operation].
func (r Resize) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&r); err != nil {
		return pixlane.Plan{}, err
	}
	if r.Width == 0 {
		r.Width = geom.InProportion(in.Width, r.Height, in.Height)
	} else if r.Height == 0 {
		r.Height = geom.InProportion(in.Height, r.Width, in.Width)
	}
	if r.Fit {
		return r.planFit(in), nil
	}
	from := geom.Resized(image.Pt(in.Width, in.Height), image.Rect(0, 0, r.Width, r.Height))
	return moving(resized(in, r.Width, r.Height), from, func(dst, src backend.Surface) backend.Kernel { return &backend.Resize{Dst: dst, Src: src} })
}

func (r Resize) planFit(in pixlane.Picture) pixlane.Plan {
	size := image.Pt(in.Width, in.Height)
	shown := geom.Fit(size, image.Pt(r.Width, r.Height))
	from := geom.Resized(size, shown)
	bars := slices.DeleteFunc([]image.Rectangle{
		image.Rect(0, 0, r.Width, shown.Min.Y), image.Rect(0, shown.Max.Y, r.Width, r.Height),
		image.Rect(0, 0, shown.Min.X, r.Height), image.Rect(shown.Max.X, 0, r.Width, r.Height),
	}, image.Rectangle.Empty)
	return pixlane.Plan{Makes: resized(in, r.Width, r.Height), Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		t.Moved, t.Overhangs = from, len(bars) > 0
		for _, bar := range bars {
			if err := t.Run(&backend.Warp{Dst: t.Dst.Region(bar), Src: t.Src, Slants: []backend.Slant{backend.Away}}); err != nil {
				return err
			}
		}
		if shown.Size() == size {
			return t.Copy(t.Dst.Region(shown), t.Src)
		}
		return t.Run(&backend.Resize{Dst: t.Dst.Region(shown), Src: t.Src})
	}}
}

// resized describes a picture at another size, where it is no longer a mosaic.
func resized(p pixlane.Picture, width, height int) pixlane.Picture {
	if width != p.Width || height != p.Height {
		p.Width, p.Height, p.Bayer = width, height, ""
	}
	return p
}
