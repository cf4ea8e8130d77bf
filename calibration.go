package pixlane

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"sync"

	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/pixel"
)

// A Calibration says how to correct frames: out = (raw − dark) × gain + Offset, where gain = m / (flat − dark) and
// m is the mean of flat − dark over the good samples of a colour channel.
//
// A sample is bad where flat − dark is not finite, or no more than a thousandth of its channel's usual value.
// It stays out of the mean, and gets the gain of an average pixel.
type Calibration struct {
	// Flat shows an evenly lit field; without one the gain is 1. Dark is taken with no light; without one it is 0.
	Flat, Dark *Reference
	// FlatDark is the flat's own dark, for a flat taken at another exposure than the frames.
	FlatDark *Reference
	// BadPixels, if set, marks more samples as bad where it is not zero.
	BadPixels pixel.Image
	// Bayer takes m for each phase of a colour mosaic, so that the correction leaves the colours as they are.
	Bayer  Bayer
	Offset float64
	// Transmission sets m to 1, so that the flat becomes 1.0. The result needs a float32 frame, and has no white level.
	Transmission bool
	// Repair gives each bad sample the median of the good ones among its eight nearest neighbours of the same colour.
	Repair bool
}

func (c Calibration) model() (*calibrate.Model, error) {
	if err := c.Bayer.check(); err != nil {
		return nil, err
	}
	if !(math.Abs(c.Offset) <= math.MaxFloat32) {
		return nil, invalid("the offset %v is not a finite float32", c.Offset)
	}
	in := calibrate.Inputs{
		BadPixels: c.BadPixels, Bayer: string(c.Bayer), Offset: float32(c.Offset), Transmission: c.Transmission, Repair: c.Repair,
	}
	references.RLock()
	defer references.RUnlock()
	var errs [3]error
	in.Flat, errs[0] = c.Flat.frames("the flat")
	in.Dark, errs[1] = c.Dark.frames("the dark")
	in.FlatDark, errs[2] = c.FlatDark.frames("the flat's dark")
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return calibrate.New(in)
}

// A Bayer names the colours of a mosaic's top-left 2×2 pixels, row by row. It is empty for frames that are no mosaic.
type Bayer string

// The Bayer mosaics.
const (
	RGGB Bayer = "RGGB"
	BGGR Bayer = "BGGR"
	GRBG Bayer = "GRBG"
	GBRG Bayer = "GBRG"
)

func (b Bayer) check() error {
	switch b {
	case "", RGGB, BGGR, GRBG, GBRG:
		return nil
	}
	return invalid("unknown Bayer mosaic %q: use RGGB, BGGR, GRBG or GBRG", string(b))
}

// At returns the pattern of the part of the mosaic that starts at a pixel.
func (b Bayer) At(origin image.Point) Bayer {
	if len(b) != 4 {
		return b
	}
	shift := origin.Y&1*2 + origin.X&1
	return Bayer([]byte{b[shift], b[shift^1], b[shift^2], b[shift^3]})
}

// A Reference is a flat or a dark, combined sample by sample from one or more frames of the same size and colours.
// Their sample types and channel orders may differ. The zero Reference is a mean with no frames yet.
type Reference struct {
	stack calibrate.Stack
	err   error // from Mean or Median, for NewFlatField to report
}

// references guards every Reference, since one calibration reads several, and may read one twice.
var references sync.RWMutex

// Mean returns the mean of frames, and of any added later. Its memory does not grow with their number.
// A frame that does not fit is reported by [Device.NewFlatField].
func Mean(frames ...pixel.Image) *Reference { return newReference(false, frames) }

// Median is like [Mean], but keeps a copy of every frame and takes the median, which passing specks do not move.
func Median(frames ...pixel.Image) *Reference { return newReference(true, frames) }

func newReference(median bool, frames []pixel.Image) *Reference {
	r := &Reference{stack: calibrate.Stack{Median: median}}
	for i, frame := range frames {
		if err := r.stack.Add(frame); err != nil {
			r.err = fmt.Errorf("frame %d: %w", i, err)
			break
		}
	}
	return r
}

// Add adds a frame, whose memory may be reused afterwards.
func (r *Reference) Add(frame pixel.Image) error {
	references.Lock()
	defer references.Unlock()
	return r.stack.Add(frame)
}

func (r *Reference) frames(name string) (*calibrate.Stack, error) {
	switch {
	case r == nil:
		return nil, nil
	case r.err != nil:
		return nil, fmt.Errorf("%s, %w", name, r.err)
	}
	return &r.stack, nil
}
