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
	// Pyramid goes from coarse to fine, and can turn and scale the pattern. It scores by ZNCC or Edges, and makes no score map.
	// Devices agree on its matches to within its accuracy.
	Pyramid Search = "pyramid"
)

// A Range is the values from Min to Max, both included.
type Range struct{ Min, Max float64 }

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
		if l.model, err = pose.Learn(prepared, p.template.Part, p.poses.Angles, p.poses.Scales); err != nil {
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
	gain := p.template.Gain(frame.WhiteLevel())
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
	search := pose.Search{
		Model: l.model, Locator: l.Locator, Gain: gain, Threshold: selection.Threshold, MinVisible: selection.MinVisible,
		MinContrast: selection.MinContrast, MaxOverlap: selection.MaxOverlap, MaxMatches: selection.MaxMatches,
	}
	var found []pose.Match
	var more bool
	if err := p.device.WithRoom(func() (err error) {
		found, more, err = search.Run(q, frame)
		return err
	}); err != nil {
		return err
	}
	var matches []Match
	for _, f := range found {
		origin, size := src.Bounds().Min, p.Size().Sub(image.Pt(1, 1))
		m := Match{
			CX: f.X + float64(origin.X), CY: f.Y + float64(origin.Y), Angle: f.Angle, Scale: f.Scale, Score: f.Score, Visible: f.Visible,
			Contrast: f.Contrast, Width: f.Scale * float32(p.template.Width), Height: f.Scale * float32(p.template.Height), AtLimit: f.AtLimit,
		}
		m.X, m.Y = int(math.Round(m.CX-float64(size.X)/2)), int(math.Round(m.CY-float64(size.Y)/2))
		matches = append(matches, m)
	}
	deliver(matches, more)
	return nil
}
