package pixlane

import (
	"image"
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/pose"
	"github.com/pixlane/pixlane/pixel"
)

// A Search is a way to look for a pattern.
type Search string

// The searches.
const (
	// Exact scores every position of the pattern as it is. Integer frames give the same bits on every device.
	Exact Search = "exact"
	// Pyramid goes from coarse to fine, and can turn and scale the pattern. It scores by ZNCC and makes no score map.
	// Devices agree on its matches to within its accuracy.
	Pyramid Search = "pyramid"
)

// A Range is the values from Min to Max, both included.
type Range struct{ Min, Max float64 }

// The limits of a pyramid search.
const (
	maxAngle = 360
	maxScale = 10
)

// poses holds the angles and scales of a pyramid search.
type poses struct{ angles, scales pose.Range }

// poses returns nil for an exact search.
func (o PatternOptions) poses() (*poses, error) {
	ranged := o.Angle != Range{} || o.Scale != Range{}
	if o.Scale == (Range{}) {
		o.Scale = Range{1, 1}
	}
	switch {
	case o.Search != "" && o.Search != Exact && o.Search != Pyramid:
		return nil, invalid("unknown search %q: use exact or pyramid", string(o.Search))
	case o.Search == Exact && ranged:
		return nil, invalid("the exact search cannot turn or scale a pattern: use the pyramid search")
	case o.Search != Pyramid && !ranged:
		return nil, nil
	case o.Method != "" && o.Method != ZNCC:
		return nil, invalid("the pyramid search, which angles and scales need, scores by zncc and not by %s", o.Method)
	case !(-maxAngle <= o.Angle.Min && o.Angle.Min <= o.Angle.Max && o.Angle.Max <= min(maxAngle, o.Angle.Min+360)):
		return nil, invalid("the angles are %v to %v; they must rise, by at most a whole turn, and lie between %d and %d degrees",
			o.Angle.Min, o.Angle.Max, -maxAngle, maxAngle)
	case !(1.0/maxScale <= o.Scale.Min && o.Scale.Min <= o.Scale.Max && o.Scale.Max <= maxScale):
		return nil, invalid("the scales are %v to %v; they must rise, and lie between %v and %d, where 1 is the pattern's own size",
			o.Scale.Min, o.Scale.Max, 1.0/maxScale, maxScale)
	}
	return &poses{pose.Range(o.Angle), pose.Range(o.Scale)}, nil
}

// A locator is a pattern as learned for frames of so many colours.
type locator struct {
	backend.Locator
	model *pose.Model
}

func (p *Pattern) locator(colors int) (locator, error) {
	return p.locators.Get(colors, func() (l locator, err error) {
		prepared, err := p.template.For(pixel.Float32, colors)
		if err != nil {
			return l, err
		}
		if l.model, err = pose.Learn(prepared, p.poses.angles, p.poses.scales); err != nil {
			return l, err
		}
		err = p.device.WithRoom(func() (err error) {
			l.Locator, err = p.device.Backend.NewLocator(&l.model.Shape)
			return err
		})
		return l, err
	})
}

// locate is find for the pyramid search. The host steers that from level to level, so it is a barrier.
func (p *Pattern) locate(q *core.Queue, src *Frame, frame backend.Surface, selection match.Selection, deliver func([]Match, bool)) (err error) {
	if frame, err = p.see(q, src, frame); err != nil {
		return err
	}
	l, err := p.locator(frame.Format.Layout().Colors())
	if err != nil {
		return err
	}
	if !l.model.Fits(frame.Bounds().Size()) {
		return p.tooLarge(src)
	}
	if err := q.Wait(); err != nil {
		return err
	}
	search := pose.Search{Model: l.model, Locator: l.Locator, Threshold: selection.Threshold, MaxOverlap: selection.MaxOverlap, MaxMatches: selection.MaxMatches}
	var found []backend.Pose
	var more bool
	if err := p.device.WithRoom(func() (err error) {
		found, more, err = search.Run(p.device, frame)
		return err
	}); err != nil {
		return err
	}
	var matches []Match
	for _, f := range found {
		origin, size := src.Bounds().Min, p.Size().Sub(image.Pt(1, 1))
		m := Match{CX: f.X + float64(origin.X), CY: f.Y + float64(origin.Y), Angle: f.Angle, Scale: f.Scale, Score: f.Score}
		m.X, m.Y = int(math.Round(m.CX-float64(size.X)/2)), int(math.Round(m.CY-float64(size.Y)/2))
		matches = append(matches, m)
	}
	deliver(matches, more)
	return nil
}
