package kernel

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func (v *vector) Sums(totals *backend.Totals, src pixel.Image) {
	v.portable.Sums(totals, v.measure(totals, src, nil))
}

func (v *vector) Moments(totals *backend.Totals, src pixel.Image, center [4]float64) {
	v.portable.Moments(totals, v.measure(totals, src, &center), center)
}

// measure takes the moments or, with no centre, the sums, and returns the columns that it leaves.
// It steps by as many pixels as fit in a vector, and ignores the positions that are left over.
func (v *vector) measure(totals *backend.Totals, src pixel.Image, center *[4]float64) pixel.Image {
	w := walkOf(src, v.width/src.Format.Size(), v.width)
	switch {
	case w.steps == 0:
	case src.Format.Type() == pixel.Float32:
		v.measureFloats(totals, src, w, center)
	default:
		v.measureIntegers(totals, src, w, center != nil)
	}
	return w.rest(src)
}

type integerArgs struct {
	src         cursor
	rows, steps int
	// The results for each position in a vector. sums are grouped by position modulo 2, and squares modulo 4.
	sums, squares, saturated [maxWidth]uint64
	low, high                [maxWidth]byte
	belowWhite               uint16
}

func (v *vector) measureIntegers(totals *backend.Totals, src pixel.Image, w walk, moments bool) {
	a := integerArgs{src: w.cursor(src), rows: src.Height, steps: w.steps, belowWhite: uint16(src.WhiteLevel() - 1)}
	a.integers(v, 2*formIf(moments)+typeForm(src))
	samples, size := src.Format.Layout().Samples(), src.Format.Type().Size()
	positions := v.width / size
	for lane := range samples {
		var sum, squares, saturated uint64
		low, high := uint16(1<<16-1), uint16(0)
		for p := lane; p < w.pixels*samples; p += samples {
			sum += a.sums[p&1*(positions>>1)+p>>1]
			if !moments {
				continue
			}
			squares += a.squares[p&3*(positions>>2)+p>>2]
			saturated += a.saturated[p]
			if size == 1 {
				low, high = min(low, uint16(a.low[p])), max(high, uint16(a.high[p]))
			} else {
				low, high = min(low, pixel.Samples[uint16](a.low[:])[p]), max(high, pixel.Samples[uint16](a.high[:])[p])
			}
		}
		totals[lane].Sum += float64(sum)
		if moments {
			totals[lane].Merge(backend.Total{Squares: squares, Min: float64(low), Max: float64(high), Saturated: int64(saturated)})
		}
	}
}

type floatArgs struct {
	src                      cursor
	rows, steps              int
	center, sums, deviations [floatLanes]float64
	nonFinite, saturated     [floatLanes]uint32
	low, high                [floatLanes]float32
	white                    float32
}

func (v *vector) measureFloats(totals *backend.Totals, src pixel.Image, w walk, center *[4]float64) {
	samples := src.Format.Layout().Samples()
	a := floatArgs{src: w.cursor(src), rows: src.Height, steps: w.steps, white: float32(src.WhiteLevel())}
	for p := 0; center != nil && p < len(a.center); p++ {
		a.center[p] = center[p%samples]
	}
	a.floats(v, formIf(center != nil))
	for lane := range samples {
		t := backend.NoTotals()[0]
		for p := lane; p < w.pixels*samples; p += samples {
			t.Merge(backend.Total{
				Sum: a.sums[p], Deviations: a.deviations[p], Min: float64(a.low[p]), Max: float64(a.high[p]),
				Saturated: int64(a.saturated[p]), NonFinite: int64(a.nonFinite[p]),
			})
		}
		totals[lane].Merge(t)
	}
}

type unsaturatedArgs struct {
	src         cursor
	rows, steps int
	picks       [3]*pick
	white       float32
	// The results for each colour and each pixel of a step. The sums are in one of the first two.
	integers [3][floatLanes]uint64
	floats   [3][floatLanes]float64
	counts   [floatLanes]int64
}

func (v *vector) Unsaturated(totals *backend.Totals, src pixel.Image) {
	w, form := pickWalk(src, v.width/4), pixelForm(src)
	run := func(src pixel.Image, laneOf func(color, x int) int) {
		a := unsaturatedArgs{
			src: w.cursor(src), rows: src.Height, steps: w.steps, white: float32(src.WhiteLevel()),
			picks: [3]*pick{&picks[form][0], &picks[form][1], &picks[form][2]},
		}
		a.unsaturated(v, form)
		for color := range src.Format.Layout().Colors() {
			for x := range w.pixels {
				t := &totals[laneOf(color, x)]
				t.Sum += float64(a.integers[color][x]) + a.floats[color][x]
				t.Count += a.counts[x]
			}
		}
	}
	switch {
	case w.steps == 0:
	case src.Format.Layout() != pixel.Gray:
		run(src, func(color, _ int) int { return color })
	default:
		for parity := range min(2, src.Height) {
			run(alternateRows(src, parity), func(_, x int) int { return 2*parity + x%2 })
		}
	}
	v.portable.Unsaturated(totals, w.rest(src))
}

type binArgs struct {
	dst, src               cursor
	steps                  int
	low, high, scale, last float64
}

func (v *vector) Histogram(counts []uint32, src pixel.Image, bins backend.Bins) {
	// A walk ends on a pixel, whatever its layout, when it takes as many pixels a step as a vector takes samples.
	lanes, samples := v.width/8, src.Format.Layout().Samples()
	w := walkOf(src, lanes, lanes*src.Format.Size())
	if src.Format.Type() != pixel.Float32 || w.steps == 0 {
		v.portable.Histogram(counts, src, bins)
		return
	}
	var indices [4 * runPixels]int32
	a := binArgs{low: bins.Min, high: bins.Max, scale: bins.Scale, last: float64(bins.Count - 1)}
	for _, run := range runs[float32](src.Region(image.Rect(0, 0, w.steps*lanes, src.Height))) {
		a.dst, a.src, a.steps = flatCursor(indices[:], lanes), flatCursor(run, lanes), len(run)/lanes
		a.bin(v)
		for lane := range samples {
			counts := counts[lane*bins.Count:][:bins.Count]
			for i := lane; i < len(run); i += samples {
				// A sample with no bin adds nothing to the first, which costs less than a branch that cannot be foreseen.
				none := indices[i] >> 31
				counts[indices[i]&^none] += uint32(1 + none)
			}
		}
	}
	v.portable.Histogram(counts, w.rest(src), bins)
}
