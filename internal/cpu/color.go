package cpu

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// hasPhases reports whether the lanes of s are Bayer phases, which depend on where its rows end.
func hasPhases(s backend.Surface) bool { return s.Format.Layout() == pixel.Gray }

func (d *device) Unsaturated(src backend.Surface) (backend.Totals, error) {
	return d.reduce(src.Image, !hasPhases(src), backend.Totals{}, d.kernels.Unsaturated), nil
}

func (d *device) Scale(dst, src backend.Surface, gains [4]float32) error {
	d.eachBand(src.Image, func(_ int, b band) {
		b.joined = !hasPhases(src) && packed(dst.Image, src.Image)
		d.kernels.Scale(b.of(dst.Image), b.of(src.Image), gains)
	})
	return nil
}

func (d *device) Luma(dst, src backend.Surface) error {
	d.eachBand(src.Image, func(_ int, b band) {
		b.joined = packed(dst.Image, src.Image)
		d.kernels.Luma(b.of(dst.Image), b.of(src.Image))
	})
	return nil
}
