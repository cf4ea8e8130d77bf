package op

import (
	"cmp"
	"context"
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/internal/spotcheck"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// Correct is flat-field correction from files, as [pixlane.Calibration] describes it. Each channel of a stack gets its
// own flat, and so does each filter of FITS frames. For frames that a program holds, there is [pixlane.FlatField.Operation].
type Correct struct {
	Calibration        string        `help:"a saved calibration, in place of a flat and darks" file:""`
	Flat               []string      `help:"frames of a uniformly lit field; CHANNEL=FILE is for one channel of a stack, and FILE@A:B takes only those frames" file:""`
	Dark               []string      `help:"frames taken with no light" file:""`
	FlatDark           []string      `help:"the darks for a flat taken at another exposure" file:""`
	SameFlat           bool          `help:"use a flat of one channel for every channel of a stack"`
	IgnoreChannelNames bool          `help:"pair a stack's channels with the flat's and the dark's in order"`
	Combine            string        `help:"how several flats or darks are combined; the default is their mean" choices:"mean median clipped"`
	Offset             float64       `help:"a number that is added to every corrected sample"`
	Bayer              pixlane.Bayer `help:"the frames are a Bayer mosaic with this pattern; not needed if the input says so" choices:"RGGB BGGR GRBG GBRG"`
	BadPixels          string        `help:"an image that is not zero where pixels are bad" file:""`
	Repair             bool          `help:"give bad pixels the median of their neighbours"`
	Float              bool          `help:"give float32 pictures, neither rounded nor clamped"`
	Transmission       bool          `help:"scale so that the flat is 1.0; implies float"`

	Bias          []string `help:"frames taken with no light and no exposure, with which the dark is scaled by exposure" file:""`
	Exposure      float64  `help:"the frames' exposure in seconds; the default is from their FITS headers" min:"0"`
	DarkExposure  float64  `help:"the dark's exposure in seconds; the default is from its header" min:"0"`
	FlatExposure  float64  `help:"the flat's exposure in seconds; the default is from its header" min:"0"`
	BiasFreeDark  bool     `help:"the bias is already subtracted from the dark, though its header does not say so"`
	BiasFreeFlat  bool     `help:"the bias and dark are already subtracted from the flat, though its header does not say so"`
	Sigma         float64  `help:"for clipped, leave out samples more than this many standard deviations from their median; the default is 3" min:"1"`
	Normalize     bool     `help:"scale the flats to the same mean before they are combined"`
	FlatAfter     []string `help:"flats from after a scan; each frame's flat is interpolated between the two" file:""`
	ScanFrames    int      `help:"the number of frames between the two flats" min:"1"`
	MinusLog      bool     `help:"give the negative natural logarithm of the transmission"`
	HotPixels     float64  `help:"a pixel is bad if its dark is this many standard deviations above its neighbours'" min:"1"`
	IgnoreHeaders bool     `help:"ignore the exposure, binning, filter and history in headers"`
	KeepDead      bool     `help:"use the flat as it is, including its dead pixels"`
}

func init() {
	declare.Picture("Removes vignetting, dust shadows and fixed-pattern noise, by flat-field correction.", Correct.check)
}

func (c Correct) check() error {
	frames := len(c.Flat)+len(c.Dark)+len(c.Bias) > 0
	making := len(c.FlatDark)+len(c.FlatAfter) > 0 || c.BadPixels != "" || c.Combine != "" || c.Normalize || c.BiasFreeDark || c.BiasFreeFlat || c.KeepDead ||
		cmp.Or(c.DarkExposure, c.FlatExposure, c.Sigma, c.HotPixels) != 0
	switch saved := c.Calibration != ""; {
	case saved && (frames || making):
		return invalid("a calibration has its own flat, darks and bad pixels; give either it or those")
	case math.Abs(c.Offset) > math.MaxFloat32:
		return invalid("offset is %v, but it must fit in a float32", c.Offset)
	case saved:
	case !frames && c.BadPixels == "" && c.Offset == 0:
		return invalid("correct needs a calibration, a flat, a dark, bad_pixels or an offset")
	case len(c.Flat) == 0 && (len(c.FlatDark) > 0 || c.Transmission):
		return invalid("flat_dark and transmission need a flat")
	case len(c.Flat) == 0 && (len(c.FlatAfter) > 0 || c.MinusLog || c.Normalize || c.BiasFreeFlat || c.KeepDead || c.FlatExposure != 0):
		return invalid("flat_after, minus_log, normalize, bias_free_flat, keep_dead and flat_exposure need a flat")
	case len(c.Dark) == 0 && (c.BiasFreeDark || cmp.Or(c.Exposure, c.DarkExposure, c.FlatExposure, c.HotPixels) != 0):
		return invalid("exposures, bias_free_dark and hot_pixels need a dark")
	case len(c.Flat) == 0 && c.BadPixels != "" && !c.Repair:
		return invalid("bad_pixels does nothing without a flat or repair")
	case len(c.Flat) == 0 && c.HotPixels != 0 && !c.Repair:
		return invalid("hot_pixels does nothing without a flat or repair")
	case c.Sigma != 0 && c.Combine != "clipped":
		return invalid("sigma does nothing unless combine is clipped")
	case (len(c.FlatAfter) > 0) != (c.ScanFrames > 0):
		return invalid("flat_after and scan_frames need each other")
	}
	return nil
}

// Plan fails, since the operation must be loaded first.
func (c Correct) Plan(pixlane.Picture) (pixlane.Plan, error) { return pixlane.Plan{}, errNotLoaded }

// Load implements [pixlane.Loader].
func (c Correct) Load(ctx context.Context, d *pixlane.Device) (pixlane.Operation, func(), error) {
	if err := declare.Complete(&c); err != nil {
		return nil, nil, err
	}
	set, err := flats.Open(ctx, flats.Request(c))
	if err != nil {
		return nil, nil, err
	}
	if err := set.Load(ctx, d); err != nil {
		return nil, nil, err
	}
	return correction{set, &spotcheck.Checker{Clamped: set.Clamped()}}, func() { set.Close() }, nil
}

type correction struct {
	flats   *flats.Set
	checker *spotcheck.Checker
}

func (c correction) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	out := in
	if c.flats.Floats() {
		out.Format = in.Format.Layout().With(pixel.Float32)
	}
	out.White = calibrate.White(out.Format, pixel.Image{Format: in.Format, White: in.White}, c.flats.Transmission)
	out.Bayer = cmp.Or(c.flats.Bayer, in.Bayer)
	return pixlane.Plan{Makes: out, InPlace: true, Run: func(ctx context.Context, w *pixlane.Work) error {
		r := w.Result()
		from, ok := r.Tag.(media.Origin)
		if !ok {
			from = media.Origin{Frame: r.Index, Channels: 1}
		}
		from.Bayer = in.Bayer
		frame := pixlane.Input{Name: cmp.Or(r.Name, "the input"), Tag: from}
		ff, corrected, err := c.flats.For(ctx, frame.Name, from, r.Index)
		if err != nil {
			return err
		}
		if frame.FlatField = ff; ok && corrected.Meta != from.Meta {
			tag := r.Tag.(media.Origin)
			tag.Meta = corrected.Meta
			r.Tag = tag
		}
		if c.checker.Clamped != nil && c.checker.Due(from) {
			if frame.Image, err = download(w); err != nil {
				return err
			}
			c.checker.Check(&frame)
		}
		plan, err := frame.FlatField.Operation(c.flats.Float).Plan(in)
		if err != nil {
			return err
		}
		return plan.Run(ctx, w)
	}}, nil
}
