package cuda

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

// A siftScene is a frame and a pattern that is cut from it, on a device.
type siftScene struct {
	d *device
	backend.Score
	matcher *matcher
}

func newSiftScene(tb testing.TB, d *device, frame, pattern pixel.Image, counts cputest.Mask, polarity backend.Polarity) *siftScene {
	mask := cputest.Fill(cputest.Blank(pattern.Width, pattern.Height, pixel.Gray8), func(x, y int) float64 {
		return map[bool]float64{true: 1}[counts(x, y, pattern.Width, pattern.Height)]
	})
	template, err := match.NewTemplate(pattern, match.Options{Mask: mask, Polarity: polarity})
	if err != nil {
		tb.Skip(err)
	}
	p, err := template.For(frame.Format.Type(), 1)
	check(tb, err)
	s := &siftScene{d: d}
	s.With, err = d.NewMatcher(p)
	check(tb, err)
	s.matcher = s.With.(*matcher)
	s.matcher.sifter, err = newSifter(s.matcher)
	check(tb, err)
	// A region, so that its rows are not aligned.
	wider, err := d.Alloc(frame.Width+1, frame.Height, frame.Format)
	check(tb, err)
	s.Frame = wider.Region(frame.Bounds().Add(image.Pt(frame.Width%2, 0)))
	check(tb, d.Upload(s.Frame, frame))
	s.Scores, err = d.Alloc(frame.Width-p.Width+1, frame.Height-p.Height+1, pixel.Gray32F)
	check(tb, err)
	s.Spreads, err = d.Alloc(s.Scores.Width, backend.SpreadsHeight(s.Scores.Height), pixel.Gray32F)
	check(tb, err)
	return s
}

// wantKeptDetails compares those that come with the peaks with those that a pass over their windows gives.
func (s *siftScene) wantKeptDetails(t *testing.T) {
	search := &backend.Search{Last: backend.Rank(backend.Grade(s.Floor, false))<<32 | math.MaxUint32, Peaks: make([]backend.Rank, mostDetails)}
	check(t, backend.Do(s.d, &backend.FindPeaks{Of: s.Score, Search: search}))
	want := make([]backend.Detail, min(len(search.Details), 20))
	check(t, backend.Do(s.d, &backend.Describe{Of: s.Score, Peaks: search.Peaks[:len(want)], Details: want}))
	if !slices.Equal(search.Details[:len(want)], want) || search.Found <= mostDetails && len(search.Details) != search.Found {
		t.Errorf("%d peaks have the details %v, want %v", search.Found, search.Details[:len(want)], want)
	}
}

func (s *siftScene) download(t *testing.T) pixel.Image {
	scores := cputest.Blank(s.Scores.Width, s.Scores.Height, pixel.Gray32F)
	check(t, s.d.Download(scores, s.Scores))
	return scores
}

func (s *siftScene) sift(index int, floor float32) error {
	s.Floor = floor
	return s.d.compute(func(q *queue) {
		sifting{s.matcher.sifter, index, floor}.queue(q, s.Scores, s.Frame, spreadsOf(&s.Score))
	})
}

func TestEveryWayOfSiftingKeepsThePeaks(t *testing.T) {
	d := openOrSkip(t, "tensor")
	cases, largest, mapSize := 90, 300, 200
	if testing.Short() {
		cases, largest, mapSize = 9, 50, 70
	}
	leftOut := 0
	for i := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(i), 1))
			size, scores := image.Pt(12+r.IntN(largest), 12+r.IntN(largest)), image.Pt(1+r.IntN(mapSize), 1+r.IntN(mapSize))
			if i%9 == 4 {
				scores = image.Pt(stripColumns+40, 3)
			}
			frame := cputest.Landscape(r, size.X+scores.X-1, size.Y+scores.Y-1, []pixel.Format{pixel.Gray8, pixel.Gray16}[i%2], float64(5+r.IntN(size.X/2)))
			pattern := frame.Region(image.Rectangle{Max: size}.Add(image.Pt(r.IntN(scores.X), r.IntN(scores.Y))))
			if i%7 == 3 {
				pattern = cputest.Landscape(r, size.X, size.Y, []pixel.Format{pixel.Gray16, pixel.Gray8}[i%2], 30)
			}
			s := newSiftScene(t, d, frame, pattern, []cputest.Mask{cputest.Whole, cputest.Disc, cputest.Ring}[r.IntN(3)], backend.Polarity(i%3))
			check(t, backend.Do(d, &s.Score))
			whole, sieves := s.download(t), s.matcher.sifter.Sieves
			for _, floor := range cputest.Floors(r, whole) {
				if len(sieves) > 0 {
					check(t, s.sift(r.IntN(len(sieves)), floor))
					leftOut += cputest.WantSifted(t, s.download(t), whole, floor)
					s.wantKeptDetails(t)
				}
			}
		})
	}
	if leftOut == 0 {
		t.Error("no sieve ruled anything out")
	}
}

// BenchmarkSift gives the time of each way beside its estimate, for a frame of which little passes and one of which all does.
func BenchmarkSift(b *testing.B) {
	d := openOrSkip(b, "tensor")
	estimate := func(b *testing.B, cycles float64) { b.ReportMetric(cycles/float64(d.gpu.multiprocessors), "cycles/op") }
	for _, format := range []pixel.Format{pixel.Gray8, pixel.Gray16} {
		frame := cputest.Landscape(rand.New(rand.NewPCG(1, 2)), 1920, 1080, format, 40)
		for _, side := range []int{32, 64, 128, 256} {
			s := newSiftScene(b, d, frame, frame.Region(image.Rect(600, 400, 600+side, 400+side)), cputest.Disc, backend.Same)
			size, name := s.Scores.Bounds().Size(), fmt.Sprint(format, "-", side)
			b.Run(name+"-whole", func(b *testing.B) {
				check(b, backend.Do(d, &s.Score))
				for b.Loop() {
					check(b, backend.Do(d, &s.Score))
				}
				_, cost := s.matcher.fourier.plan(size)
				if s.matcher.direct != nil {
					cost = min(cost, s.matcher.direct.cost(size))
				}
				estimate(b, cost)
			})
			for i, m := range s.matcher.sifter.Sieves {
				floors := []float32{0.999}
				if i == len(s.matcher.sifter.Sieves)-1 {
					floors = append(floors, 0.01)
				}
				for _, floor := range floors {
					b.Run(fmt.Sprint(name, "-cell", m.Cell, "-floor", floor), func(b *testing.B) {
						check(b, s.sift(i, floor))
						for b.Loop() {
							check(b, s.sift(i, floor))
						}
						estimate(b, s.matcher.sifter.cost(m, size, math.Round(1-float64(floor))))
					})
				}
			}
		}
	}
}
