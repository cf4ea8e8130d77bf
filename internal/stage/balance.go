package stage

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// Colors returns the colours whose gains Balance gives: "RGB", those of a mosaic, or none.
func Colors(layout pixel.Layout, bayer string) string {
	if layout == pixel.Gray {
		return bayer
	}
	return "RGB"
}

// Balance white-balances src into dst. A grey surface that is no mosaic is copied, and has no gains.
func Balance(q *core.Queue, dst, src backend.Surface, bayer string, deliver func(gains []float64)) error {
	layout := src.Format.Layout()
	colors := Colors(layout, bayer)
	if colors == "" {
		deliver(nil)
		return q.Copy(dst, src)
	}
	k := &backend.Balance{Dst: dst, Src: src}
	k.Dst.White = src.White
	for lane, color := range colors {
		if color == 'G' {
			k.Green |= 1 << lane
		}
	}
	q.Then(func() error {
		gains := make([]float64, len(colors))
		for c := range gains {
			gains[c] = k.Gains[layout.Index(c)]
		}
		deliver(gains)
		return nil
	})
	return q.Run(k)
}
