package cpu

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/match"
)

type matcher struct {
	*device
	scorer *match.Scorer
}

func (d *device) NewMatcher(p *backend.Pattern) (backend.Matcher, error) {
	return &matcher{d, match.NewScorer(p, d.kernels, d.crew)}, nil
}

func (m *matcher) Score(scores, frame backend.Surface, search *backend.Search) error {
	m.scorer.Score(scores.Image, frame.Image)
	if search == nil {
		return nil
	}
	return m.FindPeaks(scores, search)
}

// Close lets go of the spectra and the scratch memory, even if the matcher itself lives on.
func (m *matcher) Close() error {
	m.scorer.Release()
	return nil
}
