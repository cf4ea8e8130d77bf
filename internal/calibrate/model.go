package calibrate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/pages"
	"github.com/pixlane/pixlane/pixel"
)

// A Model is a calibration that is not yet tied to an order of channels in memory.
type Model struct {
	// Shape's size is zero if frames of any size fit, and its Colors is zero if both grey and colour frames do.
	Shape Shape
	// Bad is the number of bad samples.
	Bad int

	Settings

	Sources Sources

	// A dark that follows the exposure is dark + current × scale. With a second flat, gain is divided by 1 + drift × along.
	dark, current, gain, drift []float32
	bad                        []Flaw
	// levels has the mean response of each group, unless the model is from a file.
	levels [4]float64
}

// A Flaw is why a sample is bad.
type Flaw uint8

// The flaws. A sample has the first that was found.
const (
	Good Flaw = iota
	Marked
	Hot
	Dead
)

// New works out a calibration. The device combines the frames.
func New(d *core.Device, in Inputs) (*Model, error) {
	shape, err := in.shape()
	if err != nil {
		return nil, err
	}
	m := &Model{Shape: shape, Settings: in.Settings, Sources: in.Sources()}
	m.bad = make([]Flaw, shape.Width*shape.Height*m.colors())
	m.markBadPixels(in.BadPixels)
	if in.Flat != nil && m.Bad == len(m.bad) {
		return nil, fmt.Errorf("%w: the bad-pixel image marks every pixel, which leaves the flat no good sample; it must be zero where pixels are good", pixel.ErrInvalid)
	}
	darks, err := in.masters(d)
	if err != nil {
		return nil, err
	}
	if m.setDark(darks.in(Nothing)); in.HotPixels > 0 {
		m.markHot(darks.dark, in.HotPixels)
	}
	if in.Flat == nil {
		return m, nil
	}
	if darks, err = in.forFlats(d, darks); err != nil {
		return nil, err
	}
	response, err := in.response(d, in.Flat, m.Sources.Flat, darks)
	var after []float64
	if err == nil && in.FlatAfter != nil {
		after, err = in.response(d, in.FlatAfter, m.Sources.FlatAfter, darks)
	}
	if err != nil {
		return nil, err
	}
	return m, m.setGain(response, after, in.KeepDead)
}

func (m *Model) mark(i int, why Flaw) {
	if m.bad[i] == Good {
		m.bad[i] = why
		m.Bad++
	}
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
					m.mark((y*marks.Width+x)*colors+c%colors, Marked)
				}
			}
		}
	}
}

func (m *Model) setDark(d darkness) {
	if d.current != nil && d.base == nil {
		d.base = pages.Make[float64](len(d.current))
	}
	if d.current != nil && !m.Sources.Scales() {
		d.base = pages.Clone(d.base)
		subtract(d.base, d.current, -1)
		d.current = nil
	}
	m.dark, m.current = m.narrow(d.base), m.narrow(d.current)
}

// narrow rounds a dark to float32. What is not finite is dead, and becomes 0.
func (m *Model) narrow(dark []float64) []float32 {
	if dark == nil {
		return nil
	}
	narrow := pages.Make[float32](len(dark))
	for i, v := range dark {
		if finite(v) {
			narrow[i] = float32(v)
		} else {
			m.mark(i, Dead)
		}
	}
	return narrow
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
		Current: arrange(m.current, layout, 0), Drift: arrange(m.drift, layout, 0), MinusLog: m.MinusLog,
	}
	if m.Repair {
		c.Defects = m.defects(layout)
	}
	return c
}

// Variation returns that of a frame with an exposure, or with the usual one for 0, so far along from the first flat to the second.
func (m *Model) Variation(exposure, along float64) (backend.Variation, error) {
	if !(along >= 0 && along <= 1) {
		return backend.Variation{}, fault.Invalid("a frame's place between the flats is %v, but it must be from 0 to 1", along)
	}
	scale := darkness{seconds: m.Sources.Dark.Exposure}.scale(cmp.Or(exposure, m.Exposure))
	return backend.Variation{Scale: scale, Along: float32(along)}, checkAmount("the exposure", exposure)
}

// Varies reports whether frames can differ in their dark or their gain.
func (m *Model) Varies() bool { return m.current != nil || m.drift != nil }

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
		return fault.Mismatch("the calibration was not made for a mosaic of %s; make it again with the option bayer", s.Bayer)
	case s.Transmission && !m.Transmission:
		return fault.Mismatch("the calibration was not made for transmission; make it again with the option transmission")
	case s.Exposure != 0 && !m.Sources.Scales():
		return errCannotScale
	}
	m.Offset, m.Exposure = cmp.Or(s.Offset, m.Offset), cmp.Or(s.Exposure, m.Exposure)
	m.Repair, m.MinusLog = m.Repair || s.Repair, m.MinusLog || s.MinusLog
	return checkAmount("the exposure", s.Exposure)
}
