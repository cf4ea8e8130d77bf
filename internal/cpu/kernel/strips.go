package kernel

import (
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Parts returns all the real and imaginary parts in a strip. It shares their memory.
func Parts(strip []Cell) []float64 { return unsafe.Slice(&strip[0][0][0], len(strip)*2*Lanes) }

func (portable) Load(dst []Cell, part int, src pixel.Image, lane int) {
	for y := range dst {
		dst[y][part] = [Lanes]float64{}
	}
	byType(src, load[uint8], load[uint16], load[float32])(dst, part, src, lane)
}

func load[T sample](dst []Cell, part int, src pixel.Image, lane int) {
	srcs, samples := rowsOf(src), src.Format.Layout().Samples()
	for y := range min(len(dst), src.Height) {
		out, in := dst[y][part][:min(Lanes, src.Width)], pixel.Samples[T](srcs.at(y))
		for x := range out {
			out[x] = float64(in[x*samples+lane])
		}
	}
}

func (portable) Square(dst, src []Cell, add bool) {
	if !add {
		clear(dst)
	}
	out := Parts(dst)
	for i, v := range Parts(src) {
		out[i] += v * v
	}
}

// rounder, times a power of two, is so large that adding it rounds a value to a multiple of that power.
const rounder = 0x1.8p52

func round(v, unit float64) float64 { return v + rounder*unit - rounder*unit }

func (portable) Split(high, low []Cell, unit float64) {
	highs, lows := Parts(high), Parts(low)
	for i, v := range lows {
		highs[i] = round(v, unit)
		lows[i] = v - highs[i]
	}
}

func (portable) Energy(strip []Cell) (sum float64) {
	for _, v := range Parts(strip) {
		sum += v * v
	}
	return sum
}

func (portable) Slide(strip []Cell, n int) {
	var sums [2 * Lanes]float64
	parts, ahead := Parts(strip), (n-1)*len(sums)
	for i, v := range parts[:ahead] {
		sums[i%len(sums)] += v
	}
	for i, v := range parts[ahead:] {
		sum := sums[i%len(sums)] + v
		sums[i%len(sums)], parts[i] = sum-parts[i], sum
	}
}

func (portable) Radix2(strip []Cell) {
	a, b := Parts(strip[:len(strip)/2]), Parts(strip[len(strip)/2:])
	for i := range a {
		a[i], b[i] = a[i]+b[i], a[i]-b[i]
	}
}

func (c *Cell) at(lane int) complex128     { return complex(c[0][lane], c[1][lane]) }
func (c *Cell) set(lane int, v complex128) { c[0][lane], c[1][lane] = real(v), imag(v) }

func conj(v complex128) complex128   { return complex(real(v), -imag(v)) }
func timesI(v complex128) complex128 { return complex(-imag(v), real(v)) }

func (portable) Forward4(strip []Cell, twiddles []Twiddle) {
	quarter := len(strip) / len(twiddles) / 4
	for block, w := range twiddles {
		for i := 4 * block * quarter; i < (4*block+1)*quarter; i++ {
			q0, q1, q2, q3 := &strip[i], &strip[i+quarter], &strip[i+2*quarter], &strip[i+3*quarter]
			for l := range Lanes {
				b, d := q1.at(l)*w[0], q3.at(l)*w[2]
				b, d = b+d, timesI(b-d)
				a, c := q0.at(l), q2.at(l)*w[1]
				a, c = a+c, a-c
				q0.set(l, a+b)
				q1.set(l, a-b)
				q2.set(l, c-d)
				q3.set(l, c+d)
			}
		}
	}
}

func (portable) Inverse4(strip []Cell, twiddles []Twiddle) {
	quarter := len(strip) / len(twiddles) / 4
	for block, w := range twiddles {
		w = Twiddle{conj(w[0]), conj(w[1]), conj(w[2])}
		for i := 4 * block * quarter; i < (4*block+1)*quarter; i++ {
			q0, q1, q2, q3 := &strip[i], &strip[i+quarter], &strip[i+2*quarter], &strip[i+3*quarter]
			for l := range Lanes {
				a, b := q0.at(l)+q1.at(l), q0.at(l)-q1.at(l)
				c, d := q2.at(l)+q3.at(l), timesI(q2.at(l)-q3.at(l))
				q0.set(l, a+c)
				q2.set(l, (a-c)*w[1])
				q1.set(l, (b+d)*w[0])
				q3.set(l, (b-d)*w[2])
			}
		}
	}
}

func (portable) Multiply(dst, a, b []Cell, add bool) {
	for i := range dst {
		dst, a, b := &dst[i], &a[i], &b[i]
		for l := range Lanes {
			product := a.at(l) * conj(b.at(l))
			if add {
				product += dst.at(l)
			}
			dst.set(l, product)
		}
	}
}

func (portable) Transpose(dst []Cell, dstStep int, src []Cell, srcStep, squares int) {
	for s := range squares {
		to, from := (*[Lanes]Cell)(dst[s*dstStep:]), (*[Lanes]Cell)(src[s*srcStep:])
		for i := range Lanes {
			for j := range Lanes {
				to[i].set(j, from[j].at(i))
			}
		}
	}
}

// AddTo adds the exact sums in one part of row y to as many as Lanes windows of an integer frame.
func (w *Windows) AddTo(windows []backend.Window, y, part int) {
	for _, t := range w.Cross {
		for x, v := range t.Strip[y][part][:len(windows)] {
			windows[x].Cross += int64(round(v, t.Unit))
		}
	}
	for _, t := range w.Squares {
		for x, v := range t.Strip[y][part][:len(windows)] {
			windows[x].Squares += int64(round(v, t.Unit))
		}
	}
	for c, t := range w.Sums {
		for x, v := range t.Strip[y][part][:len(windows)] {
			windows[x].Sums[c] += int64(round(v, t.Unit))
		}
	}
}

func (portable) Score(dst pixel.Image, p *backend.Pattern, w *Windows, part int) {
	dsts := rowsOf(dst)
	for y := range dst.Height {
		var windows [Lanes]backend.Window
		w.AddTo(windows[:], y, part)
		out := pixel.Samples[float32](dsts.at(y))
		for x := range windows {
			out[x] = p.Score(windows[x])
		}
	}
}

func (portable) Estimate(dst pixel.Image, p *backend.Pattern, w *Windows, part int, noise backend.Noise) (refused bool) {
	dsts := rowsOf(dst)
	for y := range dst.Height {
		out := pixel.Samples[float32](dsts.at(y))
		for x := range Lanes {
			e := backend.Estimate{Cross: w.Cross[0].Strip[y][part][x], Squares: w.Squares[0].Strip[y][part][x]}
			for c, t := range w.Sums {
				e.Sums[c] = t.Strip[y][part][x]
			}
			score, ok := p.ScoreEstimate(e, noise)
			if !ok {
				score, refused = float32(math.NaN()), true
			}
			out[x] = score
		}
	}
	return refused
}
