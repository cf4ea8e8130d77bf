package sieve

import "math"

// An integral holds the sum of all that lies above and to the left of each corner of a pattern's pixels.
type integral struct {
	sums  []float64
	pitch int
}

func integrate[T uint8 | float64](samples []T, width int) integral {
	height := len(samples) / width
	in := integral{make([]float64, (width+1)*(height+1)), width + 1}
	for y := range height {
		var row float64
		for x, v := range samples[y*width:][:width] {
			row += float64(v)
			in.sums[(y+1)*in.pitch+x+1] = in.sums[y*in.pitch+x+1] + row
		}
	}
	return in
}

func (in integral) square(x, y, side int) float64 {
	top, bottom := in.sums[y*in.pitch+x:], in.sums[(y+side)*in.pitch+x:]
	return bottom[side] - bottom[0] - top[side] + top[0]
}

type vector []float64

func (v vector) dot(w vector) (sum float64) {
	for i, x := range v {
		sum += x * w[i]
	}
	return sum
}

func (v vector) add(times float64, w vector) {
	for i, x := range w {
		v[i] += times * x
	}
}

func (v vector) center() {
	var sum float64
	for _, x := range v {
		sum += x
	}
	for i := range v {
		v[i] -= sum / float64(len(v))
	}
}

// standApart gives v the mean 0 and the norm 1, at right angles to others like that. If little is left of it, it becomes 0.
func (v vector) standApart(others []vector) {
	// The second round takes off what the first one's rounding left.
	for range 2 {
		v.center()
		for _, other := range others {
			v.add(-v.dot(other), other)
		}
		norm := math.Sqrt(v.dot(v))
		if norm < 1e-6 {
			norm = math.Inf(1)
		}
		for i := range v {
			v[i] /= norm
		}
	}
}
