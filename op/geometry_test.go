package op_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

func described(width, height int, format pixel.Format, white float64, bayer pixlane.Bayer) pixlane.Picture {
	return pixlane.Picture{Width: width, Height: height, Format: format, White: white, Bayer: bayer}
}

func TestWhatANewSizeOrFormatKeeps(t *testing.T) {
	raw := described(4096, 3000, pixel.Gray16, 4095, pixlane.RGGB)
	small := func(format pixel.Format, white float64) pixlane.Picture { return described(9, 7, format, white, "") }
	for _, c := range []struct {
		op       pixlane.Operation
		in, want pixlane.Picture
	}{
		{op.Resize{Width: 1474}, raw, described(1474, 1080, pixel.Gray16, 4095, "")},
		{op.Resize{Height: 1080}, raw, described(1475, 1080, pixel.Gray16, 4095, "")},
		{op.Resize{Width: 4096}, raw, raw},
		{op.Resize{Width: 2}, described(100, 3, pixel.RGB8, 0, ""), described(2, 1, pixel.RGB8, 0, "")},

		{op.Bin{Factor: 1}, raw, raw},
		{op.Bin{Factor: 7}, raw, described(585, 428, pixel.Gray16, 4095, "")},
		{op.Bin{Factor: 4, Mode: "sum"}, raw, described(1024, 750, pixel.Gray16, 65520, "")},
		{op.Bin{Factor: 5, Mode: "sum"}, raw, described(819, 600, pixel.Gray32F, 102375, "")},
		{op.Bin{Factor: 2, Mode: "sum"}, small(pixel.RGB8, 0), described(4, 3, pixel.RGB16, 1020, "")},
		{op.Bin{Factor: 2, Mode: "sum"}, small(pixel.Gray32F, 0), described(4, 3, pixel.Gray32F, 0, "")},
		{op.Bin{Factor: 2, Mode: "sum"}, small(pixel.Gray32F, 1), described(4, 3, pixel.Gray32F, 4, "")},

		{op.Orient{Turn: 90}, raw, described(3000, 4096, pixel.Gray16, 4095, pixlane.GBRG)},

		{op.Convert{}, raw, raw},
		{op.Convert{Gamma: 0.5}, raw, raw},
		{op.Convert{Format: "gray8"}, raw, described(4096, 3000, pixel.Gray8, 0, pixlane.RGGB)},
		{op.Convert{Format: "rgb32f"}, raw, described(4096, 3000, pixel.RGB32F, 4095, "")},
		{op.Convert{Range: [2]float64{100, 900}}, raw, described(4096, 3000, pixel.Gray16, 0, pixlane.RGGB)},
		{op.Convert{Format: "gray32f", Range: [2]float64{100, 900}}, small(pixel.Gray16, 0), small(pixel.Gray32F, 1)},
		{op.Convert{Format: "gray16"}, small(pixel.RGB8, 0), small(pixel.Gray16, 255)},
		{op.Convert{Format: "gray8"}, small(pixel.Gray16, 100), small(pixel.Gray8, 100)},
		{op.Convert{Format: "gray16"}, small(pixel.Gray32F, 4095), small(pixel.Gray16, 4095)},
		{op.Convert{Format: "gray16"}, small(pixel.Gray32F, 2.5), small(pixel.Gray16, 0)},
		{op.Convert{Format: "gray16"}, small(pixel.Gray32F, 1), small(pixel.Gray16, 0)},
		{op.Convert{Format: "gray8"}, small(pixel.Gray32F, 0), small(pixel.Gray8, 0)},
		{op.Convert{Format: "rgb32f"}, small(pixel.Gray32F, 0), small(pixel.RGB32F, 0)},
	} {
		if plan, err := c.op.Plan(c.in); err != nil || plan.Makes != c.want {
			t.Errorf("%#v of %v makes %v (error %v), want %v", c.op, c.in, plan.Makes, err, c.want)
		}
	}
}

func TestABadSizeOrFormatIsNamed(t *testing.T) {
	for _, c := range []struct {
		op   pixlane.Operation
		kind error
		says string
	}{
		{op.Resize{}, pixlane.ErrInvalid, "a width, a height or both"},
		{op.Resize{Width: -1}, pixlane.ErrInvalid, "width is -1"},
		{op.Resize{Height: math.MaxInt}, pixlane.ErrInvalid, "height is"},
		{op.Bin{}, pixlane.ErrInvalid, "needs factor"},
		{op.Bin{Factor: 8}, pixlane.ErrMismatch, "8x8 pixels does not fit in the picture, which is 9x7"},
		{op.Bin{Factor: 2, Mode: "max"}, pixlane.ErrInvalid, "mean or sum"},
		{op.Orient{Turn: 45}, pixlane.ErrInvalid, "turn is 45"},
		{op.Orient{Flip: "both"}, pixlane.ErrInvalid, "horizontal or vertical"},
		{op.Convert{Format: "grey"}, pixlane.ErrInvalid, `unknown format "grey"`},
		{op.Convert{Format: "gray16s"}, pixlane.ErrInvalid, "gray32f instead"},
		{op.Convert{Range: [2]float64{5, 5}}, pixlane.ErrInvalid, "range is [5, 5]"},
		{op.Convert{Range: [2]float64{0, 1e300}}, pixlane.ErrInvalid, "range is"},
		{op.Convert{Range: [2]float64{0, math.NaN()}}, pixlane.ErrInvalid, "range is"},
		{op.Convert{Gamma: -1}, pixlane.ErrInvalid, "gamma is -1"},
	} {
		if _, err := c.op.Plan(described(9, 7, pixel.Gray8, 0, "")); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%#v gives %v, want %v with %q", c.op, err, c.kind, c.says)
		}
	}
}
