package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
)

// referenceNV12 returns p as video of a size, by the formulas of BT.709, and does not round.
func referenceNV12(p picture, size image.Point) picture {
	white := p.whiteLevel()
	if p.format.sample == "8" {
		white = 255
	} else if math.IsInf(white, 1) {
		white = 1
	}
	signal := func(x, y, c int) float64 {
		if p.size.X == size.X-1 {
			x = min(x, p.size.X-1)
		}
		if p.size.Y == size.Y-1 {
			y = min(y, p.size.Y-1)
		}
		if x >= p.size.X || y >= p.size.Y {
			return 0
		}
		if v := p.at(x, y, c%p.format.colors()); v > 0 {
			return min(v/white, 1)
		}
		return 0
	}
	luma := func(x, y int) float64 {
		return 0.2126*signal(x, y, 0) + 0.7152*signal(x, y, 1) + 0.0722*signal(x, y, 2)
	}
	return painted(image.Pt(size.X, size.Y*3/2), gray8, func(x, y, _ int) float64 {
		if y < size.Y {
			return 16 + 219*luma(x, y)
		}
		color, span := 2, 1.8556
		if x%2 == 1 {
			color, span = 0, 1.5748
		}
		var sum float64
		for corner := range 4 {
			x, y := x&^1+corner%2, 2*(y-size.Y)+corner/2
			sum += (signal(x, y, color) - luma(x, y)) / span
		}
		return 128 + 224*sum/4
	})
}

func toNV12(t *testing.T, d *pixlane.Device, rt route, p picture, size image.Point) picture {
	t.Helper()
	src, dst := rt.src.place(t, d, p), rt.dst.place(t, d, clutter(image.Pt(size.X, size.Y*3/2), gray8))
	defer src.unchanged(t)
	to, from := (*core.Frame)(dst.Frame), (*core.Frame)(src.Frame)
	must(t, backend.Do(to.Device().Backend, &backend.ToNV12{Dst: to.Surface(), Src: from.Surface()}))
	return dst.read(t)
}

func nv12Trial(rt route, p picture, size image.Point) trial {
	// The result is rounded, from weights of 15 bits. A deep sample is rounded to one of 256 levels before that.
	tolerance := 0.51
	if p.format.sample != "8" {
		tolerance += 0.5 * 224 / 255
	}
	return trial{
		run: func(t *testing.T, d *pixlane.Device) outcome { return outcome{pixels: toNV12(t, d, rt, p, size)} },
		verify: func(t *testing.T, got outcome) {
			report(t, rt.String(), got.pixels.difference(referenceNV12(p, size), within(func(int, float64) float64 { return tolerance })))
		},
	}
}

// footage is rough, with floats that mostly lie between black and white.
func footage(r *rand.Rand, size image.Point, f format) picture {
	p := rough(r, size, f)
	if f.sample == "32f" && p.white == 0 {
		for i := range p.values {
			p.values[i] /= 200
		}
	}
	return p
}

func evenSize(size image.Point) image.Point { return image.Pt(size.X+size.X%2, size.Y+size.Y%2) }

func TestNV12(t *testing.T) {
	var s suite
	for _, f := range deviceFormats {
		for _, size := range someSizes(seeded("nv12 " + f.String())) {
			s.add(fmt.Sprintf("%v/%s", f, sizeName(size)), func(r *rand.Rand) trial {
				return nv12Trial(anyRoute(r, false), footage(r, size, f), evenSize(size))
			})
		}
	}
	s.run(t)
}

func TestNV12OfAnotherSize(t *testing.T) {
	var s suite
	size := image.Pt(50, 8)
	for _, width := range []int{1, 16, 17, 31, 47, 48, 49, 50, 51, 70} {
		for _, height := range thin(seeded(fmt.Sprint(width)), 2, []int{1, 5, 6, 7, 8, 9, 12}) {
			s.add(sizeName(image.Pt(width, height)), func(r *rand.Rand) trial {
				return nv12Trial(anyRoute(r, false), footage(r, image.Pt(width, height), pick(r, deviceFormats...)), size)
			})
		}
	}
	s.run(t)
}

// The values are those of the 100% colour bars.
func TestNV12OfKnownColors(t *testing.T) {
	bars := []struct{ r, g, b, y, cb, cr float64 }{
		{0, 0, 0, 16, 128, 128}, {1, 1, 1, 235, 128, 128}, {1, 0, 0, 63, 102, 240}, {0, 1, 0, 173, 42, 26},
		{0, 0, 1, 32, 240, 118}, {1, 1, 0, 219, 16, 138}, {0, 1, 1, 188, 154, 16}, {1, 0, 1, 78, 214, 230},
	}
	const barWidth = 6
	size := image.Pt(barWidth*len(bars), 2)
	want := painted(image.Pt(size.X, 3), gray8, func(x, y, _ int) float64 {
		bar := bars[x/barWidth]
		return [][2]float64{{bar.y, bar.y}, {bar.y, bar.y}, {bar.cb, bar.cr}}[y][x%2]
	})
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, f := range deviceFormats {
			if f.colors() == 1 {
				continue
			}
			white := map[string]float64{"8": 255, "16": 65535, "32f": 1}[f.sample]
			p := painted(size, f, func(x, _, c int) float64 {
				bar := bars[x/barWidth]
				return white * []float64{bar.r, bar.g, bar.b, 0}[c]
			})
			report(t, f.String(), toNV12(t, d, route{}, p, size).difference(want, sameValue))
		}
	})
}

func TestNV12OfGraysHasNoColor(t *testing.T) {
	size := image.Pt(512, 2)
	want := painted(image.Pt(size.X, 3), gray8, func(x, y, _ int) float64 {
		if y == 2 {
			return 128
		}
		return math.Round(16 + 219*float64(x/2)/255)
	})
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, f := range formatsOf("8") {
			ramp := painted(size, f, func(x, _, _ int) float64 { return float64(x / 2) })
			report(t, f.String(), toNV12(t, d, route{}, ramp, size).difference(want, sameValue))
		}
	})
}

func BenchmarkNV12(b *testing.B) {
	for _, v := range variants {
		b.Run(v.device+"-"+v.kernels, func(b *testing.B) {
			d, err := pixlane.Open(pixlane.Options{Device: v.device, Kernels: v.kernels})
			if err != nil {
				b.Skip(err)
			}
			defer d.Close()
			for _, f := range []format{bgrx8, rgb8, gray8, gray16, rgb16, gray32f, rgb32f} {
				benchmarkNV12(b, d, image.Pt(1920, 1080), f)
			}
			benchmarkNV12(b, d, image.Pt(1919, 1079), bgrx8)
			benchmarkNV12(b, d, image.Pt(7680, 4320), bgrx8) // too large for a cache
		})
	}
}

// benchmarkNV12 counts the bytes that are read and those that are written.
func benchmarkNV12(b *testing.B, d *pixlane.Device, size image.Point, f format) {
	b.Run(sizeName(size)+"-"+f.String(), func(b *testing.B) {
		upload := func(p picture) *core.Frame {
			frame, err := d.Upload(p.image())
			if err != nil {
				b.Fatal(err)
			}
			b.Cleanup(func() { frame.Close() })
			return (*core.Frame)(frame)
		}
		video := evenSize(size)
		video.Y += video.Y / 2
		src, dst := upload(clutter(size, f)), upload(blank(video, gray8))
		convert := func() {
			if err := backend.Do(dst.Device().Backend, &backend.ToNV12{Dst: dst.Surface(), Src: src.Surface()}); err != nil {
				b.Fatal(err)
			}
		}
		convert() // a GPU compiles its kernels first
		b.SetBytes(int64(size.X*size.Y*f.public().Size() + video.X*video.Y))
		for b.Loop() {
			convert()
		}
	})
}
