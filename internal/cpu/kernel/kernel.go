// Package kernel holds the inner loops of the CPU back end, each of which runs on one thread.
//
// Every kernel exists in portable Go. The vector sets run package vec on as much of each row as fills whole
// vectors, and leave the rest to the portable twin, so that nothing outside a row is ever touched.
package kernel

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A Set is the kernels for one instruction set.
type Set interface {
	Bands
	Strips
	Pyramids
	// Name returns "portable", "avx2", "avx512" or "neon".
	Name() string
}

// Sets returns the sets that this processor can run, slowest first.
func Sets() []Set { return append([]Set{portable{}}, vectorSets()...) }

// Bands are the kernels on bands of rows. They do what their namesakes in package backend do.
// A band that has Bayer phases starts on an even row. Reductions merge their result into totals.
// The portable ones do nothing with the zero Image.
type Bands interface {
	// Correct repairs no defects.
	Correct(dst, src pixel.Image, c Correction)
	Scale(dst, src pixel.Image, gains [4]float32)
	Luma(dst, src pixel.Image)
	// Color is a Convert with a Mix, of one row. It keeps a fourth sample.
	Color(dst, src pixel.Image, mix *backend.Mix, tone backend.Tone)
	// ToNV12 takes a src whose sides are even, luma of the same size, and chroma of half its height.
	ToNV12(luma, chroma, src pixel.Image, c backend.NV12)

	Sums(totals *backend.Totals, src pixel.Image)
	Moments(totals *backend.Totals, src pixel.Image, center [4]float64)
	Unsaturated(totals *backend.Totals, src pixel.Image)
	// Histogram adds to counts.
	Histogram(counts []uint32, src pixel.Image, bins backend.Bins)

	// Peaks appends to found, which has room for a whole row, each x where sign × row[x] is at least floor and at
	// least sign × each of its neighbours. sign is 1 or −1.
	Peaks(found []int32, above, row, below []float32, sign, floor float32) []int32
}

// A Correction is a backend.Calibration for one frame. Its images hold floats in the frame's layout, or have a nil Pix.
// Current needs Dark, and Drift needs Gain.
type Correction struct {
	Dark, Gain, Current, Drift pixel.Image
	Variation                  backend.Variation
	Offset                     float32
	MinusLog                   bool
}

// Cut returns the correction with the same part of each image.
func (c Correction) Cut(part func(pixel.Image) pixel.Image) Correction {
	for _, m := range [...]*pixel.Image{&c.Dark, &c.Gain, &c.Current, &c.Drift} {
		if m.Pix != nil {
			*m = part(*m)
		}
	}
	return c
}

// Lanes is the width of a strip.
const Lanes = 8

// A Cell is one row of a strip: the real parts of Lanes complex numbers, then their imaginary parts.
// A strip is a slice of cells, and each of its lanes is a signal of its own.
type Cell [2][Lanes]float64

// A Twiddle holds the first three powers of a root of unity.
type Twiddle [3]complex128

// Strips are the kernels that matching is made of. Strips passed together have the same length, which is not zero.
type Strips interface {
	// Load fills one part (0 is real, 1 imaginary) of dst from one lane of src's top-left pixels, and with zeros where
	// src ends. src may be the zero Image.
	Load(dst []Cell, part int, src pixel.Image, lane int)
	// Square stores the square of each part of src in dst, or adds it to dst.
	Square(dst, src []Cell, add bool)
	// Split moves the multiple of unit nearest to each part of low into high. unit is a power of two.
	Split(high, low []Cell, unit float64)
	// Energy returns the sum of the squares of all parts.
	Energy(strip []Cell) float64
	// Slide replaces each cell with the sum of the n cells that start there, as far as there are that many.
	Slide(strip []Cell, n int)

	// Radix2 replaces the two halves of strip with their sum and their difference.
	Radix2(strip []Cell)
	// Forward4 cuts strip into a block for each twiddle w. It scales quarter q of the block by w^q and then applies a
	// four-point Fourier transform to the quarters, leaving them in bit-reversed order.
	Forward4(strip []Cell, twiddles []Twiddle)
	// Inverse4 undoes Forward4, but for a factor of 4.
	Inverse4(strip []Cell, twiddles []Twiddle)
	// Multiply stores a × conj(b) in dst, or adds it to dst.
	Multiply(dst, a, b []Cell, add bool)
	// Transpose copies squares of Lanes cells, swapping cells with lanes. The steps count cells between squares.
	Transpose(dst []Cell, dstStep int, src []Cell, srcStep, squares int)

	// Score fills dst, a gray32f image Lanes wide, with Pattern.Score of the windows in one part of w.
	Score(dst pixel.Image, p *backend.Pattern, w *Windows, part int)
	// Estimate is Score for float frames, by Pattern.ScoreEstimate. It stores NaN where that refuses, and reports
	// whether it did.
	Estimate(dst pixel.Image, p *backend.Pattern, w *Windows, part int, noise backend.Noise) (refused bool)

	// Tabulate fills so many columns of dst from a gray8 image, or as many as it has. Its last column pairs with zeros.
	Tabulate(dst Table, src pixel.Image, columns int)
	// Trace is Score for a Traceable pattern and a dst that is TraceWidth wide. It takes the sums under the mask from a
	// table, and those of the pattern × the frame from one part of strips that are pitch cells apart.
	Trace(dst pixel.Image, p *backend.Pattern, cross []Cell, pitch, part int, o *Outline, table Table)
}

// Windows holds the sums of backend.Window for a strip of positions. Cross and Squares are each the total of their
// terms, of which float frames have one. Sums has a term for each channel under ZNCC, and otherwise none.
type Windows struct{ Cross, Squares, Sums []Term }

// A Term is a strip of sums. For integer frames, their exact values are the nearest multiples of Unit.
type Term struct {
	Strip []Cell
	Unit  float64
}

// portable is the kernels in plain Go.
type portable struct{}

func (portable) Name() string { return "portable" }

type sample interface{ uint8 | uint16 | float32 }

// byType returns whichever of its arguments stands for m's sample type.
func byType[F any](m pixel.Image, forUint8, forUint16, forFloat32 F) F {
	switch m.Format.Type() {
	case pixel.Uint8:
		return forUint8
	case pixel.Uint16:
		return forUint16
	default:
		return forFloat32
	}
}

// rows finds the rows of an image with less work than Image.Row, which counts when they are short.
type rows struct {
	pix               []byte
	top, stride, size int
}

func rowsOf(m pixel.Image) rows {
	return rows{m.Pix, max(0, -m.Stride*(m.Height-1)), m.Stride, m.Width * m.Format.Size()}
}

func (r *rows) at(y int) []byte { return r.pix[r.top+y*r.stride:][:r.size] }
