package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type gainArgs struct {
	totals, gains, reported cudriver.Address
	lanes                   int32
	green                   uint32
}

type scaleArgs struct {
	dst, src surface
	gains    cudriver.Address
	white    float32
}

func init() { implement((*queue).balance) }

// balance works the gains out on the device, so that the host need not be waited for between the two passes.
func (q *queue) balance(k *backend.Balance) {
	src, lanes, runBytes := k.Src, 4, 16
	if src.Format.Layout().Samples() == 3 {
		lanes, runBytes = 3, 48
	}
	const gainsSize = 4 * 8
	reported, reportedAt := q.reserve(gainsSize)
	grid := q.tallyGrid(src)
	scratch := q.carve(grid.X*lanes*tallySize, lanes*tallySize, gainsSize)
	q.needCounters()
	launch(q, kernel{source: "balance", stem: "unsaturated"}.of(src.Format), grid,
		tallyArgs{src: surfaceOf(src), partial: scratch[0], total: scratch[1], arrivals: q.counters, white: float32(src.WhiteLevel())})
	q.expect(reported, len(k.Gains))
	launch(q, kernel{source: "balance", stem: "gains", sample: src.Format.Type()}, cudriver.Grid{X: 1, Y: 1, Z: 1, Threads: 32},
		gainArgs{scratch[1], scratch[2], reportedAt, int32(lanes), k.Green})
	launch(q, kernel{source: "balance", stem: "scale"}.of(src.Format), runGrid(src.Width, runBytes/src.Format.Size(), src.Height),
		scaleArgs{surfaceOf(k.Dst), surfaceOf(src), scratch[2], float32(src.WhiteLevel())})
	q.then(func() { copy(k.Gains[:], bytesAs[float64](reported, len(k.Gains))) })
}
