package pixlane

import (
	"cmp"
	"context"
	"sync"

	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/pixel"
)

// CombineOptions say how several frames become one.
//
// Memory does not grow with their number. Those that must be kept go to a temporary file once they pass 128 MB.
type CombineOptions struct {
	// Method is "mean" (the default), "median" or "clipped". That is the mean of the samples that lie within Sigma
	// standard deviations of their median, where the deviation is 1.4826 times their median distance from it.
	Method string
	// Sigma is 1 or more. The default is 3.
	Sigma float64
	// Normalize first scales each frame, less its dark, so that its mean is that of them all.
	Normalize bool
}

// A Reference is a flat, a dark or a bias, combined sample by sample from one or more frames of the same size and colours.
// Their sample types and channel orders may differ. The zero Reference is a mean with no frames yet.
type Reference calibrate.Stack

func (r *Reference) stack() *calibrate.Stack { return (*calibrate.Stack)(r) }

// references guards every Reference, since one calibration reads several, and may read one twice.
var references sync.RWMutex

// Mean returns the mean of frames, and of any added later. Its memory does not grow with their number.
// A frame that does not fit is reported by [Device.NewFlatField].
func Mean(frames ...pixel.Image) *Reference {
	return NewReference(CombineOptions{}, frames...)
}

// Median is like [Mean], but keeps a copy of every frame and takes the median, which passing specks do not move.
func Median(frames ...pixel.Image) *Reference {
	return NewReference(CombineOptions{Method: calibrate.Median}, frames...)
}

// NewReference is [Mean] and [Median] for any way to combine frames. A NaN in any of them makes a bad sample.
func NewReference(opts CombineOptions, frames ...pixel.Image) *Reference {
	return (*Reference)(calibrate.NewStack(calibrate.How(opts), frames...))
}

// Add adds a frame, whose memory may be reused afterwards.
func (r *Reference) Add(frame pixel.Image) error {
	references.Lock()
	defer references.Unlock()
	return r.stack().Add(frame, calibrate.Shot{})
}

// A Combiner makes a master frame of any number of frames, on a device. NaNs are left out.
type Combiner calibrate.Combiner

// NewCombiner starts a master frame. The Bias and the Dark of less, if it has any, are first subtracted from each frame.
// Of its other fields, it may have only Exposure, DarkExposure and BiasFreeDark.
func (d *Device) NewCombiner(opts CombineOptions, less Calibration) (*Combiner, error) {
	in := less.inputs()
	if cmp.Or(less.Flat, less.FlatDark, less.FlatAfter) != nil || less.BadPixels.Pix != nil || less.File != "" || less.HotPixels != 0 || less.KeepDead ||
		in.Settings != (calibrate.Settings{Exposure: in.Exposure}) {
		return nil, invalid("a combiner subtracts only a bias and a dark; for more, correct the frames first")
	}
	references.RLock()
	defer references.RUnlock()
	c, err := calibrate.NewCombiner(d.core, calibrate.How(opts), in)
	return (*Combiner)(c), err
}

// Add adds a frame, whose memory may be reused afterwards. Its exposure scales the dark, unless it is 0 or the
// calibration has an Exposure for all the frames.
func (c *Combiner) Add(frame pixel.Image, exposure float64) error {
	return (*calibrate.Combiner)(c).Add(frame, calibrate.Shot{Exposure: exposure})
}

// Result returns the master frame, as float32 grey or RGB. It can be called once.
func (c *Combiner) Result(ctx context.Context) (pixel.Image, error) {
	return (*calibrate.Combiner)(c).Result(ctx)
}

// Close frees the frames, and their file.
func (c *Combiner) Close() error { return (*calibrate.Combiner)(c).Close() }
