package backend

import (
	"io"
	"math"

	"github.com/pixlane/pixlane/pixel"
)

// A Calibration is a flat-field correction for frames of one size and layout. It never changes once made.
type Calibration struct {
	Width, Height int
	Layout        pixel.Layout
	// Dark and Gain hold a value for each sample of a frame, in the frame's order, with no padding.
	// A nil Dark is all zeros and a nil Gain all ones; if both are nil, frames may have any size.
	Dark, Gain []float32
	Offset     float32
	// Defects are the samples to repair.
	Defects []Defect
}

// A Defect is a bad sample and its good neighbours. The CUDA kernels read this struct as it is.
type Defect struct {
	X, Y int32 // X counts samples, not pixels
	// Near lists the neighbours' distances {dx, dy}, again in samples, up to the first {0, 0}.
	Near [8][2]int8
}

// A Corrector is a calibration kept on a device.
type Corrector io.Closer

// Correct computes (src − dark) × gain + offset for each colour sample, rounding each step to float32.
//
// Dst has Src's layout, and either its type or Float32. An integer Dst takes Narrow of the result, or Src's white
// level where Src is at or above that; a float Dst takes Canonical of it. A fourth sample keeps its value.
//
// Then each defect in Dst takes the median of its neighbours in Dst that are not NaN, if there are any. The median
// of an even number is float32(a×0.5) + float32(b×0.5) of the middle two, stored like any other result; −0 sorts
// below +0.
type Correct struct {
	Dst, Src Surface
	With     Corrector
}

// A HostCorrector is a Corrector with a faster way from host pixels to host pixels than upload, correct and download.
type HostCorrector interface {
	// CorrectHost is Correct on host pixels. It does nothing, and reports false, where it has no such way.
	CorrectHost(dst, src pixel.Image) (bool, error)
}

// Narrow makes an integer sample: v is clamped to 0 and white, and rounded half to even. NaN gives 0.
func Narrow(v, white float32) uint16 {
	if !(v > 0) {
		return 0
	}
	if v > white {
		v = white
	}
	// Floats from 2^23 on are whole, so the addition does the rounding.
	return uint16(math.Float32bits(v + 1<<23))
}

// Canonical makes a float sample. Processors disagree on the bits of a NaN, so all become the same one.
func Canonical(v float32) float32 {
	if math.IsNaN(float64(v)) {
		return math.Float32frombits(0x7FC00000)
	}
	return v
}
