package cuda

import (
	"cmp"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu"
	"github.com/pixlane/pixlane/pixel"
)

// A climb mends what a faulty reduction or sweep gets nearly right, so these two are checked by themselves, on both back ends.
func eachBackEnd(t *testing.T, test func(t *testing.T, d backend.Device)) {
	t.Run("cuda", func(t *testing.T) { test(t, openOrSkip(t, "baseline")) })
	for _, variant := range cpu.Variants() {
		d, err := cpu.Open(variant, 0)
		check(t, err)
		t.Run(variant, func(t *testing.T) { test(t, d) })
	}
}

func allocate(t *testing.T, d backend.Device, size image.Point, format pixel.Format) backend.Surface {
	s, err := d.Alloc(size.X, size.Y, format)
	check(t, err)
	t.Cleanup(func() { check(t, d.Free(s)) })
	return s
}

// copies returns the levels of an image that have been halved up to so many times, and their planes on the host.
func copies(t *testing.T, d backend.Device, img pixel.Image, halvings int) (levels []backend.Level, planes []pixel.Image) {
	layout, size := img.Format.Layout(), img.Bounds().Size()
	frame := backend.Level{Surface: allocate(t, d, size, img.Format), Colors: layout.Colors()}
	check(t, d.Upload(frame.Surface, img))
	for c := range frame.Colors {
		frame.Offsets[c] = layout.Index(c) * img.Format.Type().Size()
	}
	for n, src := 0, frame; n <= halvings; n, size = n+1, size.Add(image.Pt(1, 1)).Div(2) {
		all := allocate(t, d, image.Pt(size.X, size.Y*frame.Colors), pixel.Gray32F)
		dst := backend.Level{Surface: all, Colors: frame.Colors, Offsets: [3]int{0, size.Y * all.Stride, 2 * size.Y * all.Stride}, Halvings: n}
		dst.Height = size.Y
		check(t, backend.Do(d, &backend.Reduce{Reductions: []backend.Reduction{{Dst: dst, Src: src}}}))
		host, _ := pixel.New(all.Width, all.Height, all.Format)
		check(t, d.Download(host, all))
		if levels, planes = append(levels, dst), append(planes, host); n > 0 {
			src = dst
		}
	}
	return levels, planes
}

func TestReductions(t *testing.T) {
	eachBackEnd(t, func(t *testing.T, d backend.Device) {
		random := rand.New(rand.NewPCG(1, 0))
		for _, format := range []pixel.Format{pixel.Gray8, pixel.Gray16, pixel.BGRA8, pixel.RGB16} {
			for _, size := range []image.Point{{1, 1}, {2, 5}, {37, 10}} {
				img := randomImage(random, size, format, false)
				levels, planes := copies(t, d, img, 2)
				for n, level := range levels {
					for i := range level.Width * level.Height * level.Colors {
						x, y, c := i%level.Width, i/level.Width%level.Height, i/level.Width/level.Height
						want := 0.0
						for tap := 0; tap < 16 && n > 0; tap++ {
							above, weights := levels[n-1], [4]float64{1, 3, 3, 1}
							u, v := max(0, min(2*x-1+tap%4, above.Width-1)), max(0, min(2*y-1+tap/4, above.Height-1))
							want += weights[tap%4] * weights[tap/4] / 64 * planes[n-1].At(u, c*above.Height+v, 0)
						}
						if n == 0 {
							want = img.At(x, y, c)
						}
						if got := planes[n].At(x, c*level.Height+y, 0); math.Abs(got-want) > 1e-6*want {
							t.Fatalf("%v halved %d times has %v at (%d,%d) of colour %d, want %v", img, n, got, x, y, c, want)
						}
					}
				}
			}
		}
	})
}

// zigzag is a probe of four spots, whose values sum to 0 and whose squares sum to 1.
var zigzag = backend.Probe{Pose: backend.Pose{X: 0.25, Angle: 7, Scale: 1}, Width: 4, Height: 3, Spots: []backend.Spot{
	{X: 0, Y: 0, Values: [3]float32{-0.5}}, {X: 1, Y: 2, Values: [3]float32{-0.5}}, {X: 2, Y: 0, Values: [3]float32{0.5}}, {X: 3, Y: 1, Values: [3]float32{0.5}},
}}

func sweepWithZigzag(t *testing.T, d backend.Device, level backend.Level) ([]backend.Pose, error) {
	l, err := d.NewLocator(&backend.Shape{Colors: 1, Sweeps: [][]backend.Probe{{zigzag}}})
	check(t, err)
	defer func() { check(t, l.Close()) }()
	if onGPU, ok := l.(*locator); ok {
		onGPU.room.Store(8) // so that it has to grow
	}
	return l.Sweep(backend.Sweep{Level: level, Floor: 0.5}, nil)
}

func TestSweepFindsEveryPeak(t *testing.T) {
	eachBackEnd(t, func(t *testing.T, d backend.Device) {
		levels, planes := copies(t, d, randomImage(rand.New(rand.NewPCG(2, 0)), image.Pt(141, 290), pixel.Gray16, false), 1)
		width, height := levels[1].Width-zigzag.Width+1, levels[1].Height-zigzag.Height+1
		score := func(x, y int) float64 {
			var sum, squares, cross float64
			for _, s := range zigzag.Spots {
				v := planes[1].At(max(0, min(x, width-1))+int(s.X), max(0, min(y, height-1))+int(s.Y), 0)
				sum, squares, cross = sum+v, squares+v*v, cross+v*float64(s.Values[0])
			}
			return cross / math.Sqrt(squares-sum*sum/4)
		}
		var want []backend.Pose
		for i := range width * height {
			x, y := i%width, i/width
			peak := score(x, y) >= 0.5
			for near := range 9 {
				peak = peak && score(x, y) >= score(x+near%3-1, y+near/3-1)
			}
			if peak {
				want = append(want, backend.Pose{X: 0.25 + 2*float64(x), Y: 2 * float64(y), Angle: 7, Scale: 1, Score: float32(score(x, y))})
			}
		}
		got, err := sweepWithZigzag(t, d, levels[1])
		check(t, err)
		slices.SortFunc(got, func(a, b backend.Pose) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
		if len(want) < 100 || !slices.EqualFunc(got, want, func(a, b backend.Pose) bool {
			near := math.Abs(float64(a.Score-b.Score)) < 1e-5
			a.Score = b.Score
			return near && a == b
		}) {
			t.Errorf("got %d seeds that differ from the %d wanted", len(got), len(want))
		}
	})
}

// Every position of a ramp scores the same.
func TestSweepRefusesTooManySeeds(t *testing.T) {
	if testing.Short() {
		t.Skip("too large for -short")
	}
	const side = 2100
	ramp := make([]uint16, side*side)
	for i := range ramp {
		ramp[i] = uint16(i % side)
	}
	eachBackEnd(t, func(t *testing.T, d backend.Device) {
		levels, _ := copies(t, d, pixel.Wrap(ramp, side, side, pixel.Gray), 0)
		if _, err := sweepWithZigzag(t, d, levels[0]); !errors.Is(err, backend.ErrCrowded) {
			t.Errorf("got %v", err)
		}
	})
}
