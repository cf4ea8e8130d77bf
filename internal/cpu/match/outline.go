package match

import (
	"image"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

// An outline gives the sums under a small or smooth mask without transforms: as a window moves down a row, they change
// only by the pixels at the mask's upper and lower edges.
type outline struct {
	kernel.Outline
	pitch int // of the tables
}

const (
	// tableWindows is how many windows share a table, side by side. A wider table would spill from the second-level cache.
	tableWindows = 3 * kernel.TraceWidth
	// lineTallies is the number of tallies in a cache line.
	lineTallies = crew.CacheLine / 4
)

// tableColumns returns the width of the table for so many windows.
func tableColumns(p *backend.Pattern, windows int) int {
	return ceilDiv(windows+p.Width-1, lineTallies) * lineTallies
}

// outlineOf returns nil unless an outline is exact, and quicker than the other ways to its sums.
func outlineOf(p *backend.Pattern, t fftplan.Tile) *outline {
	const maxSide = 256
	if max(p.Width, p.Height) > maxSide || t.Width < kernel.TraceWidth || !kernel.Traceable(p) {
		return nil
	}
	// An odd number of lines spreads the rows over the sets of the cache.
	o := &outline{pitch: 2*tableColumns(p, tableWindows) + lineTallies}
	counts := func(x, y int) bool { return 0 <= y && y < p.Height && p.Mask[y*p.Width+x] != 0 }
	o.First.Entering = o.groups(p, counts)
	o.Next.Entering = o.groups(p, func(x, y int) bool { return counts(x, y-1) && !counts(x, y) })
	o.Next.Leaving = o.groups(p, func(x, y int) bool { return counts(x, y) && !counts(x, y-1) })
	if tallies(o.Next)+tallies(o.First)/(t.Height-p.Height+1) > otherCost(p) {
		return nil
	}
	return o
}

func tallies(c kernel.Change) int {
	return len(slices.Concat(c.Entering...)) + len(slices.Concat(c.Leaving...))
}

// otherCost is what a window's sums cost without an outline, in tallies added. Taller patterns make tiles overlap more.
func otherCost(p *backend.Pattern) int {
	squares, samples := 80, 60 // by transforms
	if p.Count == int64(len(p.Mask)) {
		squares, samples = 0, 40 // by sliding sums, beyond what the tables cost
	}
	if p.Method != backend.ZNCC {
		samples = 0
	}
	return squares + samples + p.Height/2
}

// groups lists the tallies that count a set of pixels, which may reach one row below the pattern.
func (o *outline) groups(p *backend.Pattern, in func(x, y int) bool) (groups [][]int32) {
	room := 0
	for y := range p.Height + 1 {
		for x := 0; x < p.Width; x++ {
			if !in(x, y) {
				continue
			}
			if room == 0 {
				groups, room = append(groups, nil), kernel.TallyPixels
			}
			at := y*o.pitch + x
			if room--; room > 0 && x+1 < p.Width && in(x+1, y) {
				at, x, room = at+o.pitch/2, x+1, room-1
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], int32(at))
		}
	}
	return groups
}

// loadSamples is the first sweep where there is an outline.
func (w *pair) loadSamples(_, i int) {
	strip := w.samples[0].strip(i)
	w.load(strip, 0, i)
	forward(w.kernels, strip)
}

// traceColumns is the third sweep where there is an outline. It takes the i'th table's worth of columns.
func (w *pair) traceColumns(worker, i int) {
	k, d, cross, left := w.kernels, &w.desks[worker], w.cross[0], i*tableWindows
	for x := left; x < min(left+tableWindows, w.yield.X); x += lanes {
		inverse(k, cross.strip(x/lanes))
	}
	for part, t := range w.tiles {
		windows := min(tableWindows, t.scores.Width-left)
		if windows <= 0 {
			continue
		}
		table := kernel.Table{Tallies: d.tallies, Pitch: w.outline.pitch}
		k.Tabulate(table, t.frame.Region(image.Rect(left, 0, t.frame.Width, w.Height)), tableColumns(w.pattern, windows))
		for x := left; x < left+windows; x += kernel.TraceWidth {
			table.Tallies = d.tallies[x-left:]
			scores := t.scores.Region(image.Rect(x, 0, x+kernel.TraceWidth, w.Height))
			out := scores
			if scores.Width < kernel.TraceWidth {
				out = d.scores.Region(image.Rect(0, 0, kernel.TraceWidth, scores.Height))
			}
			k.Trace(out, w.pattern, cross.cells[x/lanes*pitch(w.Tile):], pitch(w.Tile), part, &w.outline.Outline, table)
			if scores.Width < kernel.TraceWidth {
				copyScores(scores, out)
			}
		}
	}
}

// copyScores fills dst from the left of src.
func copyScores(dst, src pixel.Image) {
	for y := range dst.Height {
		copy(dst.Row(y), src.Row(y))
	}
}
