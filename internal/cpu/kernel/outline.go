package kernel

import (
	"slices"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A Tally holds two sums over a few 8-bit samples v: that of v in its low tallyShift bits, and that of v × (255 − v)
// above them. Together they give the sum of the squares, which would take two bits more.
type Tally uint32

const (
	// TallyPixels is the most pixels that a tally can count.
	TallyPixels = 32
	tallyShift  = 13

	// TraceWidth is the number of windows that Trace moves down side by side.
	TraceWidth = 4 * Lanes
)

func tallyOf(v uint8) Tally { return Tally(v) + Tally(v)*Tally(255-v)<<tallyShift }

// A Table holds the tallies of a gray8 image. Each row has one for each pixel and then, from its middle on, one for each
// pixel and its right neighbour together.
type Table struct {
	Tallies []Tally
	Pitch   int
}

// A Change turns one window's sums into another's. It lists the tallies that enter and those that leave, by their
// distance in a table from the window's corner, in groups that count no more than TallyPixels.
type Change struct{ Entering, Leaving [][]int32 }

// An Outline gives the sums under a mask. First makes them from nothing, and Next from those of the window above.
// Both count from the corner of the first window that they involve.
type Outline struct{ First, Next Change }

// Traceable reports whether Trace can score a pattern. Its sums must fit in 31 bits, and their products in a float64.
func Traceable(p *backend.Pattern) bool {
	if p.Frames != pixel.Uint8 || len(p.Planes) > 1 {
		return false
	}
	n, largest := float64(p.Count), max(255, slices.Max(p.Planes[0]), -slices.Min(p.Planes[0]))
	return n <= 1<<17 && n*n*255*largest < 0x1p52
}

func (portable) Tabulate(dst Table, src pixel.Image, columns int) {
	srcs := rowsOf(src)
	for y := range src.Height {
		row, singles, pairs := srcs.at(y), dst.Tallies[y*dst.Pitch:], dst.Tallies[y*dst.Pitch+dst.Pitch/2:]
		var right Tally
		if columns < len(row) {
			row, right = row[:columns], tallyOf(row[columns])
		}
		for x := len(row) - 1; x >= 0; x-- {
			here := tallyOf(row[x])
			singles[x], pairs[x], right = here, here+right, here
		}
	}
}

// traced holds what tallies hold, for a row of windows.
type traced struct{ sums, products [TraceWidth]int32 }

// add sums two tallies in each word, since none overflows into the next.
func (t *traced) add(sign int32, groups [][]int32, corner []Tally) {
	type chunk = [16]Tally
	for _, group := range groups {
		for x := 0; x < TraceWidth; x += len(chunk{}) {
			var a, b, c, d, e, f, g, h uint64
			for _, at := range group {
				w := (*[8]uint64)(unsafe.Pointer((*chunk)(corner[int(at)+x:])))
				a, b, c, d, e, f, g, h = a+w[0], b+w[1], c+w[2], d+w[3], e+w[4], f+w[5], g+w[6], h+w[7]
			}
			sums, products := (*[len(chunk{})]int32)(t.sums[x:]), (*[len(chunk{})]int32)(t.products[x:])
			for i, tally := range (*chunk)(unsafe.Pointer(&[...]uint64{a, b, c, d, e, f, g, h})) {
				sums[i] += sign * int32(tally%(1<<tallyShift))
				products[i] += sign * int32(tally>>tallyShift)
			}
		}
	}
}

func (portable) Trace(dst pixel.Image, p *backend.Pattern, cross []Cell, pitch, part int, o *Outline, table Table) {
	var t traced
	dsts, change := rowsOf(dst), &o.First
	for y := range dst.Height {
		corner := table.Tallies[max(0, y-1)*table.Pitch:]
		t.add(1, change.Entering, corner)
		t.add(-1, change.Leaving, corner)
		change = &o.Next
		out := pixel.Samples[float32](dsts.at(y))
		for x := range out {
			sum := int64(t.sums[x])
			out[x] = p.Score(backend.Window{
				Cross: int64(round(cross[x/Lanes*pitch+y][part][x%Lanes], 1)), Squares: 255*sum - int64(t.products[x]), Sums: [3]int64{sum},
			})
		}
	}
}
