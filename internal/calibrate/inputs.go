package calibrate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// Inputs are what a calibration is made from, as pixlane.Calibration describes them. Any of the images may be missing.
type Inputs struct {
	Flat, Dark, FlatDark, Bias, FlatAfter *Stack
	BadPixels                             pixel.Image

	DarkExposure, FlatExposure, HotPixels float64
	BiasFreeDark, BiasFreeFlat, KeepDead  bool
	Settings
}

// Settings are the choices that a calibration is made with.
type Settings struct {
	// Bayer names the colours of a mosaic's top-left 2×2 pixels, row by row. It is empty for other frames.
	Bayer        string  `json:"bayer"`
	Offset       float32 `json:"offset"`
	Transmission bool    `json:"transmission"`
	Repair       bool    `json:"repair"`
	MinusLog     bool    `json:"minus_log,omitempty"`
	Exposure     float64 `json:"exposure,omitempty"`
}

// Sources tell how a calibration's references were taken and combined.
type Sources struct {
	Flat      Source `json:"flat"`
	Dark      Source `json:"dark"`
	FlatDark  Source `json:"flat_dark"`
	Bias      Source `json:"bias,omitzero"`
	FlatAfter Source `json:"flat_after,omitzero"`
}

// Sources returns what the frames said, and over that what the user did.
func (in Inputs) Sources() Sources {
	s := Sources{in.Flat.Source(), in.Dark.Source(), in.FlatDark.Source(), in.Bias.Source(), in.FlatAfter.Source()}
	if s.Dark.Exposure = cmp.Or(in.DarkExposure, s.Dark.Exposure); in.BiasFreeDark {
		s.Dark.Less = Bias
	}
	for _, flat := range []*Source{&s.Flat, &s.FlatAfter} {
		if flat.Frames == 0 {
			continue
		}
		if flat.Exposure = cmp.Or(in.FlatExposure, flat.Exposure); in.BiasFreeFlat {
			flat.Less = BiasAndDark
		}
	}
	return s
}

// Scales reports whether the dark follows a frame's exposure, for which its own must be known, and its bias.
func (s Sources) Scales() bool {
	return s.Dark.Exposure > 0 && (s.Bias.Frames > 0 || s.Dark.Less != Nothing)
}

// Repeats reports whether the bias and the dark hold something that has been subtracted from a frame already.
func (s Sources) Repeats(off Removed) bool {
	hasDark := s.Dark.Frames > 0
	return off != Nothing && (s.Bias.Frames > 0 || hasDark && s.Dark.Less == Nothing) || off == BiasAndDark && hasDark
}

// Leaves returns what has left a frame once the bias and the dark have been subtracted, as far as they are still in it.
func (s Sources) Leaves(before Removed) Removed {
	switch {
	case s.Dark.Frames > 0 && (before != Bias || s.Bias.Frames > 0 || s.Dark.Less != Nothing):
		return BiasAndDark
	case s.Bias.Frames > 0:
		return cmp.Or(before, Bias)
	}
	return before
}

func checkAmount(what string, v float64) error {
	if !(v >= 0 && v <= math.MaxFloat32) {
		return fault.Invalid("%s is %v, but it must be a number above 0", what, v)
	}
	return nil
}

var errCannotScale = fault.Invalid("to be scaled by exposure, a dark needs an exposure of its own, and a bias unless it is bias-free")

func (in Inputs) check() error {
	switch {
	case in.Flat == nil && (in.Transmission || in.FlatDark != nil):
		return fault.Invalid("transmission, and a flat's own dark, need a flat")
	case in.Flat == nil && (in.FlatAfter != nil || in.BiasFreeFlat || in.FlatExposure != 0):
		return fault.Invalid("a flat from after the frames, a flat's exposure and a bias-free flat all need a flat")
	case in.BiasFreeFlat && in.FlatDark != nil:
		return fault.Invalid("nothing is subtracted from a bias-free flat, so leave out its own dark")
	case in.Dark == nil && (in.BiasFreeDark || in.DarkExposure != 0 || in.HotPixels != 0):
		return fault.Invalid("hot pixels, a dark's exposure and a bias-free dark all need a dark")
	case (in.Exposure != 0 || in.DarkExposure != 0 || in.FlatExposure != 0) && !in.Sources().Scales():
		return errCannotScale
	}
	return cmp.Or(checkAmount("the exposure", in.Exposure), checkAmount("the dark's exposure", in.DarkExposure),
		checkAmount("the flat's exposure", in.FlatExposure), checkAmount("the limit for hot pixels", in.HotPixels))
}

// shape returns what the inputs agree on.
func (in Inputs) shape() (Shape, error) {
	if err := in.check(); err != nil {
		return Shape{}, err
	}
	var shape Shape
	var first string
	var shots []Shot
	for i, stack := range []*Stack{in.Flat, in.Dark, in.FlatDark, in.Bias, in.FlatAfter} {
		if stack == nil {
			continue
		}
		for _, other := range shots {
			if err := stack.first.Clash(other); err != nil {
				return Shape{}, fmt.Errorf("%s: %w", stack.first.Name, err)
			}
		}
		switch name := [...]string{"flat", "dark", "flat's dark", "bias", "flat from afterwards"}[i]; {
		case stack.err != nil:
			return Shape{}, fmt.Errorf("the %s, %w", name, stack.err)
		case stack.count == 0:
			return Shape{}, fault.Invalid("the %s has no frames", name)
		case first == "":
			shape, first = stack.shape, name
		case stack.shape != shape:
			return Shape{}, fault.Mismatch("the %s is %v, but the %s is %v; take both with the same camera settings", name, stack.shape, first, shape)
		}
		shots = append(shots, stack.first)
	}
	if in.Bayer != "" && shape.Colors == 3 {
		return Shape{}, fault.Mismatch("a Bayer mosaic is grey, but the %s is %v", first, shape)
	}
	if bad := in.BadPixels; bad.Pix != nil || bad.Format != 0 {
		if err := bad.Check(); err != nil {
			return Shape{}, fmt.Errorf("the bad-pixel image: %w", err)
		}
		if first != "" && (bad.Width != shape.Width || bad.Height != shape.Height) {
			return Shape{}, fault.Mismatch("the bad-pixel image is %v, but the %s is %v", bad, first, shape)
		}
		shape.Width, shape.Height = bad.Width, bad.Height
	}
	if in.Bayer != "" {
		shape.Colors = 1
	}
	return shape, nil
}

func (in Inputs) masters(d *core.Device) (m masters, err error) {
	if m.bias, err = in.Bias.combine(d, darkness{}); err == nil {
		m.dark, err = in.Dark.combine(d, darkness{})
	}
	m.shot = in.Sources().Dark.Shot
	return m, err
}

// forFlats returns the masters that come off the flats.
func (in Inputs) forFlats(d *core.Device, m masters) (_ masters, err error) {
	if in.FlatDark != nil {
		m.dark, err = in.FlatDark.combine(d, darkness{})
		m.shot = in.FlatDark.first
	}
	return m, err
}

// response returns a flat less its darkness.
func (in Inputs) response(d *core.Device, flat *Stack, source Source, m masters) ([]float64, error) {
	less := m.in(source.Less)
	switch less.exposure = in.FlatExposure; {
	case flat.untimed == 0 || less.exposure != 0 || less.seconds == 0:
	case in.FlatDark != nil:
		less.seconds = 0
	default:
		return nil, fault.Invalid("the dark is scaled by exposure, but the flat's is not known; give that, or the flat's own dark, or say that the flat is bias-free")
	}
	return flat.combine(d, less)
}
