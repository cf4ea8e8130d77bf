package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane/pixel"
)

// A picture is the tests' own kind of image, which knows a format only by its name.
type picture struct {
	size   image.Point
	format format
	white  float64
	// values holds each pixel's grey, or red, green, blue and any fourth sample, whatever their order in memory.
	values []float32
}

type format struct{ layout, sample string }

var (
	gray8, gray16, gray32f = format{"gray", "8"}, format{"gray", "16"}, format{"gray", "32f"}
	rgb8, rgb16, rgb32f    = format{"rgb", "8"}, format{"rgb", "16"}, format{"rgb", "32f"}
	rgba8, bgra8, bgrx8    = format{"rgba", "8"}, format{"bgra", "8"}, format{"bgrx", "8"}

	layouts       = []string{"gray", "rgb", "bgr", "rgba", "bgra", "rgbx", "bgrx"}
	colorLayouts  = layouts[1:]
	sampleTypes   = []string{"8", "16", "32f"}
	deviceFormats = formatsOf(sampleTypes...)
	hostFormats   = formatsOf("8", "16", "32f", "16s")
)

func formatsOf(samples ...string) (formats []format) {
	for _, sample := range samples {
		for _, layout := range layouts {
			formats = append(formats, format{layout, sample})
		}
	}
	return formats
}

func (f format) String() string { return f.layout + f.sample }

func (f format) public() pixel.Format {
	parsed, err := pixel.ParseFormat(f.String())
	if err != nil {
		panic(err)
	}
	return parsed
}

func (f format) samples() int {
	if f.layout == "gray" {
		return 1
	}
	return len(f.layout)
}

func (f format) colors() int { return min(f.samples(), 3) }

func (f format) channels() int {
	if strings.HasSuffix(f.layout, "x") {
		return 3
	}
	return f.samples()
}

func (f format) sampleSize() int {
	switch f.sample {
	case "8":
		return 1
	case "32f":
		return 4
	}
	return 2
}

// integer reports whether the samples are integers once they are on a device.
func (f format) integer() bool { return f.sample == "8" || f.sample == "16" }

func (f format) max() float64 {
	switch f.sample {
	case "8":
		return 255
	case "16":
		return 65535
	case "16s":
		return 32767
	}
	return math.Inf(1)
}

func blank(size image.Point, f format) picture {
	return picture{size: size, format: f, values: make([]float32, size.X*size.Y*f.samples())}
}

// painted returns the picture whose samples are paint's.
func painted(size image.Point, f format, paint func(x, y, c int) float64) picture {
	p, n := blank(size, f), f.samples()
	for y := range size.Y {
		for x := range size.X {
			for c := range n {
				p.values[(y*size.X+x)*n+c] = float32(paint(x, y, c))
			}
		}
	}
	return p
}

func even(size image.Point, f format, v float64) picture {
	return painted(size, f, func(_, _, _ int) float64 { return v })
}

// row returns a picture of one row.
func row(f format, values ...float32) picture {
	return picture{size: image.Pt(len(values)/f.samples(), 1), format: f, values: values}
}

// noise returns samples from the type's whole range, with both ends more common than the rest.
func noise(r *rand.Rand, size image.Point, f format) picture {
	top := int(min(f.max(), 1<<16))
	return painted(size, f, func(_, _, _ int) float64 {
		switch {
		case f.sample == "32f":
			return 100 + 80*r.NormFloat64()
		case f.sample == "16s":
			return float64(r.IntN(1<<16) - 1<<15)
		case r.IntN(16) == 0:
			return float64(r.IntN(2) * top)
		}
		return float64(r.IntN(top + 1))
	})
}

// rough is noise that, half the time, has a white level with samples on and around it, and floats that are not finite.
func rough(r *rand.Rand, size image.Point, f format) picture {
	p := noise(r, size, f)
	if r.IntN(2) == 0 {
		p.white = map[string]float64{"8": 200, "16": 4095, "16s": 20000, "32f": 220.5}[f.sample]
		for i, v := range p.values {
			if r.IntN(12) == 0 {
				p.values[i] = float32(p.white) + float32(r.IntN(3)-1)
			} else if f.sample == "16" && r.IntN(30) != 0 {
				p.values[i] = float32(int(v) >> 4)
			}
		}
	}
	if f.sample == "32f" && r.IntN(2) == 0 {
		p.sprinkle(r, 1+len(p.values)/40, nan, oddNaN, inf, -inf, 0, negativeZero, 1e-42)
	}
	return p
}

var (
	nan, inf     = float32(math.NaN()), float32(math.Inf(1))
	oddNaN       = math.Float32frombits(0xFFC12345)
	negativeZero = math.Float32frombits(1 << 31)
)

func (p picture) sprinkle(r *rand.Rand, count int, values ...float32) {
	for range count {
		p.values[r.IntN(len(p.values))] = pick(r, values...)
	}
}

func (p picture) String() string { return sizeName(p.size) + " " + p.format.String() }

func sizeName(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }

func (p picture) samples() int { return p.format.samples() }

func (p picture) pixel(x, y int) []float32 {
	n := p.samples()
	return p.values[(y*p.size.X+x)*n:][:n]
}

func (p picture) at(x, y, c int) float64 { return float64(p.pixel(x, y)[c]) }

func (p picture) whiteLevel() float64 {
	if p.white != 0 {
		return p.white
	}
	return p.format.max()
}

func (p picture) clone() picture {
	p.values = slices.Clone(p.values)
	return p
}

// onDevice returns p as a device holds it.
func (p picture) onDevice() picture {
	if p.format.sample == "16s" {
		p.format.sample = "32f"
	}
	return p
}

func (p picture) cut(at, size image.Point) picture {
	part := blank(size, p.format)
	part.white = p.white
	n := size.X * p.samples()
	for y := range size.Y {
		copy(part.values[y*n:][:n], p.pixel(at.X, at.Y+y)[:n])
	}
	return part
}

func (p picture) paste(at image.Point, part picture) {
	n := part.size.X * p.samples()
	for y := range part.size.Y {
		copy(p.pixel(at.X, at.Y+y)[:n], part.values[y*n:][:n])
	}
}

func (p picture) encodeRow(y int, memory []byte) {
	values := p.values[y*p.size.X*p.samples():][:p.size.X*p.samples()]
	switch p.format.sample {
	case "8":
		convert(view[uint8](memory), values, p.format)
	case "16":
		convert(view[uint16](memory), values, p.format)
	case "16s":
		convert(view[int16](memory), values, p.format)
	default:
		convert(view[float32](memory), values, p.format)
	}
}

func (p picture) decodeRow(y int, memory []byte) {
	n := p.size.X * p.samples()
	switch values := p.values[y*n:]; p.format.sample {
	case "8":
		convert(values, view[uint8](memory)[:n], p.format)
	case "16":
		convert(values, view[uint16](memory)[:n], p.format)
	case "16s":
		convert(values, view[int16](memory)[:n], p.format)
	default:
		convert(values, view[float32](memory)[:n], p.format)
	}
}

// convert turns pixels from the order of their channels to their order in memory, or back.
func convert[D, S pixel.Sample](dst []D, src []S, f format) {
	for i, v := range src {
		dst[i] = D(v)
	}
	for i, n := 0, f.samples(); i < len(src) && f.layout[0] == 'b'; i += n {
		dst[i], dst[i+2] = dst[i+2], dst[i]
	}
}

func view[D, S pixel.Sample](memory []S) []D {
	return unsafe.Slice((*D)(unsafe.Pointer(unsafe.SliceData(memory))), uintptr(len(memory))*unsafe.Sizeof(S(0))/unsafe.Sizeof(D(0)))
}

// repeat fills dst with a motif.
func repeat[T any](dst []T, motif ...T) {
	for n := copy(dst, motif); n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}

// image returns the picture with no padding. The zero picture gives the zero image.
func (p picture) image() pixel.Image {
	if p.values == nil {
		return pixel.Image{}
	}
	return storage{}.hold(p).Image
}

func pictureOf(m pixel.Image) picture {
	p := blank(image.Pt(m.Width, m.Height), format{m.Format.Layout().String(), m.Format.Type().String()})
	p.white = m.White
	for y := range m.Height {
		p.decodeRow(y, m.Pix[rowStart(m, y):])
	}
	return p
}

func rowStart(m pixel.Image, y int) int {
	if m.Stride < 0 {
		return (m.Height - 1 - y) * -m.Stride
	}
	return y * m.Stride
}

// smallSizes put rows of every format on both sides of 16, 32 and 64 bytes.
var smallSizes = []image.Point{
	{1, 1}, {2, 2}, {1, 37}, {41, 1}, {3, 2}, {4, 5}, {5, 3}, {7, 4}, {8, 3}, {9, 7}, {11, 6}, {15, 3}, {16, 4}, {17, 9},
	{22, 5}, {31, 3}, {32, 2}, {33, 11}, {63, 3}, {64, 5}, {65, 4}, {129, 7},
}

// someSizes returns the small sizes and some that take several threads or blocks, or under -short just one.
func someSizes(r *rand.Rand) []image.Point {
	if testing.Short() {
		return thin(r, 1, smallSizes)
	}
	return append(slices.Clone(smallSizes), pick(r, image.Pt(256, 24), image.Pt(4099, 2), image.Pt(3, 2053)), image.Pt(300+r.IntN(100), 100+r.IntN(120)))
}
