package pixel_test

import (
	"bytes"
	"errors"
	"image"
	"math"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func TestCheck(t *testing.T) {
	sized := func(length, stride int) pixel.Image {
		return pixel.Image{Pix: make([]byte, length), Width: 3, Height: 2, Stride: stride, Format: pixel.BGRA8}
	}
	white := func(f pixel.Format, level float64) pixel.Image {
		return pixel.Image{Pix: make([]byte, 4), Width: 1, Height: 1, Stride: 4, Format: f, White: level}
	}
	for name, c := range map[string]struct {
		pixel.Image
		want error
	}{
		"tight":                  {sized(24, 12), nil},
		"last row unpadded":      {sized(28, 16), nil},
		"bottom-up":              {sized(28, -16), nil},
		"a byte short":           {sized(27, 16), pixel.ErrInvalid},
		"bottom-up and short":    {sized(27, -16), pixel.ErrInvalid},
		"less than a row":        {sized(11, 12), pixel.ErrInvalid},
		"stride in pixels":       {sized(24, 3), pixel.ErrInvalid},
		"no stride":              {sized(24, 0), pixel.ErrInvalid},
		"largest stride":         {sized(24, math.MaxInt), pixel.ErrInvalid},
		"smallest stride":        {sized(24, math.MinInt), pixel.ErrInvalid},
		"zero":                   {pixel.Image{}, pixel.ErrInvalid},
		"too wide":               {pixel.Image{Width: 1<<20 + 1, Height: 1, Format: pixel.Gray8}, pixel.ErrTooLarge},
		"too many pixels":        {pixel.Image{Width: 1 << 15, Height: 1<<15 + 1, Format: pixel.Gray8}, pixel.ErrTooLarge},
		"12 bits":                {white(pixel.Gray16, 4095), nil},
		"fractional float white": {white(pixel.Gray32F, 0.5), nil},
		"fractional white":       {white(pixel.Gray16, 0.5), pixel.ErrInvalid},
		"white past the type":    {white(pixel.Gray8, 256), pixel.ErrInvalid},
		"negative white":         {white(pixel.Gray32F, -1), pixel.ErrInvalid},
		"white not a number":     {white(pixel.Gray32F, math.NaN()), pixel.ErrInvalid},
	} {
		if err := c.Check(); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if err := pixel.CheckSize(1<<20, 1<<10, pixel.RGBA32F); err != nil {
		t.Errorf("the largest size: %v", err)
	}
}

func TestSamplesLieAsNamed(t *testing.T) {
	for _, c := range []struct {
		pixel.Image
		first float64
		want  []byte
	}{
		{pixel.Wrap(make([]uint8, 4), 1, 1, pixel.BGRA), 200, []byte{0, 0, 200, 0}},
		{pixel.Wrap(make([]uint16, 3), 1, 1, pixel.RGB), 0x04F0, []byte{0xF0, 4, 0, 0, 0, 0}},
		{pixel.Wrap(make([]int16, 1), 1, 1, pixel.Gray), -2, []byte{0xFE, 0xFF}},
		{pixel.Wrap(make([]float32, 1), 1, 1, pixel.Gray), -1.5, []byte{0, 0, 0xC0, 0xBF}},
	} {
		if c.Set(0, 0, 0, c.first); c.Check() != nil || !bytes.Equal(c.Pix, c.want) || c.At(0, 0, 0) != c.first {
			t.Errorf("%v holds %v as %v, want %v", c.Image, c.At(0, 0, 0), c.Pix, c.want)
		}
	}
}

func TestRegionsOfBothDirections(t *testing.T) {
	for stride, pix := range map[int]string{5: "abcd.efgh.ijkl", -5: "ijkl.efgh.abcd"} {
		m := pixel.Image{Pix: []byte(pix), Width: 4, Height: 3, Stride: stride, Format: pixel.Gray8, White: 200}
		for r, want := range map[image.Rectangle]string{
			m.Bounds(): "abcd efgh ijkl ", image.Rect(1, 1, 3, 3): "fg jk ", image.Rect(3, -9, 9, 2): "d h ", image.Rect(4, 0, 5, 1): "",
		} {
			part, got := m.Region(r), ""
			for y := range part.Height {
				got += string(part.Row(y)) + " "
			}
			if got != want || want != "" && (part.Check() != nil || part.White != 200) {
				t.Errorf("stride %d, %v: got %q with white level %v (%v), want %q", stride, r, got, part.White, part.Check(), want)
			}
		}
		if m.Region(image.Rect(2, 0, 4, 2)).Set(1, 1, 0, '!'); m.At(3, 1, 0) != '!' {
			t.Errorf("stride %d: a region does not share its pixels", stride)
		}
	}
}

func TestCopyBetweenAllFormats(t *testing.T) {
	const width, height, padding = 3, 2, 5
	value := func(x, y, c int) float64 { return float64(10 + 40*y + 10*x + c) }
	for _, from := range formats(t) {
		src, err := pixel.New(width, height, from)
		if err != nil {
			t.Fatal(err)
		}
		src.Stride = -src.Stride
		for i := range width * height * from.Layout().Channels() {
			x, y, c := i%width, i/width%height, i/width/height
			src.Set(x, y, c, value(x, y, c))
		}
		for _, to := range formats(t) {
			row := width * to.Size()
			dst := pixel.Image{Pix: bytes.Repeat([]byte{0xEE}, 2*row+padding), Width: width, Height: height, Stride: row + padding, Format: to}
			err := pixel.Copy(dst, src)
			widens := to.Type() == from.Type() || to.Type() == pixel.Float32 || to.Type() == pixel.Uint16 && from.Type() == pixel.Uint8
			if lossless := widens && to.Layout().Colors() >= from.Layout().Colors(); lossless != (err == nil) {
				t.Errorf("%v to %v: got %v", from, to, err)
			}
			if !bytes.Equal(dst.Pix[row:][:padding], bytes.Repeat([]byte{0xEE}, padding)) {
				t.Errorf("%v to %v: the padding was written", from, to)
			}
			for i := 0; i < width*height*to.Layout().Channels() && err == nil; i++ {
				x, y, c := i%width, i/width%height, i/width/height
				want := value(x, y, c%from.Layout().Channels())
				if c == 3 && from.Layout().Channels() < 4 {
					want = map[pixel.Type]float64{pixel.Uint8: 255, pixel.Uint16: 65535, pixel.Int16: 32767, pixel.Float32: 1}[to.Type()]
				}
				if got := dst.At(x, y, c); got != want {
					t.Fatalf("%v to %v, (%d,%d) channel %d: got %v, want %v", from, to, x, y, c, got, want)
				}
			}
		}
	}
}

func TestCopyRefusesOtherSizes(t *testing.T) {
	wide, tall := pixel.Wrap(make([]uint8, 2), 2, 1, pixel.Gray), pixel.Wrap(make([]uint8, 2), 1, 2, pixel.Gray)
	for _, pair := range [][2]pixel.Image{{wide, tall}, {wide, {}}, {{}, tall}} {
		if err := pixel.Copy(pair[0], pair[1]); !errors.Is(err, pixel.ErrInvalid) {
			t.Errorf("%v to %v: got %v", pair[1], pair[0], err)
		}
	}
}
