package cpu

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

var floatsPool crew.Pool[float32]

func init() { implement((*device).reduce) }

func (d *device) reduce(k *backend.Reduce) {
	for _, r := range k.Reductions {
		d.eachBand(r.Dst.Image, func(_ int, b band) {
			blended := floatsPool.Get(r.Src.Width * r.Src.Format.Layout().Samples())
			defer floatsPool.Put(blended)
			for y := b.top; y < b.bottom; y++ {
				d.reduceRow(&r, y, *blended)
			}
		})
	}
}

func (d *device) reduceRow(r *backend.Reduction, y int, blended []float32) {
	src, halve := &r.Src, r.Dst.Halvings > r.Src.Halvings
	sample, samples := src.Format.Type(), src.Format.Layout().Samples()
	for c := range src.Colors {
		// The colours of a frame share its rows, and those of a copy have a plane each.
		plane, lane := src.Image, src.Offsets[c]/sample.Size()
		if samples == 1 {
			plane.Pix, lane = plane.Pix[src.Offsets[c]:], 0
		}
		rows := [4][]byte{plane.Row(y), plane.Row(y), plane.Row(y), plane.Row(y)}
		for i := 0; i < len(rows) && halve; i++ {
			rows[i] = plane.Row(max(0, min(2*y-1+i, src.Height-1)))
		}
		if c == 0 || samples == 1 {
			d.kernels.Blend(blended, rows, sample)
		}
		out := pixel.Samples[float32](r.Dst.Pix[r.Dst.Offsets[c]+y*r.Dst.Stride:])[:r.Dst.Width]
		if !halve {
			for x := range out {
				out[x] = blended[x*samples+lane]
			}
			continue
		}
		halveRow(out, blended[lane:], samples, src.Width)
		if sample == pixel.Float32 {
			mend(out, rows, lane, samples)
		}
	}
}

// halveRow takes a row of width samples that lie step apart.
func halveRow(out, row []float32, step, width int) {
	last := (width - 1) * step
	before, first := row[0], row[0]
	for x := range out {
		second, after := row[min((2*x+1)*step, last)], row[min((2*x+2)*step, last)]
		out[x] = kernel.Blend(before, first, second, after)
		before, first = second, after
	}
}

// mend replaces each pixel that is not finite with the mean of the finite samples that it came from.
func mend(out []float32, rows [4][]byte, lane, samples int) {
	finite := func(v float32) bool { return math.Float32bits(v)<<1 < 0xFF<<24 }
	for x, v := range out {
		if finite(v) {
			continue
		}
		var sum, count float32
		for i := range 16 {
			row := pixel.Samples[float32](rows[i/4])
			if v := row[max(0, min(2*x-1+i%4, len(row)/samples-1))*samples+lane]; finite(v) {
				sum, count = sum+v, count+1
			}
		}
		out[x] = sum / count
	}
}
