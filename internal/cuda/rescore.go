package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// blockPattern is the area from which a whole block sums each window. A warp's windows would outlast a launch's time.
const blockPattern = 128 * 128

// rescore works out directly the float scores that a faster way could not vouch for. It cannot know how many those
// are, so each launch takes only as many positions as it could finish in time.
func (q *queue) rescore(p *backend.Pattern, planes cudriver.Address, scores, frame backend.Surface, spreads kernels.Spreads) {
	const threads, residentBlocks = 512, 3
	stem, team := "rescore_by_warps", 32
	if len(p.Mask) >= blockPattern {
		stem, team = "rescore_by_blocks", threads
	}
	positions := scores.Width * scores.Height
	// If every window is in doubt, an H100 takes three times as long. That is rare, and still ends in time.
	cycles := float64(len(p.Mask)*len(p.Planes)) * (0.6 + float64(q.gpu.float64Penalty)/10)
	longest := launchCycles
	if q.ctx == nil {
		longest *= 4 // since launches cost more than this work usually does, and nobody waits to cancel it
	}
	most := max(1, int(longest*float64(q.gpu.multiprocessors)/cycles))
	share := min(ceilDiv(most, residentBlocks*threads/team*q.gpu.multiprocessors), team)
	for first := 0; first < positions; first += most {
		count := min(most, positions-first)
		q.pace(cycles * float64(count))
		grid := cudriver.Grid{X: ceilDiv(count, share*threads/team), Y: 1, Z: 1, Threads: threads}
		launch(q, kernel{source: "rescore", stem: stem}, grid, kernels.RescoreArgs{
			Scores: surfaceOf(scores), Frame: pixelsOf(frame), Planes: planes, Scoring: scoringOf(p, spreads), Width: int32(p.Width),
			Height: int32(p.Height), First: int32(first), Count: int32(count), Share: int32(share),
		})
	}
}
