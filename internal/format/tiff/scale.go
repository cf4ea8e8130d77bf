package tiff

import (
	"encoding/xml"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/pixel"
)

// A scale is the width and height of a frame's pixel, in pixels of the page that it was made from. It is zero if not known.
type scale struct{ across, down float64 }

var unscaled = scale{1, 1}

// Size returns the page's width and height.
func (m Meta) Size() image.Point { return m.size }

// Scaled returns the metadata of a frame whose pixels are so many times as wide and as high as the page's.
func (m Meta) Scaled(across, down float64) Meta {
	m.stated = new(scale)
	if across > 0 && down > 0 && !math.IsInf(across*down, 0) {
		*m.stated = scale{across, down}
	}
	return m
}

// scaleOf returns what is known of a frame that was made from the page. Its size cannot tell a crop from a reduction.
func (m Meta) scaleOf(img pixel.Image) scale {
	switch {
	case m.stated != nil:
		return *m.stated
	case m.reshaped(img):
		return scale{}
	}
	return unscaled
}

func (m Meta) reshaped(img pixel.Image) bool {
	return m.stated != nil || m.size != image.Point{} && m.size != image.Pt(img.Width, img.Height)
}

func (s scale) resolution(r resolution) resolution {
	if s == unscaled || r.unit == 0 {
		return r
	}
	x, xFits := fraction(float64(r.x[0]) / float64(r.x[1]) / s.across)
	y, yFits := fraction(float64(r.y[0]) / float64(r.y[1]) / s.down)
	if !xFits || !yFits {
		return resolution{}
	}
	return resolution{x: x, y: y, unit: r.unit}
}

// fraction reports whether a rational can hold n well.
func fraction(n float64) (rational, bool) {
	denominator := min(1e6, math.Floor(math.MaxUint32/n))
	return rational{uint32(math.Round(n * denominator)), uint32(denominator)}, n >= 1e-3 && n <= math.MaxUint32
}

// physicalSizes returns the OME attributes that give a voxel's size.
func (s scale) physicalSizes(from omePixels) []xml.Attr {
	if s == (scale{}) {
		return keep(from.Others, "PhysicalSizeZ")
	}
	sizes := keep(from.Others, "PhysicalSize")
	for i, a := range sizes {
		factor := map[string]float64{"PhysicalSizeX": s.across, "PhysicalSizeY": s.down}[a.Name.Local]
		if size, err := strconv.ParseFloat(a.Value, 64); err == nil && factor != 0 && factor != 1 {
			sizes[i].Value = strconv.FormatFloat(size*factor, 'g', 12, 64)
		}
	}
	return sizes
}

// withoutStale takes from an ImageJ description what the frames' new shape has made false.
func (w *Writer) withoutStale(description string) string {
	var stale []string
	if w.reshaped {
		stale = append(stale, "xorigin", "yorigin")
	}
	if w.unsized { // with a unit and no resolution, ImageJ would take a pixel to be one unit wide
		stale = append(stale, "unit", "yunit", "zunit", "spacing")
	}
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(description)), func(line string) bool {
		key, _, _ := strings.Cut(line, "=")
		return slices.Contains(stale, key)
	}), "")
}
