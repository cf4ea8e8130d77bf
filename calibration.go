package pixlane

import (
	"cmp"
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

	// File names a saved calibration, which takes the place of the flat, the darks and the bad pixels, and gives the
	// same bits as they did. It keeps the settings that it was made with, but Repair and another Offset can be added.
	// If it has several channels, Channel chooses one by its number from 0 or by its name.
	File, Channel string
}

func (c Calibration) model() (*calibrate.Model, error) {
	if err := c.Bayer.check(); err != nil {
		return nil, err
	}
	if !(math.Abs(c.Offset) <= math.MaxFloat32) {
		return nil, invalid("the offset %v is not a finite float32", c.Offset)
	}
	settings := calibrate.Settings{Bayer: string(c.Bayer), Offset: float32(c.Offset), Transmission: c.Transmission, Repair: c.Repair}
	switch {
	case c.File == "" && c.Channel != "":
		return nil, invalid("a channel is chosen from a saved calibration, but there is no file")
	case c.File == "":
		references.RLock()
		defer references.RUnlock()
		return calibrate.New(calibrate.Inputs{Flat: c.Flat.stack(), Dark: c.Dark.stack(), FlatDark: c.FlatDark.stack(), BadPixels: c.BadPixels, Settings: settings})
	case cmp.Or(c.Flat, c.Dark, c.FlatDark) != nil || c.BadPixels.Pix != nil:
		return nil, invalid("a saved calibration has its own flat, darks and bad pixels; give either it or those")
	}
	model, err := calibrate.Load(c.File, c.Channel)
	if err != nil {
		return nil, err
	}
	return model, model.Amend(settings)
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
type Reference calibrate.Stack

func (r *Reference) stack() *calibrate.Stack { return (*calibrate.Stack)(r) }

// references guards every Reference, since one calibration reads several, and may read one twice.
var references sync.RWMutex

// Mean returns the mean of frames, and of any added later. Its memory does not grow with their number.
// A frame that does not fit is reported by [Device.NewFlatField].
func Mean(frames ...pixel.Image) *Reference {
	return (*Reference)(calibrate.NewStack(false, frames...))
}

// Median is like [Mean], but keeps a copy of every frame and takes the median, which passing specks do not move.
func Median(frames ...pixel.Image) *Reference {
	return (*Reference)(calibrate.NewStack(true, frames...))
}

// Add adds a frame, whose memory may be reused afterwards.
func (r *Reference) Add(frame pixel.Image) error {
	references.Lock()
	defer references.Unlock()
	return r.stack().Add(frame)
}
