package kernel

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func (portable) Correct(dst, src pixel.Image, c Correction) {
	run := byType(src, correct[uint8, uint8], correct[uint16, uint16], correct[float32, float32])
	if dst.Format != src.Format {
		run = byType(src, correct[float32, uint8], correct[float32, uint16], nil)
	}
	run(dst, src, c)
}

func correct[D, S sample](dst, src pixel.Image, c Correction) {
	white, four := float32(src.WhiteLevel()), src.Format.Layout().Samples() == 4
	dsts, srcs := rowsOf(dst), rowsOf(src)
	darks, gains, currents, drifts := rowsOf(c.Dark), rowsOf(c.Gain), rowsOf(c.Current), rowsOf(c.Drift)
	for y := range src.Height {
		dark, gain := pixel.Samples[float32](darks.at(y)), pixel.Samples[float32](gains.at(y))
		current, drift := pixel.Samples[float32](currents.at(y)), pixel.Samples[float32](drifts.at(y))
		out := pixel.Samples[D](dsts.at(y))
		for i, raw := range pixel.Samples[S](srcs.at(y)) {
			v := float32(raw)
			switch {
			case four && i%4 == 3:
				out[i] = D(raw)
			case !isFloat[D]() && v >= white:
				out[i] = D(white)
			default:
				if i < len(current) {
					v -= c.Variation.Dark(dark[i], current[i])
				} else if i < len(dark) {
					v -= dark[i]
				}
				if i < len(drift) {
					v = float32(v * c.Variation.Gain(gain[i], drift[i]))
				} else if i < len(gain) {
					v = float32(v * gain[i])
				}
				if v += c.Offset; c.MinusLog {
					v = backend.MinusLog(v)
				}
				out[i] = store[D](v, white)
			}
		}
	}
}

func isFloat[T sample]() bool { return unsafe.Sizeof(T(0)) == 4 }

func store[T sample](v, white float32) T {
	if isFloat[T]() {
		return T(backend.Canonical(v))
	}
	return T(backend.Narrow(v, white))
}

func (portable) Scale(dst, src pixel.Image, gains [4]float32) {
	byType(src, scale[uint8], scale[uint16], scale[float32])(dst, src, gains)
}

func scale[T sample](dst, src pixel.Image, gains [4]float32) {
	white, samples := float32(src.WhiteLevel()), src.Format.Layout().Samples()
	dsts, srcs := rowsOf(dst), rowsOf(src)
	for y := range src.Height {
		out, in := pixel.Samples[T](dsts.at(y)), pixel.Samples[T](srcs.at(y))
		if samples == 1 {
			for x, v := range in {
				if !(float32(v) >= white) {
					v = store[T](float32(float32(v)*gains[y&1*2+x&1]), white)
				}
				out[x] = v
			}
			continue
		}
		for i := 0; i < len(in); i += samples {
			a, b, c := in[i], in[i+1], in[i+2]
			if blown := float32(a) >= white && float32(b) >= white && float32(c) >= white; !blown {
				a = store[T](float32(float32(a)*gains[0]), white)
				b = store[T](float32(float32(b)*gains[1]), white)
				c = store[T](float32(float32(c)*gains[2]), white)
			}
			out[i], out[i+1], out[i+2] = a, b, c
			if samples == 4 {
				out[i+3] = in[i+3]
			}
		}
	}
}

func (portable) Luma(dst, src pixel.Image) {
	byType(src, luma[uint8], luma[uint16], luma[float32])(dst, src)
}

func luma[T sample](dst, src pixel.Image) {
	layout := src.Format.Layout()
	samples, red, blue := layout.Samples(), layout.Index(0), layout.Index(2)
	dsts, srcs := rowsOf(dst), rowsOf(src)
	for y := range src.Height {
		out, in := pixel.Samples[T](dsts.at(y)), pixel.Samples[T](srcs.at(y))
		for x := range out {
			r, g, b := in[x*samples+red], in[x*samples+1], in[x*samples+blue]
			if isFloat[T]() {
				out[x] = T(backend.Canonical(backend.FloatLuma(float32(r), float32(g), float32(b))))
			} else {
				out[x] = T(backend.IntegerLuma(uint32(r), uint32(g), uint32(b)))
			}
		}
	}
}

func (portable) Peaks(found []int32, above, row, below []float32, sign, floor float32) []int32 {
	return peaksBetween(found, 0, len(row), above, row, below, sign, floor)
}

func peaksBetween(found []int32, from, to int, above, row, below []float32, sign, floor float32) []int32 {
	for x := from; x < to; x++ {
		v := sign * row[x]
		peak := v >= floor
		for i := max(x-1, 0); peak && i < min(x+2, len(row)); i++ {
			peak = v >= sign*row[i] && v >= sign*above[i] && v >= sign*below[i]
		}
		if peak {
			found = append(found, int32(x))
		}
	}
	return found
}
