package pixel_test

import (
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func TestFromImageAndBack(t *testing.T) {
	r, bounds := rand.New(rand.NewPCG(1, 2)), image.Rect(-3, 2, 9, 11)
	word := func() uint16 { return uint16(r.Uint32()) }
	paint := func(m draw.Image, opaque bool) image.Image {
		for i := range bounds.Dx() * bounds.Dy() {
			c := color.NRGBA64{word(), word(), word(), word()}
			if opaque {
				c.A = math.MaxUint16
			}
			m.Set(bounds.Min.X+i%bounds.Dx(), bounds.Min.Y+i/bounds.Dx(), c)
		}
		return m
	}
	video := image.NewYCbCr(bounds, image.YCbCrSubsampleRatio420)
	for _, plane := range [][]uint8{video.Y, video.Cb, video.Cr} {
		for i := range plane {
			plane[i] = uint8(word())
		}
	}
	for _, c := range []struct {
		whole image.Image
		want  pixel.Format
	}{
		{paint(image.NewGray(bounds), true), pixel.Gray8},
		{paint(image.NewGray16(bounds), true), pixel.Gray16},
		{paint(image.NewRGBA(bounds), true), pixel.RGB8},
		{paint(image.NewRGBA(bounds), false), pixel.RGBA8},
		{paint(image.NewNRGBA(bounds), true), pixel.RGB8},
		{paint(image.NewNRGBA(bounds), false), pixel.RGBA8},
		{paint(image.NewRGBA64(bounds), true), pixel.RGB16},
		{paint(image.NewRGBA64(bounds), false), pixel.RGBA16},
		{paint(image.NewNRGBA64(bounds), true), pixel.RGB16},
		{paint(image.NewNRGBA64(bounds), false), pixel.RGBA16},
		{paint(image.NewCMYK(bounds), true), pixel.RGB8},
		{paint(image.NewAlpha(bounds), false), pixel.RGBA8},
		{paint(image.NewPaletted(bounds, palette.Plan9), true), pixel.RGB8},
		{video, pixel.RGB8},
	} {
		part := bounds.Inset(2)
		src := c.whole.(interface {
			SubImage(image.Rectangle) image.Image
		}).SubImage(part)
		m, err := pixel.FromImage(src)
		if err != nil || m.Format != c.want || m.Bounds().Size() != part.Size() {
			t.Fatalf("%T: got %v and %v, want %v", src, m, err, c.want)
		}
		back, err := m.ToImage()
		if err != nil {
			t.Fatal(err)
		}
		model := color.NRGBA64Model
		if m.Format.Type() == pixel.Uint8 {
			model = color.NRGBAModel
		}
		for i := range m.Width * m.Height {
			x, y := i%m.Width, i/m.Width
			if got, want := model.Convert(back.At(x, y)), model.Convert(src.At(part.Min.X+x, part.Min.Y+y)); got != want {
				t.Fatalf("%T as %v, (%d,%d): got %v, want %v", src, m.Format, x, y, got, want)
			}
		}
	}
}

func TestFromImageKeepsTheColorUnderTransparency(t *testing.T) {
	one, magenta := image.Rect(0, 0, 1, 1), color.NRGBA{R: 255, B: 254}
	for _, src := range []image.Image{
		&image.NRGBA{Pix: []uint8{255, 0, 254, 0}, Stride: 4, Rect: one},
		&image.NRGBA64{Pix: []uint8{0, 255, 0, 0, 0, 254, 0, 0}, Stride: 8, Rect: one},
		image.NewPaletted(one, color.Palette{magenta}),
	} {
		m, err := pixel.FromImage(src)
		if err != nil {
			t.Fatal(err)
		}
		if got := []float64{m.At(0, 0, 0), m.At(0, 0, 1), m.At(0, 0, 2), m.At(0, 0, 3)}; !slices.Equal(got, []float64{255, 0, 254, 0}) {
			t.Errorf("%T: got %v, want transparent magenta", src, got)
		}
	}
}

func TestToImage(t *testing.T) {
	withWhite := func(m pixel.Image, white float64) pixel.Image {
		m.White = white
		return m
	}
	gray := func(v float32) pixel.Image { return pixel.Wrap([]float32{v}, 1, 1, pixel.Gray) }
	for _, c := range []struct {
		pixel.Image
		want color.Color
	}{
		{pixel.Wrap([]uint8{1, 2, 3, 0}, 1, 1, pixel.BGRX), color.NRGBA{3, 2, 1, 255}},
		{pixel.Wrap([]uint8{1, 2, 3, 4}, 1, 1, pixel.BGRA), color.NRGBA{3, 2, 1, 4}},
		{pixel.Wrap([]uint16{1, 2, 300, 0}, 1, 1, pixel.BGRX), color.NRGBA64{300, 2, 1, 65535}},
		{withWhite(pixel.Wrap([]uint8{1, 2, 3}, 1, 1, pixel.RGB), 100), color.NRGBA{1, 2, 3, 255}},
		{withWhite(pixel.Wrap([]uint16{2048}, 1, 1, pixel.Gray), 4095), color.Gray16{2048}},
		{pixel.Wrap([]int16{-5, 0, 32767}, 1, 1, pixel.RGB), color.NRGBA64{0, 0, 65535, 65535}},
		{gray(0.25), color.Gray16{16384}},
		{withWhite(gray(51), 255), color.Gray16{13107}},
		{gray(-1), color.Gray16{0}},
		{gray(float32(math.Inf(1))), color.Gray16{65535}},
		{gray(float32(math.NaN())), color.Gray16{0}},
	} {
		if got, err := c.ToImage(); err != nil || got.At(0, 0) != c.want {
			t.Errorf("%v holding %v: got %v and %v, want %v", c.Image, c.Pix, got, err, c.want)
		}
	}
}

func TestConversionsRefuseImpossibleSizes(t *testing.T) {
	if _, err := pixel.FromImage(image.NewGray(image.Rectangle{})); !errors.Is(err, pixel.ErrInvalid) {
		t.Errorf("an empty image: got %v", err)
	}
	if _, err := pixel.FromImage(image.White); !errors.Is(err, pixel.ErrTooLarge) {
		t.Errorf("an endless image: got %v", err)
	}
	if _, err := (pixel.Image{}).ToImage(); !errors.Is(err, pixel.ErrInvalid) {
		t.Errorf("the zero image: got %v", err)
	}
}
