package cuda

import (
	"bytes"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

func init() {
	implement((*queue).findPeaks)
	implement((*queue).describe)
}

// mostDetails is the most peaks that come with theirs.
const mostDetails = 1024

// findPeaks adds the details, where they take less time than the host would need to come back for them.
func (q *queue) findPeaks(k *backend.FindPeaks) {
	const cycles = 2e5
	search, spreads := k.Search, spreadsOf(&k.Of)
	room, kept := len(search.Peaks), spreads.Offset != 0
	details := min(room, mostDetails)
	if !kept {
		details = min(details, q.windowsWithin(k.Of, cycles))
	}
	r, grid := q.newReport(k.Of, room, details), q.sharedGrid(k.Of.Scores, 32, 4)
	args := kernels.PeakArgs{Scores: r.Scores, First: uint64(search.First), Last: uint64(search.Last), Room: r.Room, Sign: -1, Counters: q.counters}
	if search.LowerIsBetter {
		args.Sign = 1
	}
	if kept {
		args.Peaks = r.Report + 8
		q.expect(r.memory, 1)
		pieces := ceilDiv(int(k.Of.Scores.Addr%pieceBytes)+k.Of.Scores.Height*k.Of.Scores.Stride, pieceBytes)
		grid.X = min(ceilDiv(pieces, 64), 4*q.gpu.multiprocessors)
		launch(q, kernel{source: "peaks", stem: "report_peaks"}, grid,
			kernels.ReportArgs{Search: args, Spreads: spreads, Pieces: uint32(pieces), Found: r.Report, Details: r.Details})
	} else {
		r.Peaks = q.carve(room * sizeOf[backend.Rank]())[0]
		args.Peaks = r.Peaks
		launch(q, kernel{source: "peaks", stem: "peaks"}, grid, args)
		if r.launch(q, k.Of); q.err != nil {
			q.clearCounters()
		}
	}
	q.then(func() {
		search.Found, search.Details = int(r.words[0]), search.Details[:0]
		copy(search.Peaks, r.words[1:][:min(search.Found, room)])
		if search.Found <= len(r.details) {
			search.Details = append(search.Details, r.details[:search.Found]...)
		}
		if kept {
			spreadsToVariances(search.Details, k.Of.With.(*matcher).pattern)
		}
	})
}

func spreadsToVariances(details []backend.Detail, p *backend.Pattern) {
	for i := range details {
		if v := &details[i].Variance; p.Frames == pixel.Float32 {
			*v *= *v
		} else {
			*v /= float64(p.Count * p.Count)
		}
	}
}

func (q *queue) describe(k *backend.Describe) {
	rest := k.Details
	for peaks := range slices.Chunk(k.Peaks, q.windowsWithin(k.Of, launchCycles)) {
		q.pace(float64(len(peaks)) * windowCycles(k.Of))
		r, details := q.newReport(k.Of, len(peaks), len(peaks)), rest
		if q.err != nil {
			return
		}
		copy(r.words[1:], peaks)
		r.Peaks, r.Given, rest = r.Report+8, r.Room, rest[len(peaks):]
		r.launch(q, k.Of)
		q.then(func() { copy(details, r.details) })
	}
}

// windowCycles returns what the detail of one peak costs.
func windowCycles(of backend.Score) float64 {
	const least, perByte = 2000, 0.1
	return least + perByte*float64(len(of.With.(*matcher).pattern.Mask)*of.Frame.Format.Size())
}

// windowsWithin returns how many details the GPU makes in so many cycles, and at least one for each multiprocessor.
func (q *queue) windowsWithin(of backend.Score, cycles float64) int {
	return max(1, int(cycles/windowCycles(of))) * q.gpu.multiprocessors
}

// A report is the host memory that peaks are handed over in, and the arguments of the kernel that fills it.
type report struct {
	kernels.DescribeArgs
	memory []byte
	// words holds the number of peaks, and then their ranks.
	words   []backend.Rank
	details []backend.Detail
}

func (q *queue) newReport(of backend.Score, peaks, details int) *report {
	m, wordBytes := of.With.(*matcher), (1+peaks)*sizeOf[backend.Rank]()
	memory, at := q.reserve(wordBytes + details*sizeOf[backend.Detail]())
	q.needCounters()
	first := bytes.IndexByte(m.pattern.Mask, 1)
	r := &report{memory: memory, DescribeArgs: kernels.DescribeArgs{
		Scores: surfaceOf(of.Scores), Frame: surfaceOf(of.Frame), Mask: m.mask,
		Count: m.pattern.Count, FirstX: int32(first % m.pattern.Width), FirstY: int32(first / m.pattern.Width),
		Counters: q.counters, Report: at, Details: at + cudriver.Address(wordBytes), Room: uint32(peaks), Most: uint32(details),
	}}
	if q.err == nil {
		r.words, r.details = bytesAs[backend.Rank](memory, 1+peaks), bytesAs[backend.Detail](memory[wordBytes:], details)
	}
	return r
}

func (r *report) launch(q *queue, of backend.Score) {
	q.expect(r.memory, 1)
	grid := cudriver.Grid{X: max(1, min(int(r.Room), 2*q.gpu.multiprocessors)), Y: 1, Z: 1, Threads: 512}
	launch(q, kernel{source: "peaks", stem: "describe"}.of(of.Frame.Format), grid, r.DescribeArgs)
}
