package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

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
		kernels.TallyArgs{Src: surfaceOf(src), Partial: scratch[0], Total: scratch[1], Arrivals: q.counters, White: float32(src.WhiteLevel())})
	q.expect(reported, len(k.Gains))
	launch(q, kernel{source: "balance", stem: "gains", sample: src.Format.Type()}, cudriver.Grid{X: 1, Y: 1, Z: 1, Threads: 32},
		kernels.GainArgs{Totals: scratch[1], Gains: scratch[2], Reported: reportedAt, Lanes: int32(lanes), Green: k.Green})
	launch(q, kernel{source: "balance", stem: "scale"}.of(src.Format), runGrid(src.Width, runBytes/src.Format.Size(), src.Height),
		kernels.ScaleArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(src), Gains: scratch[2], White: float32(src.WhiteLevel())})
	q.then(func() { copy(k.Gains[:], bytesAs[float64](reported, len(k.Gains))) })
}
