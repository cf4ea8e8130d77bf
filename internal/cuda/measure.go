package cuda

import (
	"image"
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// pixelRunBytes is how much a thread of the measuring kernels reads at a time.
const pixelRunBytes = 48

type tallyArgs struct {
	src                      surface
	partial, total, arrivals cudriver.Address
	center                   [4]float64
	white                    float32
}

// A tally is the totals for one lane. Its sums are the bits of a float64 if the samples are floats.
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
	if src.Format.Type() == pixel.Uint8 {
		k.source = "bytes"
	}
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

func (d *device) tally(k kernel, src backend.Surface, lanes int, center [4]float64) (totals backend.Totals, err error) {
	grid, size := d.sharedGrid(src, pixelRunBytes, 2), lanes*int(unsafe.Sizeof(tally{}))
	err = d.compute(func(q *queue) {
		partial := q.carve(grid.X * size)[0]
		q.needHost(size)
		q.needCounters()
		q.expect(size / 8)
		launch(q, k.of(src.Format), grid, tallyArgs{surfaceOf(src), partial, q.hostAddress, q.counters, center, float32(src.WhiteLevel())})
	}, func(q *queue) {
		for lane, t := range hostAs[tally](q, lanes) {
			total := backend.Total{Min: float64(t.low), Max: float64(t.high), Saturated: int64(t.saturated), Count: int64(t.count)}
			if src.Format.Type() == pixel.Float32 {
				total.Sum, total.Deviations = math.Float64frombits(t.sum), math.Float64frombits(t.squares)
			} else {
				total.Sum, total.Squares = float64(t.sum), t.squares
			}
			totals[lane] = total
		}
	})
	return totals, err
}

type histogramArgs struct {
	src              surface
	counts           cudriver.Address
	low, high, scale float64
	bins             int32
}

// histogramRows returns how many rows a launch may take. With many bins, each sample is an atomic add in device memory.
func (d *device) histogramRows(src backend.Surface) int {
	const sampleCycles = 8
	return max(1, launchCycles/sampleCycles*d.gpu.multiprocessors/(src.Width*src.Format.Layout().Samples()))
}

func (d *device) Histogram(counts []uint32, src backend.Surface, bins backend.Bins) error {
	size := 4 * len(counts)
	return d.compute(func(q *queue) {
		q.needHost(size)
		onDevice := q.carve(size)[0]
		q.clear(onDevice, size)
		for top, rows := 0, d.histogramRows(src); top < src.Height; top += rows {
			band := src.Region(image.Rect(0, top, src.Width, min(top+rows, src.Height)))
			launch(q, kernel{source: "histogram", stem: "histogram"}.of(src.Format), d.sharedGrid(band, pixelRunBytes, 2),
				histogramArgs{surfaceOf(band), onDevice, bins.Min, bins.Max, bins.Scale, int32(bins.Count)})
		}
		if q.err == nil {
			q.err = q.stream.Copy(cudriver.Transfer{Host: q.host, Device: onDevice, Width: size, Height: 1})
		}
	}, func(q *queue) { copy(counts, hostAs[uint32](q, len(counts))) })
}
