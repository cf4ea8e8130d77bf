package kernel

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func (v *vector) Tabulate(dst Table, src pixel.Image, columns int) {
	width := min(walkable(src, v.lanes, v.lanes+1), columns/v.lanes*v.lanes)
	if width > 0 {
		vec.Tabulate.Run(v.isa, &vec.TabulateArgs{Dst: (*uint32)(&dst.Tallies[0]), Src: vec.RowsOf(src), Pitch: dst.Pitch, Height: src.Height, Width: width})
	}
	if width < columns {
		v.portable.Tabulate(Table{dst.Tallies[width:], dst.Pitch}, from(src, width), columns-width)
	}
}

var traces = [...]vec.Kernel[vec.TraceArgs]{backend.ZNCC: vec.TraceZncc, backend.NCC: vec.TraceNcc, backend.SqDiff: vec.TraceSqdiff}

func (v *vector) Trace(dst pixel.Image, p *backend.Pattern, cross []Cell, pitch, part int, o *Outline, table Table) {
	traces[p.Method].Run(v.isa, &vec.TraceArgs{
		Dst: vec.RowsOf(dst), Cross: &cross[0][part][0], Outline: unsafe.Pointer(o), Table: (*uint32)(&table.Tallies[0]),
		Cells: dst.Height, StripPitch: pitch, TablePitch: table.Pitch,
		Count: float64(p.Count), Sum: float64(p.Sums[0]), Squares: float64(p.Squares), Spread: p.Spread,
	})
}
