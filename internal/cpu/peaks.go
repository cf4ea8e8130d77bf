package cpu

import (
	"container/heap"
	"math"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/pixel"
)

var columnsPool crew.Pool[int32]

func init() {
	implement(func(d *device, k *backend.FindPeaks) { d.findPeaks(k.Of.Scores, k.Search) })
	implement((*device).describe)
}

func (d *device) describe(k *backend.Describe) {
	scores := k.Of.Scores
	d.crew.Run(len(k.Peaks), func(_, i int) {
		at, detail := k.Peaks[i].Position(scores.Width), &k.Details[i]
		detail.Variance = k.Of.With.(*matcher).scorer.Variance(k.Of.Frame.Image, at)
		for y := range detail.Near {
			row := nearestRow(scores, at.Y+y-backend.Reach)
			for x := range detail.Near[y] {
				detail.Near[y][x] = row[max(0, min(at.X+x-backend.Reach, len(row)-1))]
			}
		}
	})
}

// nearestRow lets the rows at the border stand in for those past it.
func nearestRow(scores backend.Surface, y int) []float32 {
	return pixel.Samples[float32](scores.Row(max(0, min(y, scores.Height-1))))
}

// findPeaks keeps the best peaks when they don't all fit.
func (d *device) findPeaks(scores backend.Surface, search *backend.Search) {
	sign, floor := float32(1), floorOf(uint32(search.Last>>32))
	if search.LowerIsBetter {
		sign = -1
	}
	best := podium{peaks: search.Peaks[:0:len(search.Peaks)], last: search.Last}
	d.eachBand(scores.Image, func(_ int, b band) {
		columns := columnsPool.Get(scores.Width)
		defer columnsPool.Put(columns)
		found, last := 0, best.count(0)
		for y := b.top; y < b.bottom; y++ {
			above, row, below := nearestRow(scores, y-1), nearestRow(scores, y), nearestRow(scores, y+1)
			for _, column := range d.kernels.Peaks((*columns)[:0], above, row, below, sign, floor) {
				x := int(column)
				rank := backend.Rank(backend.Grade(row[x], search.LowerIsBetter))<<32 | backend.Rank(y*len(row)+x)
				if rank < search.First || rank > search.Last {
					continue
				}
				found++
				if rank <= last {
					last = best.offer(rank)
				}
			}
		}
		best.count(found)
	})
	search.Found, search.Details = best.found, search.Details[:0]
}

// floorOf returns the lowest score whose grade is at most the given one, where higher is better.
func floorOf(grade uint32) float32 {
	worst := float32(math.Inf(-1))
	switch {
	case grade >= backend.Grade(worst, false):
		return worst
	case int32(grade) < 0:
		return math.Float32frombits(grade)
	}
	return -math.Float32frombits(^grade)
}

// A podium keeps the best of the peaks that threads offer it. Once full, it is a heap with the worst on top.
type podium struct {
	mu    sync.Mutex
	peaks worstFirst
	last  backend.Rank // no worse rank can get a place
	found int
}

// count adds to the number found. Like offer, it returns the worst rank that is still worth offering.
func (p *podium) count(found int) backend.Rank {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.found += found
	return p.last
}

func (p *podium) offer(peak backend.Rank) backend.Rank {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.peaks) < cap(p.peaks):
		p.peaks = append(p.peaks, peak)
		if len(p.peaks) == cap(p.peaks) {
			heap.Init(&p.peaks)
			p.last = p.peaks[0]
		}
	case len(p.peaks) == 0:
		p.last = 0
	case peak < p.last:
		p.peaks[0] = peak
		heap.Fix(&p.peaks, 0)
		p.last = p.peaks[0]
	}
	return p.last
}

type worstFirst []backend.Rank

func (h worstFirst) Len() int           { return len(h) }
func (h worstFirst) Less(i, j int) bool { return h[i] > h[j] }
func (h worstFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *worstFirst) Push(peak any)     { *h = append(*h, peak.(backend.Rank)) }

func (h *worstFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
