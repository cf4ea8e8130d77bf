package pixlane

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// BalanceOptions say how to balance a frame.
type BalanceOptions struct {
	// Bayer balances a grey frame as a colour mosaic, phase by phase. Colour frames ignore it.
	Bayer Bayer
}

// Balance white-balances src into dst, which has the same size and format, on the premise that the scene is grey on
// average. A channel's gain is the mean of green over its own mean, both taken over the pixels with no saturated colour;
// where that cannot be had, it is 1. Integer results are rounded half to even and clamped to the white level.
// A pixel saturated in every colour stays as it is, so that highlights stay white.
//
// It returns the gains of red, green and blue, or of a mosaic's top-left 2×2 pixels row by row.
// A grey frame that is no mosaic is copied, and has no gains.
func Balance(dst, src *Frame, opts BalanceOptions) (gains []float64, err error) {
	if err := opts.Bayer.check(); err != nil {
		return nil, err
	}
	err = transform(dst, src, false, func(out, in backend.Surface) error {
		layout := in.Format.Layout()
		if layout == pixel.Gray && opts.Bayer == "" {
			return Copy(dst, src)
		}
		b := src.device().Backend
		totals, err := b.Unsaturated(in)
		if err != nil {
			return err
		}
		colors := "RGB"
		if layout == pixel.Gray {
			colors = string(opts.Bayer)
		}
		var green backend.Total
		for lane, color := range colors {
			if color == 'G' {
				green.Sum, green.Count = green.Sum+totals[lane].Sum, green.Count+totals[lane].Count
			}
		}
		laneGains := [4]float32{1, 1, 1, 1}
		for c := range colors {
			gains = append(gains, grayWorldGain(green, totals[layout.Index(c)]))
			laneGains[layout.Index(c)] = float32(gains[c])
		}
		out.White = in.White
		dst.core().SetWhite(in.White)
		return b.Scale(out, in, laneGains)
	})
	if err != nil {
		return nil, err
	}
	return gains, nil
}

func grayWorldGain(green, channel backend.Total) float64 {
	gain := (green.Sum / float64(green.Count)) / (channel.Sum / float64(channel.Count))
	if green.Sum > 0 && gain >= math.SmallestNonzeroFloat32 && gain <= math.MaxFloat32 {
		return gain
	}
	return 1
}
