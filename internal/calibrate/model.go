package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// Inputs are what a calibration is made from. Any of the images may be missing.
type Inputs struct {
	Flat, Dark, FlatDark *Stack
	BadPixels            pixel.Image
	Settings
}

// Settings are the choices that a calibration is made with.
type Settings struct {
	// Bayer names the colours of a mosaic's top-left 2×2 pixels, row by row. It is empty for other frames.
	Bayer        string  `json:"bayer"`
	Offset       float32 `json:"offset"`
	Transmission bool    `json:"transmission"`
	Repair       bool    `json:"repair"`
}

// Sources tell how a calibration's references were combined.
type Sources struct {
	Flat     Source `json:"flat"`
	Dark     Source `json:"dark"`
	FlatDark Source `json:"flat_dark"`
}

// A Model is a calibration that is not yet tied to an order of channels in memory.
type Model struct {
	// Shape's size is zero if frames of any size fit, and its Colors is zero if both grey and colour frames do.
	Shape Shape
	// Bad is the number of bad samples.
	Bad int

	Settings

	sources    Sources
	dark, gain []float32
	bad        []bool
}

// New works out a calibration.
func New(in Inputs) (*Model, error) {
	shape, err := in.shape()
	if err != nil {
		return nil, err
	}
	m := &Model{Shape: shape, Settings: in.Settings, sources: Sources{in.Flat.source(), in.Dark.source(), in.FlatDark.source()}}
	m.bad = make([]bool, shape.Width*shape.Height*m.colors())
	m.markBadPixels(in.BadPixels)
	if in.Flat != nil && !slices.Contains(m.bad, false) {
		return nil, fmt.Errorf("%w: the bad-pixel image marks every pixel, which leaves the flat no good sample; it must be zero where pixels are good", pixel.ErrInvalid)
	}
	dark, err := in.Dark.combine()
	if err != nil {
		return nil, err
	}
	m.setDark(dark)
	if in.Flat != nil {
		response, err := in.response(dark)
		if err != nil {
			return nil, err
		}
		if err := m.setGain(response, in.Transmission); err != nil {
			return nil, err
		}
	}
	for _, bad := range m.bad {
		if bad {
			m.Bad++
		}
	}
	return m, nil
}

// shape returns what the inputs agree on.
func (in Inputs) shape() (Shape, error) {
	if in.Flat == nil && (in.Transmission || in.FlatDark != nil) {
		return Shape{}, fmt.Errorf("%w: transmission, and a flat's own dark, need a flat", pixel.ErrInvalid)
	}
	var shape Shape
	var first string
	for i, stack := range []*Stack{in.Flat, in.Dark, in.FlatDark} {
		switch name := [...]string{"flat", "dark", "flat's dark"}[i]; {
		case stack == nil:
		case stack.err != nil:
			return Shape{}, fmt.Errorf("the %s, %w", name, stack.err)
		case stack.count == 0:
			return Shape{}, fmt.Errorf("%w: the %s has no frames", pixel.ErrInvalid, name)
		case first == "":
			shape, first = stack.shape, name
		case stack.shape != shape:
			return Shape{}, fmt.Errorf("%w: the %s is %v, but the %s is %v; take both with the same camera settings",
				fault.ErrMismatch, name, stack.shape, first, shape)
		}
	}
	if in.Bayer != "" && shape.Colors == 3 {
		return Shape{}, fmt.Errorf("%w: a Bayer mosaic is grey, but the %s is %v", fault.ErrMismatch, first, shape)
	}
	if bad := in.BadPixels; bad.Pix != nil || bad.Format != 0 {
		if err := bad.Check(); err != nil {
			return Shape{}, fmt.Errorf("the bad-pixel image: %w", err)
		}
		if first != "" && (bad.Width != shape.Width || bad.Height != shape.Height) {
			return Shape{}, fmt.Errorf("%w: the bad-pixel image is %v, but the %s is %v", fault.ErrMismatch, bad, first, shape)
		}
		shape.Width, shape.Height = bad.Width, bad.Height
	}
	if in.Bayer != "" {
		shape.Colors = 1
	}
	return shape, nil
}

// response returns the flat less its dark.
func (in Inputs) response(dark []float64) ([]float64, error) {
	response, err := in.Flat.combine()
	if err == nil && in.FlatDark != nil {
		dark, err = in.FlatDark.combine()
	}
	if err != nil {
		return nil, err
	}
	for i, v := range dark {
		response[i] -= v
	}
	return response, nil
}

// colors returns the number of values that the model holds for each pixel.
func (m *Model) colors() int { return max(m.Shape.Colors, 1) }

// markBadPixels applies a colour image channel by channel if the frames are in colour too, and otherwise to whole pixels.
func (m *Model) markBadPixels(marks pixel.Image) {
	if marks.Pix == nil {
		return
	}
	colors, markColors := m.colors(), marks.Format.Layout().Colors()
	for y := range marks.Height {
		for x := range marks.Width {
			for c := range max(colors, markColors) {
				if marks.At(x, y, c%markColors) != 0 {
					m.bad[(y*marks.Width+x)*colors+c%colors] = true
				}
			}
		}
	}
}

func (m *Model) setDark(dark []float64) {
	if dark == nil {
		return
	}
	m.dark = make([]float32, len(dark))
	for i, v := range dark {
		if finite(v) {
			m.dark[i] = float32(v)
		} else {
			m.bad[i] = true
		}
	}
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Fit reports why the model cannot correct a frame, if so.
func (m *Model) Fit(frame pixel.Image) error {
	want, got := m.Shape, ShapeOf(frame)
	switch {
	case m.Bayer != "" && got.Colors != 1:
		return fmt.Errorf("%w: a Bayer mosaic is grey, but the frame is %v", fault.ErrMismatch, frame)
	case want.Width != 0 && (want.Width != got.Width || want.Height != got.Height), want.Colors != 0 && want.Colors != got.Colors:
		return fmt.Errorf("%w: the frame is %v, but the calibration is %v; take the flat and dark with the frames' camera settings",
			fault.ErrMismatch, frame, want)
	}
	return nil
}

// For returns the calibration for frames of a layout that fits.
func (m *Model) For(layout pixel.Layout) *backend.Calibration {
	c := &backend.Calibration{
		Width: m.Shape.Width, Height: m.Shape.Height, Layout: layout,
		Dark: arrange(m.dark, layout, 0), Gain: arrange(m.gain, layout, 1), Offset: m.Offset,
	}
	if m.Repair {
		c.Defects = m.defects(layout)
	}
	return c
}

// arrange puts values in a layout's order, with fourth as each pixel's fourth sample.
func arrange(values []float32, layout pixel.Layout, fourth float32) []float32 {
	if values == nil || layout == pixel.Gray || layout == pixel.RGB {
		return values
	}
	arranged := make([]float32, 0, len(values)/3*layout.Samples())
	for i := 0; i < len(values); i += 3 {
		samples := [4]float32{values[i+layout.Index(0)], values[i+1], values[i+layout.Index(2)], fourth}
		arranged = append(arranged, samples[:layout.Samples()]...)
	}
	return arranged
}

// White returns the white level of src once it has been corrected into a format.
func White(format pixel.Format, src pixel.Image, transmission bool) float64 {
	switch {
	case transmission:
		return 0
	case format != src.Format:
		return src.WhiteLevel()
	}
	return src.White
}

// Amend applies the settings that are given with a saved model. Those that shaped its gains cannot change.
func (m *Model) Amend(s Settings) error {
	switch {
	case s.Bayer != "" && s.Bayer != m.Bayer:
		return fault.Mismatch("the calibration was not made for a mosaic of %s; make it again for that", s.Bayer)
	case s.Transmission && !m.Transmission:
		return fault.Mismatch("the calibration was not made for transmission; make it again for that")
	}
	m.Offset, m.Repair = cmp.Or(s.Offset, m.Offset), m.Repair || s.Repair
	return nil
}
