package kernel_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

var portable = kernel.Sets()[0]

// eachVectorSet runs a test of each set that has a portable twin.
func eachVectorSet(t *testing.T, test func(*testing.T, kernel.Set, *rand.Rand)) {
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) { test(t, k, rand.New(rand.NewPCG(1, 2))) }, "avx2", "avx512", "neon")
}

var awkward = []float64{
	math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), math.MaxFloat32, -math.MaxFloat32, 1e-42, 0.5, 1, -1, 1.5,
}

func anyFloat(r *rand.Rand, scale float64) float64 {
	if r.IntN(6) == 0 {
		return awkward[r.IntN(len(awkward))]
	}
	return (r.Float64()*1.2 - 0.2) * scale
}

// An arena places images against the guard page at one of its ends.
type arena []byte

// place returns an image of random bytes, with any stride.
func (a arena) place(r *rand.Rand, width, height int, format pixel.Format) pixel.Image {
	row := width * format.Size()
	stride := row + r.IntN(2)*r.IntN(70)
	size := stride*(height-1) + row
	start := r.IntN(2) * (len(a) - size)
	m := pixel.Image{Pix: a[start : start+size], Width: width, Height: height, Stride: stride * (1 - 2*r.IntN(2)), Format: format}
	for i := range m.Pix {
		m.Pix[i] = byte(r.Uint32())
	}
	return m
}

func clone(m pixel.Image) pixel.Image {
	m.Pix = slices.Clone(m.Pix)
	return m
}

// eachSource runs test on frames of every format and of every width up to a few vectors, and on some long ones.
func eachSource(t *testing.T, r *rand.Rand, test func(src pixel.Image, place func(pixel.Format) pixel.Image)) {
	arenas := make([]arena, 6)
	for i := range arenas {
		arenas[i] = cputest.Guarded(t, 1<<20)
	}
	for layout := pixel.Gray; layout <= pixel.BGRA; layout++ {
		for sample := pixel.Uint8; sample <= pixel.Float32; sample++ {
			for width := 1; width < 20000; width += 1 + width/140*9000 {
				height, next := 1+r.IntN(5)/(1+width/200*2), 0
				place := func(format pixel.Format) pixel.Image {
					next++
					return arenas[(next-1)%len(arenas)].place(r, width, height, format)
				}
				src := place(layout.With(sample))
				top := min(sample.Max(), 70000)
				src.White = []float64{0, 1, math.Floor(top * 0.4), top - 1}[r.IntN(4)]
				switch mood := r.IntN(3); {
				case mood == 0: // any bits, with NaNs of every kind
				case sample == pixel.Float32:
					cputest.Fill(src, func(int, int) float64 { return anyFloat(r, top) })
				default:
					cputest.Fill(src, func(int, int) float64 { return top - float64(r.IntN(mood*mood)) })
				}
				test(src, place)
			}
		}
	}
}

// samePixels runs a kernel and its twin, apart and in place, and compares their rows and their padding.
func samePixels(t *testing.T, k kernel.Set, dst, src pixel.Image, run func(k kernel.Set, dst, src pixel.Image)) {
	t.Helper()
	for _, dst := range []pixel.Image{dst, src} {
		want := clone(dst)
		run(portable, want, src)
		run(k, dst, src)
		if !bytes.Equal(dst.Pix, want.Pix) {
			t.Fatalf("%v from %v with white %v differs from its twin", dst, src, src.White)
		}
		if dst.Format != src.Format {
			return
		}
	}
}

func TestCorrect(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, place func(pixel.Format) pixel.Image) {
			floats := src.Format.Layout().With(pixel.Float32)
			optional := func(scale float64) pixel.Image {
				if r.IntN(4) == 0 {
					return pixel.Image{}
				}
				return cputest.Fill(place(floats), func(int, int) float64 { return anyFloat(r, scale) })
			}
			dst := place([]pixel.Format{src.Format, floats}[r.IntN(2)])
			c := kernel.Correction{Dark: optional(100), Gain: optional(2), Offset: float32(r.IntN(4)) / 2}
			if r.IntN(2) == 0 && c.Dark.Pix != nil && c.Gain.Pix != nil {
				c.Current, c.Drift, c.MinusLog = optional(10), optional(0.5), dst.Format == floats && r.IntN(2) == 0
				c.Variation = backend.Variation{Scale: 3 * r.Float64(), Along: r.Float32()}
			}
			samePixels(t, k, dst, src, func(k kernel.Set, dst, src pixel.Image) { k.Correct(dst, src, c) })
		})
	})
}

func TestScale(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, place func(pixel.Format) pixel.Image) {
			var gains [4]float32
			for i := range gains {
				gains[i] = float32(anyFloat(r, 2))
			}
			samePixels(t, k, place(src.Format), src, func(k kernel.Set, dst, src pixel.Image) { k.Scale(dst, src, gains) })
		})
	})
}

func TestLuma(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, place func(pixel.Format) pixel.Image) {
			if src.Format.Layout() != pixel.Gray {
				samePixels(t, k, place(pixel.Gray.With(src.Format.Type())), src, kernel.Set.Luma)
			}
		})
	})
}

func TestReductions(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, _ func(pixel.Format) pixel.Image) {
			center := [4]float64{r.Float64(), -5, 30000, r.Float64() * 1000}
			reduce := func(k kernel.Set) (all [3]backend.Totals) {
				all[1] = backend.NoTotals()
				k.Sums(&all[0], src)
				k.Moments(&all[1], src, center)
				k.Unsaturated(&all[2], src)
				return all
			}
			got, want := reduce(k), reduce(portable)
			for i, name := range []string{"Sums", "Moments", "Unsaturated"} {
				for lane, g := range got[i] {
					w := want[i][lane]
					if src.Format.Type() == pixel.Float32 {
						moments := want[1][lane%src.Format.Layout().Samples()]
						if math.Abs(g.Sum-w.Sum) <= 1e-13*max(moments.Max, -moments.Min)*float64(src.Width*src.Height) {
							g.Sum = w.Sum
						}
						if math.Abs(g.Deviations-w.Deviations) <= 1e-12*w.Deviations {
							g.Deviations = w.Deviations
						}
					}
					if g != w {
						t.Fatalf("%s of lane %d of %v with white %v:\n got %+v\nwant %+v", name, lane, src, src.White, g, w)
					}
				}
			}
		})
	})
}

// Float sums are compared within a tolerance above, which huge samples make wide. Small whole ones sum exactly.
func TestFloatReductionsOfWholeNumbers(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		for _, format := range []pixel.Format{pixel.Gray32F, pixel.RGB32F, pixel.RGBA32F} {
			src := cputest.Fill(cputest.Blank(4999, 3, format), func(int, int) float64 {
				return []float64{awkward[r.IntN(3)], float64(r.IntN(2000) - 1000)}[min(1, r.IntN(20))]
			})
			src.White = 900
			reduce := func(k kernel.Set) (all [3]backend.Totals) {
				k.Sums(&all[0], src)
				k.Moments(&all[1], src, [4]float64{1, -20, 300, 4})
				k.Unsaturated(&all[2], src)
				return all
			}
			if got, want := reduce(k), reduce(portable); got != want {
				t.Errorf("%v:\n got %+v\nwant %+v", format, got, want)
			}
		}
	})
}

func TestHistogram(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, _ func(pixel.Format) pixel.Image) {
			if src.Format.Type() != pixel.Float32 {
				return
			}
			bins := backend.Bins{Count: 1 + r.IntN(300), Min: float64(r.IntN(3) - 1), Max: []float64{1.5, 50000}[r.IntN(2)]}
			bins.Scale = float64(bins.Count) / (bins.Max - bins.Min)
			got, want := make([]uint32, 4*bins.Count), make([]uint32, 4*bins.Count)
			k.Histogram(got, src, bins)
			portable.Histogram(want, src, bins)
			if !slices.Equal(got, want) {
				t.Fatalf("%v in %+v:\n got %v\nwant %v", src, bins, got, want)
			}
		})
	})
}

func TestBlend(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		mem := arena(cputest.Guarded(t, 4096))
		for n := range 300 {
			width, sample := 1+n/3, pixel.Uint8+pixel.Type(n%3)
			m := cputest.Fill(mem.place(r, width, 4, pixel.Gray.With(sample)), func(int, int) float64 { return r.Float64() * min(sample.Max(), 70000) })
			rows := [4][]byte{m.Row(0), m.Row(1), m.Row(2), m.Row(3)}
			got, want := make([]float32, width+1), make([]float32, width+1)
			k.Blend(got[:width], rows, sample)
			portable.Blend(want[:width], rows, sample)
			if !slices.Equal(got, want) {
				t.Fatalf("%v: got %v, want %v", m, got, want)
			}
		}
	})
}

func TestPeaks(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		mem := arena(cputest.Guarded(t, 4096))
		for n := range 1000 {
			width, levels := 1+n%100, 1+r.IntN(9)
			m := cputest.Fill(mem.place(r, width, 3, pixel.Gray32F), func(int, int) float64 { return float64(r.IntN(levels) - 2) })
			m.Set(r.IntN(width), r.IntN(3), 0, awkward[r.IntN(len(awkward))])
			sign, floor := float32(1-2*r.IntN(2)), float32(r.IntN(8)-4)
			row := func(y int) []float32 { return pixel.Samples[float32](m.Row(y)) }
			peaks := func(k kernel.Set) []int32 {
				return k.Peaks(make([]int32, 0, width), row(0), row(1), row(2), sign, floor)
			}
			if got, want := peaks(k), peaks(portable); !slices.Equal(got, want) {
				t.Fatalf("width %d: got %v, want %v", width, got, want)
			}
		}
	})
}

func TestLoad(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, _ func(pixel.Format) pixel.Image) {
			part, lane := r.IntN(2), r.IntN(src.Format.Layout().Colors())
			sameStrips(t, k, r, 1+r.IntN(6), func(k kernel.Set, s [3][]kernel.Cell) { k.Load(s[0], part, src, lane) })
		})
	})
}
