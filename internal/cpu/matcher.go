package cpu

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/match"
)

type matcher struct{ scorer *match.Scorer }

func (d *device) NewMatcher(p *backend.Pattern) (backend.Matcher, error) {
	return &matcher{match.NewScorer(p, d.kernels, d.crew)}, nil
}

func init() {
	implement(func(d *device, k *backend.Score) {
		if scorer := k.With.(*matcher).scorer.On(d.crew); k.Floor > 0 {
			scorer.Sift(k.Scores.Image, k.Frame.Image, k.Floor)
		} else {
			scorer.Score(k.Scores.Image, k.Frame.Image)
		}
	})
	implement(func(d *device, k *backend.Luma) {
		d.eachBand(k.Src.Image, func(_ int, b band) {
			b.joined = packed(k.Dst.Image, k.Src.Image)
			d.kernels.Luma(b.of(k.Dst.Image), b.of(k.Src.Image))
		})
	})
}

// Close lets go of the spectra and the scratch memory, even if the matcher itself lives on.
func (m *matcher) Close() error {
	m.scorer.Release()
	return nil
}
