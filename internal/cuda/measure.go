package cuda

import (
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// pixelRunBytes is how much a thread of the measuring kernels reads at a time.
const pixelRunBytes = 48

type tallyArgs struct {
	src     surface
	tallies cudriver.Address
	center  [4]float64
	white   float32
}

// A tally is one block's totals for one lane. Its sums are the bits of a float64 if the samples are floats.
type tally struct {
	sum, squares     uint64
	low, high        float32
	saturated, count uint32
}

func (d *device) Sums(src backend.Surface) (backend.Totals, error) {
	return d.measure(kernel{source: "stats", stem: "sums"}, src, [4]float64{})
}

func (d *device) Moments(src backend.Surface, center [4]float64) (backend.Totals, error) {
	return d.measure(kernel{source: "stats", stem: "moments"}, src, center)
}

func (d *device) measure(k kernel, src backend.Surface, center [4]float64) (backend.Totals, error) {
	totals, err := d.tally(k, src, src.Format.Layout().Samples(), center)
	if src.Format.Type() == pixel.Float32 {
		for lane := range totals {
			totals[lane].NonFinite = int64(src.Width*src.Height) - totals[lane].Count
		}
	}
	return totals, err
}

func (d *device) Unsaturated(src backend.Surface) (backend.Totals, error) {
	lanes := src.Format.Layout().Samples()
	if lanes == 1 {
		lanes = 4
	}
	return d.tally(kernel{source: "balance", stem: "unsaturated"}, src, lanes, [4]float64{})
}

// tally runs a reduction and merges its blocks' totals, which is quicker here than in a last block on the GPU.
func (d *device) tally(k kernel, src backend.Surface, lanes int, center [4]float64) (totals backend.Totals, err error) {
	grid := d.sharedGrid(src, pixelRunBytes, 2)
	err = d.compute(func(q *queue) {
		q.needHost(grid.X * lanes * int(unsafe.Sizeof(tally{})))
		launch(q, k.of(src.Format), grid, tallyArgs{surfaceOf(src), q.hostAddress, center, float32(src.WhiteLevel())})
	}, func(q *queue) {
		tallies := hostAs[tally](q, grid.X*lanes)
		for lane := range lanes {
			totals[lane] = merge(tallies[lane:], lanes, src.Format.Type() == pixel.Float32)
		}
	})
	return totals, err
}

func merge(tallies []tally, step int, float bool) backend.Total {
	total := backend.Total{}
	low, high := tallies[0].low, tallies[0].high
	for i := 0; i < len(tallies); i += step {
		t := &tallies[i]
		if float {
			total.Sum += math.Float64frombits(t.sum)
			total.Deviations += math.Float64frombits(t.squares)
		} else {
			total.Sum += float64(int64(t.sum))
			total.Squares += t.squares
		}
		if t.low < low {
			low = t.low
		}
		if t.high > high {
			high = t.high
		}
		total.Saturated += int64(t.saturated)
		total.Count += int64(t.count)
	}
	total.Min, total.Max = float64(low), float64(high)
	return total
}

type histogramArgs struct {
	src              surface
	counts           cudriver.Address
	low, high, scale float64
	bins             int32
}

func (d *device) Histogram(counts []uint32, src backend.Surface, bins backend.Bins) error {
	size := 4 * len(counts)
	return d.compute(func(q *queue) {
		q.needHost(size)
		onDevice := q.carve(size)[0]
		q.clear(onDevice, size)
		launch(q, kernel{source: "histogram", stem: "histogram"}.of(src.Format), d.sharedGrid(src, pixelRunBytes, 2),
			histogramArgs{surfaceOf(src), onDevice, bins.Min, bins.Max, bins.Scale, int32(bins.Count)})
		if q.err == nil {
			q.err = q.stream.Copy(cudriver.Transfer{Host: q.host, Device: onDevice, Width: size, Height: 1})
		}
	}, func(q *queue) { copy(counts, hostAs[uint32](q, len(counts))) })
}
