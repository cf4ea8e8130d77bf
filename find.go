package pixlane

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/pixel"
)

// FindOptions say which positions count as matches.
// The first two are pointers because zero is a useful value for them: write, say, Threshold: new(0.9).
type FindOptions struct {
	// Threshold is the worst score that counts: from −1 to 1, and 0.8 by default.
	// For SqDiff it is 0 or more, and without one only the best position is given.
	Threshold *float64
	// MaxOverlap is how much of a better match's area a match may cover, from 0 to 1. The default is 0.25.
	MaxOverlap *float64
	// MaxMatches is how many are returned at most. The default is 100.
	MaxMatches int
	// MinVisible is how much of the pattern must lie in the frame, from 0.1 to 1, for a Pyramid search. The rest is left
	// out of the score. The default is 0.9. The Exact search needs all of it.
	MinVisible float64
	// MinContrast is the least [Match.Contrast] that counts.
	MinContrast float64
}

// A Match is a place where a pattern was found.
type Match struct {
	// X and Y are the position of the pattern's top-left pixel. After a Pyramid search they are where it would be if the
	// pattern had this centre but was neither turned nor scaled.
	X, Y int `unless:"at_limit"`
	// CX and CY are its centre, X + (width−1)/2 and Y + (height−1)/2, refined to a fraction of a pixel.
	// The Exact search does not refine a match that is perfect or touches the frame's edge.
	CX, CY float64 `unless:"at_limit"`
	Score  float32
	// Angle is in degrees, counter-clockwise as seen on screen. The Exact search gives an Angle of 0 and a Scale of 1.
	Angle, Scale float32 `unless:"at_limit"`
	// Visible is the share of the pattern that lies in the frame.
	Visible float32
	// Contrast is the part's, as a share of the pattern's. Each counts as a share of its white level, if both have one.
	Contrast float32
	// Width and Height are the pattern's, times Scale.
	Width, Height float32 `unless:"at_limit"`
	// AtLimit says that the best fit lies outside the angles, the scales or the positions that were searched.
	// The pose is then only the nearest of those, and no measurement.
	AtLimit bool

	// Part is the index of the match that a step followed to find this one.
	Part int `with:"follow"`
	// These are in millimetres, for a step that comes after the step world.
	XMM      float64 `column:"x_mm" unless:"at_limit" with:"world"`
	YMM      float64 `column:"y_mm" unless:"at_limit" with:"world"`
	CXMM     float64 `column:"cx_mm" unless:"at_limit" with:"world"`
	CYMM     float64 `column:"cy_mm" unless:"at_limit" with:"world"`
	WidthMM  float64 `unless:"at_limit" with:"world"`
	HeightMM float64 `unless:"at_limit" with:"world"`
}

// Find returns the places in src that score no worse than those around them, pass the threshold and do not
// overlap a better one too much. They come best first, with ties by Y and then X. more reports whether MaxMatches cut
// the list. The scores stay on the device.
func (p *Pattern) Find(src *Frame, opts FindOptions) (matches []Match, more bool, err error) {
	return p.FindContext(context.Background(), src, opts)
}

// FindContext is [Pattern.Find] that ends within 0.2 s of ctx, with its cause.
func (p *Pattern) FindContext(ctx context.Context, src *Frame, opts FindOptions) (matches []Match, more bool, err error) {
	selection, err := opts.selection(p.template)
	if err != nil {
		return nil, false, err
	}
	err = p.call(src, func(q *core.Queue, frame backend.Surface) error {
		q.EndWith(ctx)
		return p.find(q, nil, src, frame, selection, func(found []Match, cut bool) { matches, more = found, cut })
	})
	return matches, more, err
}

// Operation returns [Pattern.Find] for a [Step]. Its table is a []Match, and a list that was cut sets [Result.More].
func (p *Pattern) Operation(opts FindOptions) (Operation, error) {
	selection, err := opts.selection(p.template)
	if err != nil {
		return nil, err
	}
	run := func(_ context.Context, w *Work) error {
		t := w.task()
		deliver := func(matches []Match, more bool) {
			place(t, matches)
			w.SetTable(matches)
			w.Result().More = w.Result().More || more
		}
		if t.Following {
			return p.findInParts(t, selection, deliver)
		}
		return p.find(t.Queue, nil, (*Frame)(t.SrcFrame), t.Src, selection, deliver)
	}
	return PlanFunc(func(Picture) (Plan, error) { return Plan{Run: run, Follows: true}, nil }), nil
}

var mapsMade atomic.Uint32

// find leaves the score map in dst, if there is one.
func (p *Pattern) find(q *core.Queue, dst, src *Frame, frame backend.Surface, selection match.Selection, deliver func([]Match, bool)) error {
	if p.poses != nil {
		return p.locate(q, src, frame, selection, deliver)
	}
	m, err := p.scoring(q, dst, src, frame)
	if err != nil {
		return err
	}
	if dst == nil && p.template.Method == backend.ZNCC && selection.Threshold > 0 {
		if m.Floor = selection.Threshold; !p.device.Info.OnHost {
			m.Serial = mapsMade.Add(1)
			if m.Spreads, err = q.Scratch(m.Scores.Width, backend.SpreadsHeight(m.Scores.Height), pixel.Gray32F); err != nil {
				return err
			}
		}
	}
	if err := m.fill(); err != nil {
		return err
	}
	selection.Map, selection.Variance, selection.Gain = m.Scores.Bounds().Size(), m.variance, p.template.Gain(frame.WhiteLevel())
	search := selection.First()
	q.Then(func() error {
		found, more, err := selection.Select(search, m)
		deliver(p.matchesAt(src.Bounds().Min, found), more)
		return err
	})
	return q.Run(&backend.FindPeaks{Of: m.Score, Search: search})
}

func (p *Pattern) matchesAt(origin image.Point, found []match.Match) []Match {
	matches := slices.Grow([]Match(nil), len(found))
	for _, f := range found {
		matches = append(matches, Match{
			X: f.X + origin.X, Y: f.Y + origin.Y, CX: f.CX + float64(origin.X), CY: f.CY + float64(origin.Y), Score: f.Score, Scale: 1,
			Visible: 1, Contrast: f.Contrast, Width: float32(p.template.Width), Height: float32(p.template.Height), AtLimit: f.AtLimit,
		})
	}
	return matches
}

func (o FindOptions) selection(t *match.Template) (match.Selection, error) {
	s := match.Selection{Template: t, Threshold: 0.8, MaxOverlap: 0.25, MaxMatches: cmp.Or(o.MaxMatches, 100)}
	s.MinVisible, s.MinContrast = float32(cmp.Or(o.MinVisible, 0.9)), float32(o.MinContrast)
	switch {
	case o.Threshold != nil:
		// Rounded as the scores are, so that a score printed as 0.7 passes a threshold of 0.7.
		s.Threshold = float32(*o.Threshold)
	case t.Method == backend.SqDiff:
		s.Threshold, s.BestOnly = math.MaxFloat32, true
	}
	if o.MaxOverlap != nil {
		s.MaxOverlap = *o.MaxOverlap
	}
	switch err := stage.CheckThreshold(s.Threshold, t.Method == backend.SqDiff); {
	case err != nil:
		return s, err
	case !(s.MaxOverlap >= 0 && s.MaxOverlap <= 1):
		return s, invalid("the largest overlap is %v; it must be from 0 to 1", s.MaxOverlap)
	case !(s.MinVisible >= 0.1 && s.MinVisible <= 1):
		return s, invalid("the least visible share is %v; it must be from 0.1 to 1", o.MinVisible)
	case !(s.MinContrast >= 0):
		return s, invalid("the least contrast is %v; it must be 0 or more", o.MinContrast)
	case s.MaxMatches < 0:
		return s, invalid("the largest number of matches is %d", s.MaxMatches)
	}
	return s, nil
}
