package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
)

// referenceBlur returns p's samples under a Gaussian, not rounded, and the same of their magnitudes.
func referenceBlur(p picture, sigma float64) (values, magnitudes []float64) {
	radius := int(math.Ceil(3 * sigma))
	var weights []float64
	var total float64
	for k := -radius; k <= radius; k++ {
		weights = append(weights, math.Exp(-float64(k*k)/(2*sigma*sigma)))
		total += weights[k+radius]
	}
	pass := func(in []float64, step, length int) []float64 {
		out := make([]float64, len(in))
		for i := range out {
			at := i / step % length
			for k, w := range weights {
				out[i] += w / total * in[i+(min(max(at+k-radius, 0), length-1)-at)*step]
			}
		}
		return out
	}
	both := func(of func(float64) float64) []float64 {
		in := make([]float64, len(p.values))
		for i, v := range p.values {
			in[i] = of(float64(v))
		}
		return pass(pass(in, p.samples(), p.size.X), p.samples()*p.size.X, p.size.Y)
	}
	values = both(func(v float64) float64 { return v })
	if p.format.integer() {
		return values, values
	}
	return values, both(math.Abs)
}

// filter returns what an operation that keeps the size and format makes of p.
func (rt route) filter(t *testing.T, d *pixlane.Device, p picture, operation pixlane.Operation) picture {
	t.Helper()
	return rt.apply(t, d, p, p.format, func(dst, src *pixlane.Frame) error {
		_, _, err := pixlane.Apply(t.Context(), operation, dst, src)
		return err
	})
}

func blurTrial(rt route, p picture, sigma float64) trial {
	return trial{
		run: func(t *testing.T, d *pixlane.Device) outcome {
			return outcome{pixels: rt.filter(t, d, p, op.Blur{Sigma: sigma})}
		},
		verify: func(t *testing.T, got outcome) {
			values, magnitudes := referenceBlur(p, sigma)
			want := p.clone()
			for i, v := range values {
				want.values[i] = float32(v)
			}
			report(t, rt.String(), got.pixels.difference(want, within(func(i int, _ float64) float64 {
				switch {
				case p.format.sample == "8" && sigma <= 5: // in fixed point
					return 0.75
				case p.format.integer():
					return 0.5 + 2e-6*magnitudes[i]
				}
				return 2e-6*magnitudes[i] + 1e-43
			})))
		},
	}
}

// blurSigmas have radii on both sides of those at which a back end changes its ways.
var blurSigmas = []float64{0.1, 0.33, 0.66, 1, 1.1, 2.3, 2.5, 3, 5, 5.1, 11}

func TestBlur(t *testing.T) {
	var s suite
	for _, f := range deviceFormats {
		for _, size := range someSizes(seeded("blur " + f.String())) {
			s.add(fmt.Sprintf("%v/%s", f, sizeName(size)), func(r *rand.Rand) trial {
				return blurTrial(anyRoute(r, false), rough(r, size, f), pick(r, blurSigmas...))
			})
		}
	}
	s.run(t)
}

// These pictures have tiles that touch no edge, and parts that are darker than others.
func TestBlurOfEachRadius(t *testing.T) {
	var s suite
	for _, f := range []format{gray8, gray16, gray32f, rgb8, rgb16, rgb32f, rgba8, {"rgba", "16"}, {"rgba", "32f"}} {
		sigmas := thin(seeded(f.String()), 2, blurSigmas)
		if f == gray8 {
			sigmas = blurSigmas // which has the most kernels
		}
		for _, sigma := range sigmas {
			s.add(fmt.Sprintf("%v/%v", f, sigma), func(r *rand.Rand) trial {
				p := noise(r, image.Pt(400/f.samples()/16*16, scaled(131, 60)), f)
				p.paste(image.Pt(30, 20), even(image.Pt(45, 30), f, 0))
				return blurTrial(route{}, p, sigma)
			})
		}
	}
	s.run(t)
}

func TestBlurOfLongSides(t *testing.T) {
	var s suite
	for i, size := range []image.Point{{4400, 3}, {2, 4200}, {700, 2}, {3, 700}} {
		for _, f := range thin(seeded(sizeName(size)), 1, []format{gray8, rgb16, {"bgrx", "32f"}}) {
			for _, sigma := range [][]float64{{0.5, 2.7}, {100}}[i/2] {
				s.add(fmt.Sprintf("%v/%s/%v", f, sizeName(size), sigma), func(r *rand.Rand) trial {
					return blurTrial(anyRoute(r, false), noise(r, size, f), sigma)
				})
			}
		}
	}
	s.run(t)
}

func TestBlurKeepsEvenPictures(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		r := seeded("even")
		for radius := 1; radius <= 300; radius += 1 + radius/scaled(16, 2) {
			for _, f := range []format{rgba8, {"rgba", "16"}} {
				top := int(f.max())
				p, sigma := row(f, 0, float32(top), float32(top-r.IntN(top/4)), float32(r.IntN(top))), (float64(radius)-r.Float64()/2)/3
				report(t, fmt.Sprint("sigma ", sigma), route{}.filter(t, d, p, op.Blur{Sigma: sigma}).difference(p, sameBits))
			}
		}
	})
}
