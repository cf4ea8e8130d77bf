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

func (d *device) FindPeaks(scores backend.Surface, search *backend.Search) error {
	return d.compute(func(q *queue) { q.findPeaks(scores, search) }, func(q *queue) { q.readPeaks(search) })
}

func (q *queue) findPeaks(scores backend.Surface, search *backend.Search) {
	q.needHost((1 + len(search.Peaks)) * peakSize)
	q.needCounters()
	q.expect(1)
	args := peakArgs{
		scores: surfaceOf(scores), first: search.First, last: search.Last, room: uint32(len(search.Peaks)), sign: -1,
		peaks: q.hostAddress + cudriver.Address(peakSize), found: q.hostAddress, counters: q.counters,
	}
	if search.LowerIsBetter {
		args.sign = 1
	}
	launch(q, kernel{source: "peaks", stem: "peaks"}, q.sharedGrid(scores, 32, 4), args)
}

func (q *queue) readPeaks(search *backend.Search) {
	search.Found = int(hostAs[uint64](q, 1)[0])
	copy(search.Peaks, hostAs[backend.Peak](q, 1+min(search.Found, len(search.Peaks)))[1:])
}
