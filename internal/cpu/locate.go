package cpu

import (
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

type locator struct{ shape *backend.Shape }

func (*device) NewLocator(s *backend.Shape) (backend.Locator, error) { return locator{s}, nil }

func (locator) Batch() int { return 1024 }

func (locator) Close() error { return nil }

func init() {
	implement((*device).descend)
	implement((*device).climb)
}

func (d *device) descend(k *backend.Descend) {
	census, seeds := contentOf(k.Seeds)
	k.Progress, k.Poses = census.Batch(k.First, k.Last, k.Most), nil
	if int(census.Count) > len(seeds) {
		return
	}
	for i := range seeds[:census.Count] {
		if class := backend.Class(seeds[i].Promise); class >= k.First && class < int(k.Progress.Next) {
			k.Poses = append(k.Poses, seeds[i])
		}
	}
	d.climb(&backend.Climb{With: k.With, Poses: k.Poses, Legs: k.Legs})
	if len(k.Legs) > 0 {
		k.Poses = slices.DeleteFunc(k.Poses, func(p backend.Pose) bool { return p.Promise < k.Legs[len(k.Legs)-1].Rules.Bar })
	}
}

func (d *device) climb(k *backend.Climb) {
	shape := k.With.(locator).shape
	// A task takes several poses where they are many, so that threads seldom write next to each other.
	each := max(1, min(len(k.Poses)/256, 16))
	d.crew.Run((len(k.Poses)+each-1)/each, func(_, task int) {
		r := reader{crew: d.crew, isa: d.isa(), edges: shape.Method == backend.Edges}
		for i := task * each; i < min((task+1)*each, len(k.Poses)); i++ {
			for j, p := 0, &k.Poses[i]; j < len(k.Legs) && p.Promise >= k.Legs[j].Rules.Bar; j++ {
				r.leg, r.stage = &k.Legs[j], &shape.Stages[k.Legs[j].Stage]
				*p = r.leg.Rules.Climb(*p, &r.stage.Build, r.read)
			}
		}
	})
}
