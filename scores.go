package pixlane

import (
	"context"
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

type matcherKind struct {
	sample pixel.Type
	colors int
}

// A matcher is a pattern as made ready for frames of one kind.
type matcher struct {
	backend.Matcher
	variance float64
}

// Scores fills dst with the score of each position of the pattern's top-left pixel in src.
// For a src of W×H and a pattern of w×h, dst is a gray32f frame of (W−w+1) × (H−h+1).
func (p *Pattern) Scores(dst, src *Frame) error {
	return p.ScoresContext(context.Background(), dst, src)
}

// ScoresContext is [Pattern.Scores] that ends within 0.2 s of ctx, with its cause. dst may then be partly written.
func (p *Pattern) ScoresContext(ctx context.Context, dst, src *Frame) error {
	if dst == nil {
		return invalid("the frame for the scores is nil")
	}
	return p.call(src, func(q *core.Queue, frame backend.Surface) error {
		q.EndWith(ctx)
		m, err := p.scoring(q, dst, src, frame)
		if err != nil {
			return err
		}
		return m.fill()
	})
}

// mapSize returns the size of the score map of src.
func (p *Pattern) mapSize(src *Frame) (image.Point, error) {
	size := src.Bounds().Size().Sub(p.Size()).Add(image.Pt(1, 1))
	switch {
	case p.poses != nil:
		return size, errNoMap
	case size.X < 1 || size.Y < 1:
		return size, p.tooLarge(src)
	}
	return size, nil
}

var errNoMap = invalid("the pyramid search, which angles, scales and edges need, makes no score map")

// scoring makes all ready for the exact search's map of src. Without a dst that goes to scratch memory.
func (p *Pattern) scoring(q *core.Queue, dst, src *Frame, frame backend.Surface) (_ *scoreMap, err error) {
	if frame, err = p.see(q, src, frame); err != nil {
		return nil, err
	}
	size, err := p.mapSize(src)
	if err != nil {
		return nil, err
	}
	kind := matcherKind{frame.Format.Type(), frame.Format.Layout().Colors()}
	if p.template.Width*p.template.Height > backend.SlowPattern {
		// It is kept, and a failure comes again below.
		if err := q.Aside(p.life, func() { _, _ = p.matcher(kind) }); err != nil {
			return nil, err
		}
	}
	matcher, err := p.matcher(kind)
	if err != nil {
		return nil, err
	}
	var scores backend.Surface
	if dst == nil {
		scores, err = q.Scratch(size.X, size.Y, pixel.Gray32F)
	} else if scores, err = dst.use(q, "the pattern"); err == nil {
		err = checkMap(dst, src, size)
	}
	if err != nil {
		return nil, err
	}
	if dst != nil {
		dst.core().SetWhite(0)
	}
	return &scoreMap{q, backend.Score{Scores: scores, Frame: frame, With: matcher.Matcher}, matcher.variance}, nil
}

func (p *Pattern) matcher(kind matcherKind) (matcher, error) {
	return p.matchers.Get(kind, func() (m matcher, err error) {
		prepared, err := p.template.For(kind.sample, kind.colors)
		if err != nil {
			return m, err
		}
		m.variance = prepared.Variance
		err = p.device.WithRoom(func() (err error) {
			m.Matcher, err = p.device.Backend.NewMatcher(prepared)
			return err
		})
		return m, err
	})
}

func checkMap(dst, src *Frame, size image.Point) error {
	switch {
	case dst.Bounds().Size() != size || dst.Format() != pixel.Gray32F:
		return mismatch("the score map is %dx%d gray32f, but the frame for it is %v", size.X, size.Y, dst)
	case dst.core().Shares(src.core()):
		return invalid("the score map cannot be written over the frame that is searched")
	}
	return nil
}

// A scoreMap is the exact search's map of one frame, on a queue. It is a [match.Device].
type scoreMap struct {
	*core.Queue
	backend.Score
	variance float64 // the pattern's
}

func (m *scoreMap) fill() error { return m.Device.WithRoom(func() error { return m.Run(&m.Score) }) }

func (m *scoreMap) FindPeaks(search *backend.Search) error {
	return m.Now(&backend.FindPeaks{Of: m.Score, Search: search})
}

func (m *scoreMap) Describe(peaks []backend.Rank, details []backend.Detail) error {
	return m.Now(&backend.Describe{Of: m.Score, Peaks: peaks, Details: details})
}
