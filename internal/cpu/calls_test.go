package cpu

import "github.com/pixlane/pixlane/internal/backend"

// calls runs each kernel as a call of its own.
type calls struct{ *device }

func open(variant string, threads int) calls { return calls{must(Open(variant, threads)).(*device)} }

func (d calls) Sums(src backend.Surface) (backend.Totals, error) {
	k := backend.Sums{Src: src}
	err := backend.Do(d, &k)
	return k.Totals, err
}

func (d calls) Moments(src backend.Surface, center [4]float64) (backend.Totals, error) {
	k := backend.Moments{Src: src, Center: center}
	err := backend.Do(d, &k)
	return k.Totals, err
}

func (d calls) Histogram(counts []uint32, src backend.Surface, bins backend.Bins) error {
	return backend.Do(d, &backend.Histogram{Src: src, Bins: bins, Counts: counts})
}

func (d calls) Unsaturated(src backend.Surface) (backend.Totals, error) {
	return d.unsaturated(src), nil
}

func (d calls) Scale(dst, src backend.Surface, gains [4]float32) error {
	d.scale(dst, src, gains)
	return nil
}

func (d calls) Correct(c backend.Corrector, dst, src backend.Surface) error {
	return backend.Do(d, &backend.Correct{Dst: dst, Src: src, With: c})
}

func (d calls) Luma(dst, src backend.Surface) error {
	return backend.Do(d, &backend.Luma{Dst: dst, Src: src})
}

func (d calls) Score(m backend.Matcher, scores, frame backend.Surface, search *backend.Search) error {
	if err := backend.Do(d, &backend.Score{Scores: scores, Frame: frame, With: m}); err != nil || search == nil {
		return err
	}
	return d.FindPeaks(scores, search)
}

func (d calls) FindPeaks(scores backend.Surface, search *backend.Search) error {
	return backend.Do(d, &backend.FindPeaks{Of: backend.Score{Scores: scores}, Search: search})
}
