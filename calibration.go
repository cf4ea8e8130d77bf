package pixlane

import (
	"cmp"
	"image"
	"math"

	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/pixel"
)

// A Calibration says how to correct frames: out = (raw − dark) × gain + Offset, where gain = m / (flat − dark) and
// m is the mean of flat − dark over the good samples of a colour channel.
//
// A sample is bad where flat − dark is not finite, or no more than a thousandth of its channel's usual value.
// It stays out of the mean, and gets the gain of an average pixel.
type Calibration struct {
	// Flat shows a uniformly lit field; without one the gain is 1. Dark is taken with no light; without one it is 0.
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

	// Bias is taken with no light and no exposure. Without a Dark it takes that one's place. With a Dark and a
	// DarkExposure, the dark of a frame is Bias + (Dark − Bias) × its exposure / DarkExposure, and likewise the flat's.
	Bias *Reference
	// The exposures are in any one unit. The frames have the dark's unless Exposure or [FlatField.For] gives another.
	// A dark that is scaled needs a FlatExposure, unless the flat has its own dark or is bias-free.
	Exposure, DarkExposure, FlatExposure float64
	// BiasFreeDark says that the bias has been subtracted from the dark already. BiasFreeFlat says that the flat has neither
	// bias nor dark left in it, as a master flat has not.
	BiasFreeDark, BiasFreeFlat bool
	// FlatAfter is a second flat, from after a scan. [FlatField.For] gives each frame a flat between the two. m stays the first's.
	FlatAfter *Reference
	// MinusLog implies Transmission, and gives −ln of that. Where less than a millionth comes through, a millionth is taken.
	MinusLog bool
	// HotPixels, unless it is 0, marks the samples as bad whose dark is above most of their neighbours' by more than
	// so many standard deviations.
	HotPixels float64
	// KeepDead takes the flat as it is: a sample that does not respond is not bad, counts in m, and gets a wild gain.
	KeepDead bool

	// File names a saved calibration, which takes the place of the flat, the darks and the bad pixels, and gives the
	// same bits as they did. It keeps the settings that it was made with, but Repair, another Offset or
	// Exposure, and to one for transmission MinusLog, can be added.
	// If it has several channels, Channel chooses one by its number from 0 or by its name.
	File, Channel string
}

func (c Calibration) inputs() calibrate.Inputs {
	return calibrate.Inputs{
		Flat: c.Flat.stack(), Dark: c.Dark.stack(), FlatDark: c.FlatDark.stack(), Bias: c.Bias.stack(), FlatAfter: c.FlatAfter.stack(), BadPixels: c.BadPixels,
		DarkExposure: c.DarkExposure, FlatExposure: c.FlatExposure, HotPixels: c.HotPixels, BiasFreeDark: c.BiasFreeDark, BiasFreeFlat: c.BiasFreeFlat, KeepDead: c.KeepDead,
		Settings: calibrate.Settings{
			Bayer: string(c.Bayer), Offset: float32(c.Offset), Transmission: c.Transmission || c.MinusLog, Repair: c.Repair, MinusLog: c.MinusLog, Exposure: c.Exposure,
		},
	}
}

func (c Calibration) model(d *Device) (*calibrate.Model, error) {
	if err := c.Bayer.check(); err != nil {
		return nil, err
	}
	if !(math.Abs(c.Offset) <= math.MaxFloat32) {
		return nil, invalid("the offset %v is not a finite float32", c.Offset)
	}
	in := c.inputs()
	switch {
	case c.File == "" && c.Channel != "":
		return nil, invalid("a channel is chosen from a saved calibration, but there is no file")
	case c.File == "":
		references.RLock()
		defer references.RUnlock()
		return calibrate.New(d.core, in)
	case cmp.Or(c.Flat, c.Dark, c.FlatDark, c.Bias, c.FlatAfter) != nil || c.BadPixels.Pix != nil,
		cmp.Or(c.DarkExposure, c.FlatExposure, c.HotPixels) != 0 || c.BiasFreeDark || c.BiasFreeFlat || c.KeepDead:
		return nil, invalid("a saved calibration has its own flat, darks and bad pixels; give either it or those")
	}
	model, err := calibrate.Load(c.File, c.Channel)
	if err != nil {
		return nil, err
	}
	return model, model.Amend(in.Settings)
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
