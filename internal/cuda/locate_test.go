package cuda

import (
	"cmp"
	"image"
	"math"
	"math/cmplx"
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
		if n == 0 {
			check(t, backend.Do(d, &backend.Prime{Dst: dst, Src: src}))
		} else {
			check(t, backend.Do(d, &backend.Halve{Dst: dst, Src: src}))
		}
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

func TestPrimeGivesDirections(t *testing.T) {
	eachBackEnd(t, func(t *testing.T, d backend.Device) {
		const margin, faint = 3, 40
		img := randomImage(rand.New(rand.NewPCG(3, 0)), image.Pt(37, 10), pixel.Gray8, false)
		src := backend.Level{Surface: allocate(t, d, img.Bounds().Size(), img.Format), Colors: 1}
		size := img.Bounds().Inset(-margin).Size()
		all := allocate(t, d, image.Pt(size.X, 2*size.Y), pixel.Gray32F)
		dst := backend.Level{Surface: all, Colors: 2, Offsets: [3]int{0, size.Y * all.Stride}}
		dst.Height = size.Y
		got, _ := pixel.New(all.Width, all.Height, all.Format)
		check(t, cmp.Or(d.Upload(src.Surface, img), backend.Do(d, &backend.Prime{Dst: dst, Src: src, Faint: faint}), d.Download(got, all)))
		for i := range size.X * size.Y {
			x, y := i%size.X, i/size.X
			var want complex128
			for tap := 0; tap < 9 && image.Pt(x-margin, y-margin).In(img.Bounds()); tap++ {
				dx, dy := tap%3-1, tap/3-1
				v := img.At(max(0, min(x-margin+dx, img.Width-1)), max(0, min(y-margin+dy, img.Height-1)), 0)
				want += complex(v*float64(dx*(2-dy*dy))/4, v*float64(dy*(2-dx*dx))/4)
			}
			want /= complex(max(cmplx.Abs(want), faint), 0)
			if got := complex(got.At(x, y, 0), got.At(x, size.Y+y, 0)); cmplx.Abs(got-want) > 1e-6 {
				t.Fatalf("got %v at (%d,%d), want %v", got, x, y, want)
			}
		}
	})
}

// anyFan has random spots, basic patterns that each sum to 0, and probes that turn slowly among those.
func anyFan(random *rand.Rand, rank, probes int) backend.Fan {
	const spots = 20
	fan := backend.Fan{Width: 7, Height: 5, Rank: rank, Basis: make([][backend.MaxRank]float32, spots), Outlook: backend.Outlook{Seen: 0.1, Unseen: 0.5}}
	for i, at := range random.Perm(fan.Width * fan.Height)[:spots] {
		fan.Spots = append(fan.Spots, backend.Spot{X: uint16(at % fan.Width), Y: uint16(at / fan.Width)})
		for k := 0; k < rank && i%2 == 0; k++ {
			fan.Basis[i][k] = float32(random.NormFloat64() / math.Sqrt(spots))
			fan.Basis[i+1][k] = -fan.Basis[i][k]
		}
	}
	for i := range probes {
		probe := backend.Probe{Pose: backend.Pose{X: 0.25, Angle: float32(i), Scale: 1}}
		for k := range rank {
			probe.Mixture[k] = float32(math.Cos(float64(i*k)/9) / math.Sqrt(float64(rank)))
		}
		fan.Probes = append(fan.Probes, probe)
	}
	return fan
}

// seedsOf is backend.Sweep in float64, on a level that has been halved once.
func seedsOf(fan backend.Fan, polarity backend.Polarity, plane pixel.Image, margin int, bar float64) (seeds []backend.Pose) {
	width, height := plane.Width-fan.Width+1, plane.Height-fan.Height+1
	score := func(x, y, p int) float64 {
		if !image.Pt(x, y).In(image.Rect(0, 0, width, height)) || p < 0 || p == len(fan.Probes) {
			return 0
		}
		var sum, squares, cross float64
		for i, s := range fan.Spots {
			v := plane.At(x+int(s.X), y+int(s.Y), 0)
			sum, squares = sum+v, squares+v*v
			for k, share := range fan.Probes[p].Mixture {
				cross += v * float64(share) * float64(fan.Basis[i][k])
			}
		}
		return cross / math.Sqrt(squares-sum*sum/float64(len(fan.Spots)))
	}
	merit := func(x, y, p int) float64 { return float64(polarity.Of(float32(score(x, y, p)))) }
	for i := range width * height * len(fan.Probes) {
		x, y, p := i/len(fan.Probes)%width, i/len(fan.Probes)/width, i%len(fan.Probes)
		inside := image.Rect(x, y, x+fan.Width, y+fan.Height).Intersect(plane.Bounds().Inset(margin)).Size()
		own := merit(x, y, p)
		sheltered := own / (0.5 + 0.5*float64(inside.X*inside.Y)/float64(fan.Width*fan.Height))
		promise := sheltered / math.Sqrt(0.1+0.5*sheltered*sheltered)
		seed := promise >= bar && own+backend.AngleSlack >= max(merit(x, y, p-1), merit(x, y, p+1))
		for near := 0; near < 9 && seed; near++ {
			seed = own >= merit(x+near%3-1, y+near/3-1, p)
		}
		if seed {
			seeds = append(seeds, backend.Pose{
				X: 0.25 + 2*float64(x-margin), Y: 2 * float64(y-margin), Angle: float32(p), Scale: 1,
				Sign: float32(math.Copysign(1, score(x, y, p))), Score: float32(own), Promise: float32(promise),
			})
		}
	}
	return seeds
}

func TestSweepFindsEverySeed(t *testing.T) {
	eachBackEnd(t, func(t *testing.T, d backend.Device) {
		random := rand.New(rand.NewPCG(2, 0))
		for i, c := range []struct {
			size         image.Point
			rank, probes int
		}{{image.Pt(141, 150), 1, 1}, {image.Pt(2100, 14), 4, 3}, {image.Pt(35, 60), 8, 9}, {image.Pt(90, 40), 12, 64}} {
			const margin, bar = 2, 0.7
			fan, polarity := anyFan(random, c.rank, c.probes), backend.Polarity(i%3)
			levels, planes := copies(t, d, randomImage(random, c.size, pixel.Gray16, false), 1)
			l, err := d.NewLocator(&backend.Shape{Polarity: polarity, Sweeps: [][]backend.Fan{{fan}}})
			check(t, err)
			width, height, format := backend.SeedsSize(10_000)
			seeds := backend.Seeds{Surface: allocate(t, d, image.Pt(width, height), format)}
			check(t, backend.Do(d, &backend.Sweep{With: l, Canvas: levels[1], Margin: margin, Bar: bar, Seeds: seeds}))

			var got []backend.Pose
			want := seedsOf(fan, polarity, planes[1], margin, bar)
			for batch := (backend.Descend{With: l, Seeds: seeds, Last: backend.Classes - 1, Most: 9}); batch.First < backend.Classes; batch.Most *= 2 {
				check(t, backend.Do(d, &batch))
				got = append(got, batch.Poses...)
				if len(batch.Poses) > batch.Most || int(batch.Progress.Seeds) != len(want) || int(batch.Progress.Left) != len(want)-len(got) {
					t.Fatalf("a batch of %d has %d, and came to %+v of %d", batch.Most, len(batch.Poses), batch.Progress, len(want))
				}
				batch.First = int(batch.Progress.Next)
			}
			check(t, l.Close())
			slices.SortFunc(got, func(a, b backend.Pose) int {
				return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X), cmp.Compare(a.Angle, b.Angle))
			})
			if len(want) < 20 || !slices.EqualFunc(got, want, func(a, b backend.Pose) bool {
				near := math.Abs(float64(a.Score-b.Score))+math.Abs(float64(a.Promise-b.Promise)) < 2e-5
				a.Score, a.Promise = b.Score, b.Promise
				return near && a == b
			}) {
				t.Errorf("%+v gave %d seeds that differ from the %d wanted", c, len(got), len(want))
			}
		}
	})
}
