package stage

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

// A Thresholding says which pixels to keep.
type Thresholding struct {
	// Level counts unless it is chosen by the method of Otsu.
	Level float32
	Otsu  bool
	Dark  bool
	// Size, unless it is 0, is the side of a square around each pixel. The level is then one of the difference from its mean.
	Size int
}

// Threshold makes a Gray8 of 0 and 255. Unless parts is nil, it looks in each of them by itself, and the rest is 0.
func Threshold(q *core.Queue, dst, src backend.Surface, how Thresholding, parts []geom.Patch) (err error) {
	if src, err = Gray(q, src); err != nil {
		return err
	}
	k := &backend.Threshold{Dst: dst, Src: src, Sides: backend.Above, Level: how.Level, Otsu: how.Otsu, Parts: len(parts)}
	for i, part := range parts {
		k.Spans = appendSpans(k.Spans, part, i, 0)
	}
	switch {
	case parts != nil && len(k.Spans) == 0:
		k = &backend.Threshold{Dst: dst, Src: src}
	case how.Size != 0:
		if k.Src, err = q.Scratch(src.Width, src.Height, src.Format); err != nil {
			return err
		}
		if err := q.Run(&backend.Prominence{Dst: k.Src, Src: src, Size: how.Size, Dark: how.Dark}); err != nil {
			return err
		}
	case how.Dark:
		k.Sides = backend.Below | backend.At
	}
	return q.Run(k)
}

// Gray returns a surface's luma, or the surface itself if it is grey.
func Gray(q *core.Queue, src backend.Surface) (backend.Surface, error) {
	if src.Format.Layout() == pixel.Gray {
		return src, nil
	}
	luma, err := q.Scratch(src.Width, src.Height, pixel.Gray.With(src.Format.Type()))
	if err != nil {
		return src, err
	}
	return luma, q.Run(&backend.Luma{Dst: luma, Src: src})
}
