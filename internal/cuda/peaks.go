package cuda

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// In host memory the count takes the place of the first peak.
const peakSize = int(unsafe.Sizeof(backend.Peak{}))

func init() { implement((*queue).findPeaks) }

func (q *queue) findPeaks(k *backend.FindPeaks) {
	search := k.Search
	result, resultAt := q.reserve((1 + len(search.Peaks)) * peakSize)
	q.needCounters()
	q.expect(result, 1)
	args := kernels.PeakArgs{
		Scores: surfaceOf(k.Scores), First: uint64(search.First), Last: uint64(search.Last), Room: uint32(len(search.Peaks)), Sign: -1,
		Peaks: resultAt + cudriver.Address(peakSize), Found: resultAt, Counters: q.counters,
	}
	if search.LowerIsBetter {
		args.Sign = 1
	}
	launch(q, kernel{source: "peaks", stem: "peaks"}, q.sharedGrid(k.Scores, 32, 4), args)
	q.then(func() {
		search.Found = int(bytesAs[uint64](result, 1)[0])
		copy(search.Peaks, bytesAs[backend.Peak](result, 1+min(search.Found, len(search.Peaks)))[1:])
	})
}
