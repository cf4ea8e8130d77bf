// Package backend is the narrow interface between the library and the hardware that does its work.
//
// A back end holds memory and runs kernels. It checks no arguments, since the packages above it have. Every call is
// complete when it returns, and may be made from any goroutine. A destination is either the source itself or apart
// from it. The arithmetic that must give the same bits everywhere is defined here, in Go.
package backend

import (
	"image"

	"github.com/pixlane/pixlane/pixel"
)

// A Surface is pixels that a back end's kernels can reach: through Pix on the CPU, and through Addr on a GPU, where
// Pix is nil. Its samples are Uint8, Uint16 or Float32, and its stride may be negative.
type Surface struct {
	pixel.Image
	// Addr is the device address of the top-left pixel.
	Addr uint64
}

// Region returns the part of s inside r, which must be within its bounds and not empty.
func (s Surface) Region(r image.Rectangle) Surface {
	if s.Pix != nil {
		return Surface{Image: s.Image.Region(r)}
	}
	s.Addr += uint64(r.Min.Y*s.Stride + r.Min.X*s.Format.Size())
	s.Width, s.Height = r.Dx(), r.Dy()
	return s
}

// Info describes an open device.
type Info struct {
	Name    string // "cpu" or "cuda:N"
	Model   string // the hardware, in words
	Kernels string // the variant of the kernels in use
	OnHost  bool   // its kernels take any host pixels as a Surface, where they are
}

// A Device is a processor with its memory.
type Device interface {
	Memory
	Kernels
	Info() Info
	// Close is called once, after everything made from the device has been freed.
	Close() error
}

// Memory allocates and moves pixels. The two sides of a copy have the same size and format.
type Memory interface {
	// Alloc returns a surface of zeros whose rows are aligned for the kernels.
	Alloc(width, height int, format pixel.Format) (Surface, error)
	Free(Surface) error
	// Pin makes mem fast to transfer until unpin is called. It never overlaps memory that is already pinned.
	Pin(mem []byte) (unpin func() error, err error)
	Upload(dst Surface, src pixel.Image) error
	Download(dst pixel.Image, src Surface) error
	Copy(dst, src Surface) error
	// Lend calls use with the device's context current and a stream to queue work on, then waits for that work.
	// Both handles are zero on the CPU.
	Lend(use func(context, stream uintptr) error) error
}

// A Sharer is a device whose kernels can work on device memory that another library allocated.
type Sharer interface {
	// Vouch checks that s is such memory. ready must be called before each use of s: it checks that the memory is still
	// there, and waits for the stream that produces it.
	Vouch(s Surface, stream uintptr) (ready func() error, err error)
}

// Kernels are the operations on surfaces. A surface's white level is its WhiteLevel, rounded to float32.
// A lane is a sample's position within its pixel; results are indexed by lane, not by channel.
type Kernels interface {
	NewCorrector(*Calibration) (Corrector, error)

	// Sums fills in only Sum and, for floats, NonFinite.
	Sums(src Surface) (Totals, error)
	// Moments fills in everything. Float squares are taken about center; integer ones about zero.
	Moments(src Surface, center [4]float64) (Totals, error)
	// Histogram overwrites counts, which holds bins.Count counts for each lane in turn.
	Histogram(counts []uint32, src Surface, bins Bins) error

	// Unsaturated fills in Sum and Count over the pixels whose colours are all finite and below the white level.
	// The lanes of a grey surface are its Bayer phases, 2*(y%2) + x%2.
	Unsaturated(src Surface) (Totals, error)
	// Scale multiplies each colour by the gain of its lane (as in Unsaturated) in float32, and stores it as Narrow or
	// Canonical does. A fourth sample, and a pixel with every colour at or above the white level, are copied.
	Scale(dst, src Surface, gains [4]float32) error

	// Luma stores IntegerLuma or FloatLuma of a colour surface in a grey one of the same sample type.
	Luma(dst, src Surface) error
	// ToNV12 stores src as video, by NV12Of(src), in a gray8 surface of W × (H × 3/2), with W and H even: H rows of luma,
	// and then a row of interleaved Cb and Cr for every two of them. src may have any size. It is cropped if it is too
	// large, and what it does not cover (see NV12Size) is black.
	ToNV12(dst, src Surface) error
	NewMatcher(*Pattern) (Matcher, error)
	// FindPeaks carries out the search on a gray32f score map.
	FindPeaks(scores Surface, search *Search) error

	// Reduce carries out the reductions in order.
	Reduce([]Reduction) error
	NewLocator(*Shape) (Locator, error)
}
