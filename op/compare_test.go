package op_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

// A flaw is a bad bracket, and where its fault is.
type flaw struct {
	part drawing
	x, y float64
}

var flaws = map[string]flaw{
	"a faint scratch": {func(x, y float64) float64 { return bracket(x, y) * (1 - 0.5*box(x, y, 50, 34.5, 60, 35.5)) }, 55, 35},
	"a missing hole":  {func(x, y float64) float64 { return min(1, bracket(x, y)+disc(x, y, 82, 52, 8)) }, 82, 52},
	"a chipped edge":  {func(x, y float64) float64 { return bracket(x, y) * (1 - disc(x, y, 62, 70, 4)) }, 62, 67.5},
}

// blurred is out of focus by about another pixel.
func blurred(d drawing) drawing {
	return func(x, y float64) float64 {
		return (d(x-1.4, y) + d(x+1.4, y) + d(x, y-1.4) + d(x, y+1.4) + d(x, y)) / 5
	}
}

func TestCompareFollowsParts(t *testing.T) {
	golden, r := saved(t, shoot(110, 80, 3, bracket)), rand.New(rand.NewPCG(1, 2))
	steps := []pixlane.Step{
		{Name: "part", Op: op.Find{Pattern: golden, Angle: anyAngle, MinVisible: 0.6}},
		{Name: "defects", Op: op.Compare{Golden: []string{golden}}, Follow: "part"},
	}
	for name, f := range flaws {
		anywhere := func(x float64) placing { return placing{x + r.Float64(), 75 + r.Float64(), 360 * r.Float64(), 1} }
		good, cut, bad := anywhere(170), anywhere(30), anywhere(310)
		err := inspect(t, steps, func(r *pixlane.Result) {
			parts, defects := r.Tables["part"].([]pixlane.Match), r.Tables["defects"].([]op.Blob)
			x, y := bad.of(f.x, f.y)
			if len(parts) != 3 || len(defects) != 1 || parts[defects[0].Part].CX < 300 || math.Hypot(defects[0].CX-x, defects[0].CY-y) > 1 {
				t.Errorf("%s at %.1f, %.1f: got %+v in %d parts", name, x, y, defects, len(parts))
			}
		}, shoot(390, 150, 4, good.move(blurred(bracket)), cut.move(bracket), bad.move(f.part)))
		if err != nil {
			t.Fatal(err)
		}
	}
}

// What the frame does not reach is no defect, but a picture that could not be aligned is one.
func TestCompareAfterAlign(t *testing.T) {
	golden, hole := saved(t, shoot(110, 80, 3, bracket)), flaws["a missing hole"]
	steps := []pixlane.Step{
		{Name: "part", Op: op.Find{Pattern: golden, Angle: anyAngle, MinVisible: 0.6}},
		{Op: op.Align{To: []string{"part"}, Reference: golden}},
		{Name: "defects", Op: op.Compare{Golden: []string{golden}}},
	}
	at := placing{45.3, 70.8, 25, 1}
	err := inspect(t, steps, func(r *pixlane.Result) {
		defects := r.Tables["defects"].([]op.Blob)
		if len(defects) != min(r.Index, 1) || r.Index == 1 && math.Hypot(defects[0].CX-hole.x, defects[0].CY-hole.y) > 0.5 || r.Index == 2 && defects[0].Area != 110*80 {
			t.Errorf("frame %d: got %+v", r.Index, defects)
		}
	}, shoot(140, 140, 4, at.move(blurred(bracket))), shoot(140, 140, 4, at.move(hole.part)), shoot(140, 140, 4))
	if err != nil {
		t.Fatal(err)
	}
}

func TestCompareTakesAMaskAndOtherColours(t *testing.T) {
	colored := func(m pixel.Image) pixel.Image {
		var samples []uint8
		for _, v := range m.Pix {
			samples = append(samples, v, v, v)
		}
		return pixel.Wrap(samples, m.Width, m.Height, pixel.BGR)
	}
	good, bad := shoot(110, 80, 0, bracket), shoot(110, 80, 2, flaws["a missing hole"].part)
	mask := pixel.Wrap(slices.Concat(slices.Repeat([]uint8{1}, 110*52), make([]uint8, 110*28)), 110, 80, pixel.Gray)
	for _, pair := range [][2]pixel.Image{{good, bad}, {colored(good), bad}, {good, colored(bad)}} {
		steps := []pixlane.Step{{Name: "defects", Op: op.Compare{Golden: []string{saved(t, pair[0])}, Mask: saved(t, mask)}}}
		err := inspect(t, steps, func(r *pixlane.Result) {
			if defects := r.Tables["defects"].([]op.Blob); len(defects) != 1 || defects[0].Y+defects[0].Height != 52 {
				t.Errorf("%v beside %v: got %+v, want the upper half of the hole", pair[1], pair[0], defects)
			}
		}, pair[1])
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestCompareRefusesOtherImages(t *testing.T) {
	small, right := saved(t, shoot(30, 20, 0)), saved(t, shoot(40, 20, 0))
	black := saved(t, pixel.Wrap(make([]uint8, 800), 40, 20, pixel.Gray))
	for want, step := range map[string]pixlane.Step{
		"are 30x20, but the picture is 40x20":     {Op: op.Compare{Golden: []string{small}}},
		"the region is 9x9, and the picture is 4": {Op: op.Compare{Golden: []string{small}}, Region: image.Rect(0, 0, 9, 9)},
		"number 2 is all black":                   {Op: op.Compare{Golden: []string{right, black}}},
		"number 1 is all black":                   {Op: op.Compare{Golden: []string{black, black, right}}},
		"one size and format":                     {Op: op.Compare{Golden: []string{right, small}}},
		"but the golden images are 40x20":         {Op: op.Compare{Golden: []string{right}, Mask: small}},
		"but the golden images are gray16":        {Op: op.Compare{Golden: []string{saved(t, pixel.Wrap(make([]uint16, 800), 40, 20, pixel.Gray))}}},
	} {
		if err := inspect(t, []pixlane.Step{step}, nil, shoot(40, 20, 0)); !errors.Is(err, pixlane.ErrMismatch) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The golden samples are 100, so the value that differs most from them is either white or black.
func TestCompareRefusesWhatNoPartCouldFail(t *testing.T) {
	even := func(format pixel.Format, white, value float64) pixel.Image {
		m, err := pixel.New(4, 4, format)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 16 {
			m.Set(i%4, i/4, 0, value)
		}
		m.White = white
		return m
	}
	for _, c := range []struct {
		worst     pixel.Image
		tolerance float64
		refusal   string
	}{
		{even(pixel.Gray8, 0, 255), 4000, "tolerance is 4000, which lets all the picture's values pass, from 0 to 255"},
		{even(pixel.Gray8, 0, 255), 155, "tolerance is 155"},
		{even(pixel.Gray8, 0, 255), 154.5, ""},
		{even(pixel.Gray8, 127, 0), 100, "from 0 to 127"},
		{even(pixel.Gray8, 127, 0), 99.5, ""},
		{even(pixel.Gray16, 1023, 1023), 4000, "from 0 to 1023"},
		{even(pixel.Gray16, 0, 65535), 4000, ""},
		{even(pixel.Gray32F, 255, 5000), 4000, ""},
	} {
		compare := op.Compare{Golden: []string{saved(t, even(c.worst.Format, 0, 100))}, Tolerance: &c.tolerance}
		defects := 0
		err := inspect(t, []pixlane.Step{{Name: "defects", Op: compare}}, func(r *pixlane.Result) { defects = len(r.Tables["defects"].([]op.Blob)) }, c.worst)
		if c.refusal == "" && (err != nil || defects != 1) || c.refusal != "" && (!errors.Is(err, pixlane.ErrMismatch) || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%v on %v gives %d defects and %v, want one defect or %q", c.tolerance, c.worst, defects, err, c.refusal)
		}
	}

	black := even(pixel.Gray8, 0, 0)
	compare := op.Compare{Golden: []string{saved(t, black)}, Mask: saved(t, black)}
	if err := inspect(t, []pixlane.Step{{Op: compare}}, nil, black); !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), "the mask is empty") {
		t.Errorf("a black mask gives %v", err)
	}
}
