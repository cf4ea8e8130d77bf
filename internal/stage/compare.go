package stage

import (
	"cmp"
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

// Defects marks the pixels that lie outside their limits. Each of a task's parts has a tile of it, below the one before.
type Defects struct {
	Mask backend.Surface
	// Patches are the parts' pixels in the mask, if the task follows matches. Origins are where the mask's first pixel is in the picture, for each part.
	Patches []geom.Patch
	Origins []image.Point
}

// Compare judges the picture's own pixels: the limits are moved to each part, so that no small defect is blurred away.
// Their first pixel is at a place in the parts' own coordinates. Grey limits judge a colour picture by its luma.
// The mask is zero if the picture shows nothing of any part.
func Compare(t *core.Task, limits [2]backend.Surface, first image.Point) (d Defects, err error) {
	var tile image.Point
	patches, boxes := make([]geom.Patch, len(t.Parts)), make([]image.Rectangle, len(t.Parts))
	for i, part := range t.Parts {
		patches[i] = t.Covered(part)
		if boxes[i] = part.Region; t.Following {
			boxes[i] = patches[i].Bounds()
		}
		tile = image.Pt(max(tile.X, boxes[i].Dx()), max(tile.Y, boxes[i].Dy()))
	}
	if tile.X == 0 {
		return d, nil
	}
	size, inSrc := image.Pt(tile.X, tile.Y*len(patches)), t.SrcFrame.Bounds().Min
	k, slants := &backend.Compare{Src: t.Src, Spans: make([]backend.Span, size.Y)}, make([]backend.Slant, len(patches))
	for i, patch := range patches {
		corner := boxes[i].Min
		moved := geom.Patch{Top: i * tile.Y, Rows: make([]geom.Span, tile.Y)}
		for row, s := range patch.Rows {
			if y := patch.Top + row; s.From < s.To {
				moved.Rows[y-corner.Y] = geom.Span{From: s.From - corner.X, To: s.To - corner.X}
				k.Spans[moved.Top+y-corner.Y] = backend.Span{Y: int32(y - inSrc.Y), Left: int32(s.From - inSrc.X), Right: int32(s.To - inSrc.X), Shift: int32(corner.X - inSrc.X)}
			}
		}
		if d.Origins = append(d.Origins, corner.Sub(image.Pt(0, moved.Top))); t.Following {
			d.Patches = append(d.Patches, moved)
			slants[i] = backend.SlantOf(geom.Shift(geom.Pt(corner)).Then(t.Parts[i].Pose.Inverse()).Then(geom.Shift(geom.Pt(first).Mul(-1))))
		}
	}
	for i, limit := range limits {
		if !t.Following {
			limits[i] = limit.Region(boxes[0].Sub(first))
		} else if limits[i], err = room(t.Queue, size, limit); err == nil {
			err = t.Run(&backend.Warp{Dst: limits[i], Src: limit, Slants: slants})
		}
		if err != nil {
			return d, err
		}
	}
	var lumaErr error
	if k.Low, k.High = limits[0], limits[1]; k.Low.Format != k.Src.Format {
		k.Src, lumaErr = Gray(t.Queue, k.Src)
	}
	k.Dst, err = room(t.Queue, size, backend.Surface{Image: pixel.Image{Format: pixel.Gray8}})
	if err := cmp.Or(lumaErr, err); err != nil {
		return d, err
	}
	d.Mask = k.Dst
	return d, t.Run(k)
}
