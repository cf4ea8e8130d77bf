package pixlane

import (
	"cmp"
	"math"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

const maxBins = 1 << 16

// HistogramOptions choose a histogram's bins.
type HistogramOptions struct {
	// Bins is their number, at most 65536. The default is 256.
	Bins int
	// Min and Max are the range that the bins divide equally; samples outside it are left out.
	// If both are zero, the range holds every finite sample. For integer frames it is then 0 to one more than the white
	// level (or than the largest sample, if that is higher), and for float frames the smallest sample to the largest.
	Min, Max float64
}

// A Histogram counts a frame's samples by value. A bin holds its lower edge, and the last one holds Max too.
type Histogram struct {
	Min, Max float64
	// Counts holds the bins of each channel, in the order of [Frame.Sums].
	Counts [][]int
}

var laneCounts = sync.Pool{New: func() any { return new([4 * maxBins]uint32) }}

// Histogram counts the samples of each channel.
func (f *Frame) Histogram(opts HistogramOptions) (Histogram, error) {
	s, err := f.enter()
	if err != nil {
		return Histogram{}, err
	}
	defer f.leave()
	h, n := Histogram{Min: opts.Min, Max: opts.Max}, cmp.Or(opts.Bins, 256)
	auto, span := h.Min == 0 && h.Max == 0, h.Max-h.Min
	if n < 1 || n > maxBins {
		return Histogram{}, invalid("a histogram has 1 to %d bins, not %d", maxBins, n)
	}
	if !auto && !(span >= 0x1p-1000 && span <= 0x1p1000) {
		return Histogram{}, invalid("the histogram's range, %v to %v, is empty or not finite", h.Min, h.Max)
	}

	b, layout, float := f.device().Backend, s.Format.Layout(), s.Format.Type() == pixel.Float32
	var bins backend.Bins
	if float {
		if auto {
			if h.Min, h.Max, err = floatRange(b, s); err != nil {
				return Histogram{}, err
			}
		}
		// The scale is rounded up, or a sample on a bin's lower edge could fall just short of that bin.
		bins = backend.Bins{Count: n, Min: h.Min, Max: h.Max, Scale: math.Nextafter(float64(n)/(h.Max-h.Min), math.Inf(1))}
	} else {
		bins.Count = int(s.Format.Type().Max()) + 1
	}
	counts := laneCounts.Get().(*[4 * maxBins]uint32)
	defer laneCounts.Put(counts)
	if err := b.Histogram(counts[:bins.Count*layout.Samples()], s, bins); err != nil {
		return Histogram{}, err
	}
	channels := make([][]uint32, layout.Channels())
	for c := range channels {
		channels[c] = counts[layout.Index(c)*bins.Count:][:bins.Count]
	}
	if auto && !float {
		h.Max = integerRange(channels, int(s.WhiteLevel()))
	}
	for _, channel := range channels {
		h.Counts = append(h.Counts, h.gather(channel, n, float))
	}
	return h, nil
}

// gather turns a back end's counts into n bins. Those of a float frame are binned already; the others are by value.
func (h Histogram) gather(counts []uint32, n int, binned bool) []int {
	bins := make([]int, n)
	if binned {
		for i, count := range counts {
			bins[i] = int(count)
		}
		return bins
	}
	// Each bin takes a run of values, which ends where the next bin's begins.
	v := int(min(max(math.Ceil(h.Min), 0), float64(len(counts))))
	for i := range bins {
		end := math.Ceil(h.Min + (h.Max-h.Min)*float64(i+1)/float64(n))
		if i == n-1 {
			end = math.Floor(h.Max) + 1
		}
		total := 0
		for stop := int(min(max(end, 0), float64(len(counts)))); v < stop; v++ {
			total += int(counts[v])
		}
		bins[i] = total
	}
	return bins
}

func integerRange(channels [][]uint32, white int) float64 {
	largest := white
	for _, counts := range channels {
		for v := len(counts) - 1; v > largest; v-- {
			if counts[v] != 0 {
				largest = v
			}
		}
	}
	return float64(largest + 1)
}

func floatRange(b backend.Kernels, s backend.Surface) (low, high float64, err error) {
	totals, err := b.Moments(s, [4]float64{})
	low, high = math.Inf(1), math.Inf(-1)
	for _, t := range totals[:s.Format.Layout().Channels()] {
		low, high = min(low, t.Min), max(high, t.Max)
	}
	switch {
	case low > high:
		return 0, 1, err
	case low == high:
		return low, low + max(1, math.Abs(low)), err
	}
	return low, high, err
}
