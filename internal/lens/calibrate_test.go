package lens

import (
	"image"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/internal/testkit/boardtest"
)

var (
	board = Board{image.Pt(9, 6), 25}
	usual = boardtest.Camera{Width: 1280, Height: 960, F: 1200, CX: 655, CY: 470, K1: -0.25, K2: 0.1}
)

// seen returns a view's corners with an error of 0.1 pixel RMS.
func seen(random *rand.Rand, v boardtest.View) []geom.Point {
	corners := v.Corners()
	for i, p := range corners {
		corners[i] = p.Add(pt(random.NormFloat64(), random.NormFloat64()).Mul(0.1 / math.Sqrt2))
	}
	return corners
}

func views(seed int, c boardtest.Camera, n int, change func(i int, v *boardtest.View)) (views [][]geom.Point) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	for i := range n {
		v := c.Random(random, board.Size, 35)
		if change != nil {
			change(i, &v)
		}
		views = append(views, seen(random, v))
	}
	return views
}

func seeds() int {
	if os.Getenv("PIXLANE_LONG") != "" {
		return 20
	}
	return 2
}

func TestCalibrateRecoversTheCamera(t *testing.T) {
	for _, want := range []boardtest.Camera{
		usual,
		{Width: 1280, Height: 960, F: 560, CX: 650, CY: 500, K1: -0.24, K2: 0.06},
		{Width: 1280, Height: 960, F: 1500, CX: 500, CY: 560, K1: 0.2},
		{Width: 2448, Height: 2048, F: 14000, CX: 1200, CY: 1000, K1: -0.5},
	} {
		for seed := range seeds() {
			c, err := Calibrate(t.Context(), image.Pt(want.Width, want.Height), board, views(seed, want, 15, nil))
			l, far := c.Lens, want.F/200
			if err != nil || c.RMS > 0.105 || max(math.Abs(l.FX-want.F), math.Abs(l.FY-want.F), math.Abs(l.CX-want.CX), math.Abs(l.CY-want.CY)) > far || math.Abs(l.K1/want.K1-1) > 0.2 {
				t.Errorf("%+v, seed %d: got %+v with an error of %v, %v", want, seed, l, c.RMS, err)
			}
			for _, v := range c.Views {
				if v.Refused != "" {
					t.Errorf("%+v, seed %d: a good view was left out: %s", want, seed, v.Refused)
				}
			}
		}
	}
}

func TestCalibrateLeavesOutWhatDoesNotFit(t *testing.T) {
	for seed := range seeds() {
		all := views(seed, usual, 14, func(i int, v *boardtest.View) {
			if i == 3 { // another zoom
				v.F, v.Z, v.TiltX = 1.4*v.F, 1.4*v.Z, 35
			}
		})
		for i, p := range all[8] { // a bent board
			all[8][i].Y = p.Y + 0.2*math.Pow(float64(i%9-4), 2)
		}
		c, err := Calibrate(t.Context(), image.Pt(1280, 960), board, append(all, all[0]))
		if err != nil || c.RMS > 0.105 || math.Abs(c.Lens.FX-usual.F) > 5 {
			t.Errorf("seed %d: got %+v, %v", seed, c, err)
		}
		for i, v := range c.Views {
			if want := map[int]string{3: "pixels off", 8: "pixels off", 14: "an earlier view"}[i]; !strings.Contains(v.Refused, want) || want == "" && v.Refused != "" {
				t.Errorf("seed %d, view %d: got %q, want %q", seed, i, v.Refused, want)
			}
		}
	}
}

func TestCalibrateSaysWhenViewsCannotFixTheLens(t *testing.T) {
	for seed := range seeds() {
		for want, all := range map[string][][]geom.Point{
			"refused: a lens needs at least 3":        views(seed, usual, 2, nil),
			"refused: the board is square":            views(seed, usual, 10, func(_ int, v *boardtest.View) { v.TiltX, v.TiltY = 0, 0 }),
			"refused: the board faces the same way":   views(seed, usual, 10, func(_ int, v *boardtest.View) { v.TiltX, v.TiltY = 25, 10 }),
			"A telecentric lens":                      views(seed, usual, 10, func(_ int, v *boardtest.View) { v.F, v.Z, v.K1 = 1e4*v.F, 1e4*v.Z, 0 }),
			"only 4 views":                            views(seed, usual, 4, func(i int, v *boardtest.View) { v.TiltX = float64(20*i - 30) }),
			"the views cover only":                    views(seed, usual, 12, func(_ int, v *boardtest.View) { v.X, v.Y, v.Z = 0, 0, 24 }),
			"the board's tilt differs by only 14 deg": views(seed, usual, 12, func(i int, v *boardtest.View) { v.TiltX, v.TiltY = float64(i%2*14+10), 0 }),
		} {
			c, err := Calibrate(t.Context(), image.Pt(1280, 960), board, all)
			got := strings.Join(c.Warnings, "\n")
			if err != nil {
				got = "refused: " + err.Error()
			}
			if !strings.Contains(got, want) {
				t.Errorf("seed %d: got %q, want %q", seed, got, want)
			}
		}
	}
}
