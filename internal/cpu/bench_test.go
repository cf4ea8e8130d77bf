package cpu

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

var benchFormats = []pixel.Format{
	pixel.Gray8, pixel.Gray16, pixel.Gray32F, pixel.RGB8, pixel.RGB16, pixel.RGB32F, pixel.BGRA8,
}

func noise(width, height int, format pixel.Format) backend.Surface {
	return backend.Surface{Image: cputest.Noise(rand.New(rand.NewPCG(uint64(width), 1)), width, height, format)}
}

// bench times an operation of the best variant, and adds the median and the least time, which other load moves less.
func bench(b *testing.B, name string, prepare func(calls) func() error) {
	b.Run(name, func(b *testing.B) {
		run := prepare(open("", 0))
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			if err := run(); err != nil {
				b.Fatal(err)
			}
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
		b.ReportMetric(times[0].Seconds()*1e3, "least-ms")
	})
}

// benchFrames times an operation on 1080p frames of many formats, and on awkward shapes.
func benchFrames(b *testing.B, formats []pixel.Format, prepare func(d calls, src backend.Surface) func() error) {
	run := func(name string, width, height, padding int, format pixel.Format) {
		bench(b, name, func(d calls) func() error {
			return prepare(d, noise(width+padding, height, format).Region(image.Rect(padding, 0, width+padding, height)))
		})
	}
	for _, format := range formats {
		run(format.String(), 1920, 1080, 0, format)
	}
	run("rgb8-unaligned", 1919, 1080, 2, pixel.RGB8)
	run("rgb8-tenfold", 6072, 3415, 0, pixel.RGB8)
	run("rgb8-row", 65792, 1, 0, pixel.RGB8)
	run("rgb8-column", 1, 65792, 1, pixel.RGB8)
}

func blankLike(src backend.Surface, format pixel.Format) backend.Surface {
	return backend.Surface{Image: cputest.Blank(src.Width, src.Height, format)}
}

func BenchmarkCorrect(b *testing.B) {
	prepare := func(d calls, src backend.Surface) func() error {
		layout := src.Format.Layout()
		floats := func() []float32 {
			return pixel.Samples[float32](noise(src.Width, src.Height, layout.With(pixel.Float32)).Pix)
		}
		c, err := d.NewCorrector(&backend.Calibration{Width: src.Width, Height: src.Height, Layout: layout, Dark: floats(), Gain: floats()})
		if err != nil {
			b.Fatal(err)
		}
		dst := blankLike(src, src.Format)
		return func() error { return d.Correct(c, dst, src) }
	}
	bench(b, "gray16-2048", func(d calls) func() error { return prepare(d, noise(2048, 2048, pixel.Gray16)) })
	benchFrames(b, benchFormats, prepare)
}

func benchReduction(b *testing.B, reduce func(calls, backend.Surface) (backend.Totals, error)) {
	benchFrames(b, benchFormats, func(d calls, src backend.Surface) func() error {
		return func() error {
			_, err := reduce(d, src)
			return err
		}
	})
}

func BenchmarkSums(b *testing.B)        { benchReduction(b, calls.Sums) }
func BenchmarkUnsaturated(b *testing.B) { benchReduction(b, calls.Unsaturated) }

func BenchmarkMoments(b *testing.B) {
	benchReduction(b, func(d calls, src backend.Surface) (backend.Totals, error) {
		return d.Moments(src, [4]float64{})
	})
}

func BenchmarkScale(b *testing.B) {
	benchFrames(b, benchFormats, func(d calls, src backend.Surface) func() error {
		dst := blankLike(src, src.Format)
		return func() error { return d.Scale(dst, src, [4]float32{1.1, 1, 0.9, 1}) }
	})
}

func BenchmarkLuma(b *testing.B) {
	benchFrames(b, benchFormats[3:], func(d calls, src backend.Surface) func() error {
		dst := blankLike(src, pixel.Gray.With(src.Format.Type()))
		return func() error { return d.Luma(dst, src) }
	})
}

func binsFor(t pixel.Type) backend.Bins {
	if t == pixel.Float32 {
		return backend.Bins{Count: 256, Min: 0.125, Max: 0.875, Scale: 256 / 0.75}
	}
	return backend.Bins{Count: int(t.Max()) + 1}
}

func BenchmarkHistogram(b *testing.B) {
	prepare := func(d calls, src backend.Surface) func() error {
		bins := binsFor(src.Format.Type())
		counts := make([]uint32, bins.Count*src.Format.Layout().Samples())
		return func() error { return d.Histogram(counts, src, bins) }
	}
	bench(b, "gray8-even", func(d calls) func() error {
		return prepare(d, backend.Surface{Image: cputest.Blank(1920, 1080, pixel.Gray8)})
	})
	benchFrames(b, benchFormats, prepare)
}

func BenchmarkMatch(b *testing.B) {
	prepare := func(d calls, frame backend.Surface, side int, mask cputest.Mask) func() error {
		m, err := d.NewMatcher(cputest.Pattern(noise(side, side, frame.Format).Image, backend.ZNCC, mask))
		if err != nil {
			b.Fatal(err)
		}
		scores := backend.Surface{Image: cputest.Blank(frame.Width-side+1, frame.Height-side+1, pixel.Gray32F)}
		search := backend.Search{Last: backend.Rank(backend.Grade(0.8, false)) << 32, Peaks: make([]backend.Rank, 100)}
		return func() error { return d.Score(m, scores, frame, &search) }
	}
	run := func(name string, width, height int, format pixel.Format, side int, mask cputest.Mask) {
		bench(b, fmt.Sprint(format, "-", name, "-", side), func(d calls) func() error {
			return prepare(d, noise(width, height, format), side, mask)
		})
	}
	for _, side := range []int{8, 32, 64, 128, 256, 512} {
		run("disc", 1920, 1080, pixel.Gray8, side, cputest.Disc)
	}
	run("whole", 1920, 1080, pixel.Gray8, 64, cputest.Whole)
	run("tenfold", 6072, 3415, pixel.Gray8, 64, cputest.Disc)
	for _, format := range benchFormats[1:5] {
		run("disc", 1920, 1080, format, 64, cputest.Disc)
		run("disc", 1920, 1080, format, 512, cputest.Disc)
	}
	bench(b, "gray32f-half-zero-64", func(d calls) func() error {
		frame := noise(1920, 1080, pixel.Gray32F)
		clear(frame.Pix[:len(frame.Pix)/2])
		return prepare(d, frame, 64, cputest.Disc)
	})
	bench(b, "gray32f-outliers-64", func(d calls) func() error {
		frame := noise(1920, 1080, pixel.Gray32F)
		for i := range 20 {
			frame.Set(i*i*4, i*50, 0, []float64{1e9, math.NaN()}[i%2])
		}
		return prepare(d, frame, 64, cputest.Disc)
	})
}

func BenchmarkFindPeaks(b *testing.B) {
	for _, threshold := range []float32{0.999, 0} {
		bench(b, fmt.Sprint("above-", threshold), func(d calls) func() error {
			scores := noise(1920, 1080, pixel.Gray32F)
			search := backend.Search{Last: backend.Rank(backend.Grade(threshold, false)) << 32, Peaks: make([]backend.Rank, 1000)}
			return func() error { return d.FindPeaks(scores, &search) }
		})
	}
}
