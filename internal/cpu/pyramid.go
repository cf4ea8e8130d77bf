package cpu

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

var floatsPool crew.Pool[float32]

func init() {
	implement((*device).halve)
	implement((*device).prime)
}

func (d *device) halve(k *backend.Halve) {
	src := &k.Src
	samples := src.Format.Layout().Samples()
	d.eachBand(k.Dst.Image, func(_ int, b band) {
		blended := floatsPool.Get(src.Width * samples)
		defer floatsPool.Put(blended)
		for y := b.top; y < b.bottom; y++ {
			for c := range src.Colors {
				rows, lane := rowsOfLevel(src, c, [4]int{2*y - 1, 2 * y, 2*y + 1, 2*y + 2})
				if c == 0 || samples == 1 {
					d.kernels.Blend(*blended, rows, src.Format.Type())
				}
				out := rowOfCopy(&k.Dst, c, y)
				if halveRow(out, (*blended)[lane:], samples, src.Width); src.Format.Type() == pixel.Float32 {
					mend(out, rows, lane, samples)
				}
			}
		}
	})
}

// rowsOfLevel returns the rows nearest to four, and which of a pixel's samples a colour is in them.
// The colours of a frame share its rows, and those of a copy have a plane each.
func rowsOfLevel(l *backend.Level, color int, ys [4]int) (rows [4][]byte, lane int) {
	plane := l.Image
	if lane = l.Offsets[color] / l.Format.Type().Size(); l.Format.Layout().Samples() == 1 {
		plane.Pix, lane = plane.Pix[l.Offsets[color]:], 0
	}
	for i, y := range ys {
		rows[i] = plane.Row(max(0, min(y, l.Height-1)))
	}
	return rows, lane
}

func rowOfCopy(l *backend.Level, color, y int) []float32 {
	return pixel.Samples[float32](l.Pix[l.Offsets[color]+y*l.Stride:])[:l.Width]
}

func (d *device) prime(k *backend.Prime) {
	src, margin := &k.Src, k.Margin()
	samples := src.Format.Layout().Samples()
	d.eachBand(k.Dst.Image, func(_ int, b band) {
		floats := floatsPool.Get(src.Width*samples + 3*(src.Width+2))
		defer floatsPool.Put(floats)
		// fetch fills a row, and a margin on each side of it.
		fetch := func(out []float32, color, y int) {
			rows, lane := rowsOfLevel(src, color, [4]int{y, y, y, y})
			d.kernels.Blend((*floats)[:src.Width*samples], rows, src.Format.Type())
			for x, margin := 0, (len(out)-src.Width)/2; x < len(out); x++ {
				out[x] = (*floats)[max(0, min(x-margin, src.Width-1))*samples+lane]
			}
		}
		near := func(y int) []float32 { return (*floats)[src.Width*samples+(y+3)%3*(src.Width+2):][:src.Width+2] }
		for y, fetched := b.top-margin, max(b.top-margin, 0)-1; y < b.bottom-margin; y++ {
			if k.Faint == 0 {
				for c := range src.Colors {
					fetch(rowOfCopy(&k.Dst, c, y+margin), c, y)
				}
				continue
			}
			across, down := rowOfCopy(&k.Dst, 0, y+margin), rowOfCopy(&k.Dst, 1, y+margin)
			clear(across)
			if clear(down); y < 0 || y >= src.Height {
				continue
			}
			for ; fetched <= y+1; fetched++ {
				fetch(near(fetched), 0, fetched)
			}
			above, middle, below := near(y-1), near(y), near(y+1)
			for x := range src.Width {
				dx, dy := backend.Slopes([3]float32(above[x:]), [3]float32(middle[x:]), [3]float32(below[x:]))
				across[margin+x], down[margin+x] = backend.Direction(dx, dy, k.Faint)
			}
		}
	})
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
