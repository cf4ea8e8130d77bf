package stage

import (
	"cmp"
	"math"
	"math/bits"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

const maxBins = 1 << 16

// Bins converts from a pixlane.HistogramOptions, which describes it.
type Bins struct {
	Bins     int
	Min, Max float64
}

// Counts converts to a pixlane.Histogram, which describes it.
type Counts struct {
	Min, Max float64
	Counts   [][]int
}

func (b Bins) automatic() bool { return b.Min == 0 && b.Max == 0 }

// Check reports why there can be no such bins, if so.
func (b Bins) Check() error {
	switch span := b.Max - b.Min; {
	case b.Bins < 0 || b.Bins > maxBins:
		return fault.Invalid("a histogram has 1 to %d bins, not %d", maxBins, b.Bins)
	case !b.automatic() && !(span >= 0x1p-1000 && span <= 0x1p1000):
		return fault.Invalid("the histogram's range, %v to %v, is empty or not finite", b.Min, b.Max)
	}
	return nil
}

var laneCounts = sync.Pool{New: func() any { return new([4 * maxBins]uint32) }}

// Histogram counts the samples of each channel. For floats with no range given, it has to wait for theirs.
func Histogram(q *core.Queue, heap Heap, bins Bins, deliver func(Counts)) (err error) {
	if err := bins.Check(); err != nil {
		return err
	}
	h, n := Counts{Min: bins.Min, Max: bins.Max}, cmp.Or(bins.Bins, 256)
	src := heap[0]
	layout, float := src.Format.Layout(), src.Format.Type() == pixel.Float32
	var binning, byValue backend.Bins
	if float {
		if bins.automatic() {
			if h.Min, h.Max, err = floatRange(q, heap); err != nil {
				return err
			}
		}
		// The scale is rounded up, or a sample on a bin's lower edge could fall just short of that bin.
		binning = backend.Bins{Count: n, Min: h.Min, Max: h.Max, Scale: math.Nextafter(float64(n)/(h.Max-h.Min), math.Inf(1))}
	} else {
		byValue.Count = int(src.Format.Type().Max()) + 1
		if binning = byValue; bins.automatic() {
			h.Max = math.Floor(src.WhiteLevel()) + 1
		}
		// A GPU is fast only with few bins. A CPU is faster with many, where neighbours seldom wait for each other.
		if src.Format.Type() == pixel.Uint16 && !q.Device.Info.OnHost {
			binning = h.fewestBins(n, bins.automatic())
		}
	}
	var count func(backend.Bins) error
	count = func(binning backend.Bins) error {
		return countLanes(q, heap, binning, func(counts []uint32) error {
			channels := make([][]uint32, layout.Channels())
			for c := range channels {
				channels[c] = counts[layout.Index(c)*binning.Count:][:binning.Count]
			}
			switch {
			case float || !bins.automatic():
			case binning == byValue:
				h.Max = integerRange(channels, int(src.WhiteLevel()))
			case leftOut(channels, heap): // some samples are above the white level, so the range was wrong
				return cmp.Or(count(byValue), q.Wait())
			}
			for _, channel := range channels {
				h.Counts = append(h.Counts, h.gather(channel, n, binning))
			}
			deliver(h)
			return nil
		})
	}
	return count(binning)
}

// countLanes records the counting of a heap, and has use called with each lane's counts in turn.
func countLanes(q *core.Queue, heap Heap, binning backend.Bins, use func([]uint32) error) error {
	kernels := make([]backend.Histogram, len(heap))
	for i, s := range heap {
		kernels[i] = backend.Histogram{Src: s, Bins: binning, Counts: laneCounts.Get().(*[4 * maxBins]uint32)[:binning.Count*s.Format.Layout().Samples()]}
		if err := q.Run(&kernels[i]); err != nil {
			return err
		}
	}
	q.Then(func() error {
		counts := kernels[0].Counts
		for _, k := range kernels[1:] {
			for i, n := range k.Counts {
				counts[i] += n
			}
		}
		err := use(counts)
		for _, k := range kernels {
			laneCounts.Put((*[4 * maxBins]uint32)(k.Counts[:4*maxBins]))
		}
		return err
	})
	return nil
}

// edges returns a function that gives the first whole value of bin i of n, or for n the first past them all.
func (h Counts) edges(n int) func(i int) int {
	first, width := int(int32(h.Min)), int(int32((h.Max-h.Min)/float64(n)))
	whole := float64(first) == h.Min && float64(first+width*n) == h.Max // the usual case, which needs no division
	return func(i int) int {
		switch {
		case i == n:
			return int(min(max(math.Floor(h.Max)+1, 0), maxBins))
		case whole:
			return min(max(first+width*i, 0), maxBins)
		}
		return int(min(max(math.Ceil(h.Min+(h.Max-h.Min)*float64(i)/float64(n)), 0), maxBins))
	}
}

// fewestBins returns the widest runs of 16-bit values of which n bins can be made. Max itself may be left open.
func (h Counts) fewestBins(n int, open bool) backend.Bins {
	edge := h.edges(n)
	end := max(edge(n), 1)
	if open {
		end = int(min(h.Max, maxBins))
	}
	edges := end | maxBins/2
	for i := range n {
		edges |= edge(i)
	}
	shift := bits.TrailingZeros(uint(edges))
	return backend.Bins{Count: end >> shift, Shift: shift}
}

// leftOut reports whether some of a heap's samples were not counted.
func leftOut(channels [][]uint32, heap Heap) bool {
	missing := 0
	for _, s := range heap {
		missing += len(channels) * s.Width * s.Height
	}
	for _, counts := range channels {
		for _, n := range counts {
			missing -= int(n)
		}
	}
	return missing != 0
}

// gather turns a back end's counts into n bins. Those of a float frame are binned already; the others are by value.
func (h Counts) gather(counts []uint32, n int, binning backend.Bins) []int {
	bins := make([]int, n)
	if binning.Scale != 0 {
		for i, count := range counts {
			bins[i] = int(count)
		}
		return bins
	}
	edge := h.edges(n)
	index := func(i int) int { return min(edge(i)>>binning.Shift, len(counts)) }
	v := index(0)
	for i := range bins {
		total := 0
		for stop := index(i + 1); v < stop; v++ {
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

func floatRange(q *core.Queue, heap Heap) (low, high float64, err error) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, s := range heap {
		k := &backend.Moments{Src: s}
		err = cmp.Or(err, q.Now(k))
		for _, t := range k.Totals[:s.Format.Layout().Channels()] {
			low, high = min(low, t.Min), max(high, t.Max)
		}
	}
	switch {
	case low > high:
		return 0, 1, err
	case low == high:
		return low, low + max(1, math.Abs(low)), err
	}
	return low, high, err
}
