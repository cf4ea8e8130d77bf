package pixlane

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/int128"
	"github.com/pixlane/pixlane/pixel"
)

// Stats describes one channel of a frame. Float samples that are not finite are counted in NonFinite and left out of
// the rest; if that leaves none, Mean, Min, Max and StdDev are NaN.
type Stats struct {
	// Channel is "gray", "r", "g", "b" or "a".
	Channel string
	// Sum is exact for integer frames.
	Sum, Mean, Min, Max float64
	// StdDev is the population's standard deviation.
	StdDev float64
	// Saturated counts the samples at or above the white level.
	Saturated, NonFinite int
}

// Sums returns the sum of each channel: grey, or red, green, blue and any alpha, whatever their order in memory.
// It is faster than [Frame.Stats].
func (f *Frame) Sums() ([]float64, error) {
	s, err := f.enter()
	if err != nil {
		return nil, err
	}
	defer f.leave()
	totals, err := f.device().Backend.Sums(s)
	if err != nil {
		return nil, err
	}
	layout := s.Format.Layout()
	sums := make([]float64, layout.Channels())
	for c := range sums {
		sums[c] = totals[layout.Index(c)].Sum
	}
	return sums, nil
}

// Stats describes each channel, in the order of [Frame.Sums].
func (f *Frame) Stats() ([]Stats, error) {
	s, err := f.enter()
	if err != nil {
		return nil, err
	}
	defer f.leave()
	var center [4]float64
	stats, blurred, err := measure(f.device().Backend, s, center)
	if err != nil || !blurred {
		return stats, err
	}
	for c, channel := range stats {
		if !math.IsNaN(channel.Mean) {
			center[s.Format.Layout().Index(c)] = channel.Mean
		}
	}
	stats, _, err = measure(f.device().Backend, s, center)
	return stats, err
}

// measure also reports whether a float deviation is so small beside its mean that it must be taken again about that.
func measure(b backend.Kernels, s backend.Surface, center [4]float64) (stats []Stats, blurred bool, err error) {
	totals, err := b.Moments(s, center)
	if err != nil {
		return nil, false, err
	}
	layout := s.Format.Layout()
	stats = make([]Stats, layout.Channels())
	for c := range stats {
		lane := layout.Index(c)
		t := totals[lane]
		count := int64(s.Width*s.Height) - t.NonFinite
		n := float64(count)
		var variance float64
		switch {
		case count == 0:
			t.Min, t.Max, variance = math.NaN(), math.NaN(), math.NaN()
		case s.Format.Type() != pixel.Float32:
			variance = int128.Mul(count, int64(t.Squares)).Sub(int128.Mul(int64(t.Sum), int64(t.Sum))).Float64() / n / n
		case t.Min != t.Max:
			shift := t.Sum/n - center[lane]
			variance = max(t.Deviations/n-shift*shift, 0)
			blurred = blurred || variance < 1e-5*shift*shift
		}
		stats[c] = Stats{
			Channel: channelName(layout, c), Sum: t.Sum, Mean: t.Sum / n, Min: t.Min, Max: t.Max, StdDev: math.Sqrt(variance),
			Saturated: int(t.Saturated), NonFinite: int(t.NonFinite),
		}
	}
	return stats, blurred, nil
}

func channelName(layout pixel.Layout, channel int) string {
	if layout == pixel.Gray {
		return "gray"
	}
	return "rgba"[channel : channel+1]
}
