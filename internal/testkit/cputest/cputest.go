// Package cputest makes inputs for the tests of the CPU back end.
package cputest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/int128"
	"github.com/pixlane/pixlane/pixel"
)

// EachSet runs a subtest for the named sets of kernels, or for all, and skips those that the processor lacks.
func EachSet(t *testing.T, test func(*testing.T, kernel.Set), names ...string) {
	if names == nil {
		names = []string{"portable", "avx2", "avx512", "neon"}
	}
	sets := kernel.Sets()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			i := slices.IndexFunc(sets, func(s kernel.Set) bool { return s.Name() == name })
			if i < 0 {
				t.Skipf("this processor lacks %s", name)
			}
			test(t, sets[i])
		})
	}
}

// Fill sets each sample of m to what value returns for its pixel.
func Fill(m pixel.Image, value func(x, y int) float64) pixel.Image {
	for y := range m.Height {
		for x := range m.Width {
			for c := range m.Format.Layout().Samples() {
				m.Set(x, y, c, value(x, y))
			}
		}
	}
	return m
}

// Blank returns a packed image of zeros.
func Blank(width, height int, format pixel.Format) pixel.Image {
	stride := width * format.Size()
	return pixel.Image{Pix: make([]byte, stride*height), Width: width, Height: height, Stride: stride, Format: format}
}

// Noise returns a packed image of random samples: any integers, or floats from 0 to 1.
func Noise(r *rand.Rand, width, height int, format pixel.Format) pixel.Image {
	scale := 1.0
	if format.Type() != pixel.Float32 {
		scale = format.Type().Max() + 1
	}
	return Fill(Blank(width, height, format), func(int, int) float64 { return r.Float64() * scale })
}

// A Mask tells whether a pixel of a pattern of the given size counts.
type Mask func(x, y, width, height int) bool

// Whole is the mask that leaves nothing out.
func Whole(_, _, _, _ int) bool { return true }

// Disc is the largest ellipse that fits.
func Disc(x, y, width, height int) bool {
	return math.Hypot(float64(2*x+1-width)/float64(width), float64(2*y+1-height)/float64(height)) <= 1
}

// Ring is a Disc with a hole.
func Ring(x, y, width, height int) bool {
	return Disc(x, y, width, height) && !Disc(x-width/3, y-height/3, width/3, height/3)
}

// Ragged leaves out a third of the pixels, all over.
func Ragged(x, y, _, _ int) bool { return (x*x+7*y+x*y/3)%3 != 1 }

// Pattern prepares m for frames of its own sample type.
func Pattern(m pixel.Image, method backend.Method, mask Mask) *backend.Pattern {
	p := &backend.Pattern{Width: m.Width, Height: m.Height, Method: method, Frames: m.Format.Type()}
	p.Mask = make([]uint8, m.Width*m.Height)
	for i := range p.Mask {
		if mask(i%m.Width, i/m.Width, m.Width, m.Height) {
			p.Mask[i] = 1
			p.Count++
		}
	}
	for c := range m.Format.Layout().Colors() {
		plane := make([]float64, len(p.Mask))
		var sum float64
		for i, counts := range p.Mask {
			if counts != 0 {
				plane[i] = m.At(i%m.Width, i/m.Width, c)
				sum += plane[i]
			}
		}
		for i, counts := range p.Mask {
			if counts != 0 && p.Frames == pixel.Float32 && method == backend.ZNCC {
				plane[i] -= sum / float64(p.Count)
			}
			p.Energy += plane[i] * plane[i]
			p.Squares += int64(plane[i]) * int64(plane[i])
		}
		p.Planes, p.Sums[c] = append(p.Planes, plane), int64(sum)
	}
	p.Spread = Spread(p)
	return p
}

// Spread works out a pattern's Spread from its sums.
func Spread(p *backend.Pattern) float32 {
	spread := int128.From(p.Squares)
	if p.Method == backend.ZNCC {
		spread = int128.Mul(p.Count, p.Squares)
		for _, sum := range p.Sums {
			spread = spread.Sub(int128.Mul(sum, sum))
		}
	}
	return backend.Shrink(spread.Float64())
}
