package kernel

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

const tallyBytes = 4

type tabulateArgs struct {
	dst, src               cursor
	rows, steps, pairBytes int
}

func (v *vector) Tabulate(dst Table, src pixel.Image, columns int) {
	w := walkOf(src, v.width/tallyBytes, v.width/tallyBytes+1)
	if w.steps = min(w.steps, columns/w.pixels); w.steps > 0 {
		to := flatCursor(dst.Tallies, w.pixels)
		to.skip = dst.Pitch*tallyBytes - w.steps*to.step
		(&tabulateArgs{to, w.cursor(src), src.Height, w.steps, dst.Pitch / 2 * tallyBytes}).tabulate(v)
	}
	if done := w.steps * w.pixels; done < columns {
		v.portable.Tabulate(Table{dst.Tallies[done:], dst.Pitch}, w.rest(src), columns-done)
	}
}

type traceArgs struct {
	dst                                 *byte
	cross                               *[Lanes]float64
	outline                             *Outline
	table                               *Tally
	cells, stride, stripBytes, rowBytes int
	count, sum, squares, white, rounder float64
	// The constants of a normalised score.
	spread, shrink, tiny, lowest, highest float32
}

func (v *vector) Trace(dst pixel.Image, p *backend.Pattern, cross []Cell, pitch, part int, o *Outline, table Table) {
	a := traceArgs{
		dst: &dst.Pix[rowsOf(dst).top], cross: &cross[0][part], outline: o, table: &table.Tallies[0],
		cells: dst.Height, stride: dst.Stride, stripBytes: pitch * cellBytes, rowBytes: table.Pitch * tallyBytes,
		count: float64(p.Count), sum: float64(p.Sums[0]), squares: float64(p.Squares), white: 255, rounder: rounder,
		spread: p.Spread, shrink: backend.Shrink(1), tiny: 0x1p-100, lowest: -1, highest: 1,
	}
	a.trace(v, int(p.Method))
}
