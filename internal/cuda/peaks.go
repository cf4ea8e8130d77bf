package cuda

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type peakArgs struct {
	scores                 surface
	first, last            backend.Rank
	peaks, found, counters cudriver.Address
	room                   uint32
	sign                   float32
}

// In host memory the count takes the place of the first peak.
const peakSize = int(unsafe.Sizeof(backend.Peak{}))

func init() { implement((*queue).findPeaks) }

func (q *queue) findPeaks(k *backend.FindPeaks) {
	search := k.Search
	result, resultAt := q.reserve((1 + len(search.Peaks)) * peakSize)
	q.needCounters()
	q.expect(result, 1)
	args := peakArgs{
		scores: surfaceOf(k.Scores), first: search.First, last: search.Last, room: uint32(len(search.Peaks)), sign: -1,
		peaks: resultAt + cudriver.Address(peakSize), found: resultAt, counters: q.counters,
	}
	if search.LowerIsBetter {
		args.sign = 1
	}
	launch(q, kernel{source: "peaks", stem: "peaks"}, q.sharedGrid(k.Scores, 32, 4), args)
	q.then(func() {
		search.Found = int(bytesAs[uint64](result, 1)[0])
		copy(search.Peaks, bytesAs[backend.Peak](result, 1+min(search.Found, len(search.Peaks)))[1:])
	})
}
