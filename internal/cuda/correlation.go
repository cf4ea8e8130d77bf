package cuda

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
)

// A banding is how a correlation kernel wants a pattern: as rows repeated at several shifts, cut into columns.
type banding struct {
	kernel  kernel
	threads int
	// shifts is also the width of a column in bytes. Rows are padded to a multiple of rowUnit.
	shifts, rowUnit int
	// productsPerCycle is the measured speed of a multiprocessor.
	productsPerCycle float64
	// appendColumn appends one column of a part that has this many rows. at reads it, and gives 0 outside it.
	appendColumn func(table []byte, rows int, at func(x, y int) byte) []byte
}

var bandings = [...]banding{
	baseline: {kernel{source: "dot", stem: "cross_dot"}, 256, 4, 8, 50, appendDotColumn},
	dp4a:     {kernel{source: "dot", stem: "cross_dot"}, 256, 4, 8, 220, appendDotColumn},
	tensor:   {kernel{source: "tensor", stem: "cross_tensor"}, 128, 16, 16, 2200, appendTensorColumn},
}

func appendDotColumn(table []byte, rows int, at func(x, y int) byte) []byte {
	for y := range rows {
		for i := range 16 {
			table = append(table, at(i%4-i/4, y))
		}
	}
	return table
}

// appendTensorColumn lays out the A operand of mma.m16n8k32 for each lane. Its row g is the shift 2g, and its row
// g + 8 the shift 2g + 1; its first 16 columns come from row y, and the others from half the part further down.
func appendTensorColumn(table []byte, rows int, at func(x, y int) byte) []byte {
	for y := range rows / 2 {
		for i := range 32 * 16 {
			lane, register := i/16, i/4%4
			table = append(table, at(lane%4*4+i%4-lane/4*2-register%2, y+register/2*rows/2))
		}
	}
	return table
}

// size returns the columns and the rows that a part takes.
func (b banding) size(part image.Rectangle) (columns, rows int) {
	return ceilDiv(part.Dx()+b.shifts-1, b.shifts), roundUp(part.Dy(), b.rowUnit)
}

// correlationCycles returns what one plane of bytes costs for each position.
func correlationCycles(variant int, p *backend.Pattern) (cycles float64) {
	const staging = 0.2
	b := bandings[variant]
	for _, part := range parts(p) {
		columns, rows := b.size(part)
		cycles += staging + float64(columns*b.shifts*rows)/b.productsPerCycle
	}
	return cycles
}

// correlations builds the passes of each plane of sums, and the table that they read.
type correlations struct {
	banding
	pattern *backend.Pattern
	table   []byte
	passes  []kernels.Pass
	starts  []int32
}

func newCorrelations(variant int, p *backend.Pattern) *correlations {
	return &correlations{banding: bandings[variant], pattern: p, starts: []int32{0}}
}

// band adds bytes of the pattern's size to the table, and returns the passes that correlate them.
func (c *correlations) band(value func(i int) byte) (passes []kernels.Pass) {
	for _, part := range parts(c.pattern) {
		columns, rows := c.size(part)
		passes = append(passes, kernels.Pass{
			X: int32(part.Min.X), Y: int32(part.Min.Y), Columns: int32(columns), Rows: int32(rows), Table: int32(len(c.table) / 16),
		})
		for column := range columns {
			c.table = c.appendColumn(c.table, rows, func(x, y int) byte {
				if at := part.Min.Add(image.Pt(column*c.shifts+x, y)); at.In(part) {
					return value(at.Y*c.pattern.Width + at.X)
				}
				return 0
			})
		}
	}
	return passes
}

// add adds to the current plane the correlation of a band with the source in term, after shifting as term says.
func (c *correlations) add(band []kernels.Pass, term kernels.Pass) {
	for _, p := range band {
		p.Plane, p.Times, p.ProductShift, p.SumShift = term.Plane, term.Times, term.ProductShift, term.SumShift
		c.passes, term.SumShift = append(c.passes, p), 0
	}
}

func (c *correlations) endPlane() { c.starts = append(c.starts, int32(len(c.passes))) }

// addCross adds the planes of pattern × frame. Plane k holds the products of the bytes i and j for which i + j = k.
func (c *correlations) addCross(frameBytes, patternBytes int) {
	var bands [3][2][]kernels.Pass
	for color, plane := range c.pattern.Planes {
		for j := range patternBytes {
			bands[color][j] = c.band(func(i int) byte { return byte(int(plane[i]) >> (8 * j)) })
		}
	}
	for k := range frameBytes + patternBytes - 1 {
		for color := range c.pattern.Planes {
			for j := max(0, k-frameBytes+1); j <= min(k, patternBytes-1); j++ {
				c.add(bands[color][j], kernels.Pass{Plane: int32(color*frameBytes + k - j), Times: -1})
			}
		}
		c.endPlane()
	}
}

// addMasked adds the planes that the edges would give, each from its high bytes and then its low ones.
func (c *correlations) addMasked(frameBytes int) {
	mask := c.band(func(i int) byte { return c.pattern.Mask[i] })
	bytes, colors := int32(frameBytes), int32(len(c.pattern.Planes))
	for color := range colors {
		for i := bytes - 1; i >= 0; i-- {
			c.add(mask, kernels.Pass{Plane: color*bytes + i, Times: -1, SumShift: 8})
		}
		c.endPlane()
	}
	for k := range 2*bytes - 1 {
		for _, productShift := range []int32{8, 0} {
			term := kernels.Pass{ProductShift: productShift, SumShift: 8}
			for color := range colors {
				term.Plane, term.Times = color*bytes+k/2, color*bytes+(k+1)/2
				c.add(mask, term)
				term.SumShift = 0
			}
		}
		c.endPlane()
	}
}

func (c *correlations) load(s *store) kernels.CrossArgs {
	const readAhead = 8 * 32 * 16
	return kernels.CrossArgs{Passes: table(s, c.passes), Table: table(s, append(c.table, make([]byte, readAhead)...)), Starts: table(s, c.starts)}
}
