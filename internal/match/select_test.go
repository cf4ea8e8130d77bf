package match

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
)

// A device may return any of the peaks that do not fit, and the selection must not depend on which.
func TestSelectWhicheverPeaksComeBack(t *testing.T) {
	const width, height = 200, 100
	r := rand.New(rand.NewPCG(1, 2))
	var best []backend.Rank
	var want []image.Point
	for level := range 50 {
		for i := level; i < width*height; i += 50 {
			score := 0.9 - float32(level)/100
			best = append(best, backend.Rank(backend.Grade(score, false))<<32|backend.Rank(i))
			want = append(want, image.Pt(i%width, i/width))
		}
	}
	worst, shuffled := slices.Clone(best), slices.Clone(best)
	slices.Reverse(worst)
	r.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for name, peaks := range map[string][]backend.Rank{"best first": best, "worst first": worst, "shuffled": shuffled} {
		search := func(s *backend.Search) error {
			s.Found = 0
			for _, p := range peaks {
				if p < s.First || p > s.Last {
					continue
				}
				if s.Found++; s.Found <= len(s.Peaks) {
					s.Peaks[s.Found-1] = p
				}
			}
			return nil
		}
		for _, most := range []int{1, 100, minRoom, len(want) - 1, len(want), math.MaxInt} {
			s := Selection{Template: &Template{Width: 1, Height: 1}, Map: image.Pt(width, height), MaxMatches: most}
			matches, more, err := selectWith(s, search, search)
			same := slices.EqualFunc(matches, want[:min(most, len(want))], func(m Match, at image.Point) bool { return image.Pt(m.X, m.Y) == at })
			if err != nil || !same || more != (most < len(want)) {
				t.Errorf("%s, at most %d: got %d matches (the right ones: %v), more %v, %v", name, most, len(matches), same, more, err)
			}
		}
		s := Selection{Template: &Template{Width: 1, Height: 1}, Map: image.Pt(width, height), MaxMatches: 100}
		matches, _, err := selectWith(s, search, func(*backend.Search) error { return fault.ErrDeviceLost })
		if !errors.Is(err, fault.ErrDeviceLost) || matches != nil {
			t.Errorf("%s, with a failing second search: got %d matches and %v", name, len(matches), err)
		}
	}
}

func selectWith(s Selection, first, again finder) ([]Match, bool, error) {
	search := s.First()
	if err := first(search); err != nil {
		return nil, false, err
	}
	return s.Select(search, again)
}

// A finder is a device whose peaks have no details to tell.
type finder func(*backend.Search) error

func (f finder) FindPeaks(s *backend.Search) error             { return f(s) }
func (finder) Describe([]backend.Rank, []backend.Detail) error { return nil }
func (finder) Cancelled() error                                { return nil }
