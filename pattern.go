package pixlane

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/pose"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/pixel"
)

// A Method is a way to score a part of a frame against a pattern. The first three give OpenCV's scores, for a binary mask.
type Method string

// The methods. ZNCC and NCC accept frames of any sample type, and score 0 where their denominator is zero.
const (
	// ZNCC is TM_CCOEFF_NORMED, from −1 to 1. It ignores brightness and contrast.
	ZNCC Method = "zncc"
	// NCC is TM_CCORR_NORMED, from −1 to 1. It ignores contrast.
	NCC Method = "ncc"
	// SqDiff is TM_SQDIFF, the sum of squared differences, where lower is better. Frames have the pattern's sample type.
	SqDiff Method = "sqdiff"
	// Edges compares the directions of edges in luma, so shadows, reflections and neighbours matter little. Its score, from
	// 0 to 1, is about the share of the pattern's edges that are seen. It implies the Pyramid search.
	Edges Method = "edges"
)

// A Polarity says whether a part may be light where the pattern is dark. Others than the first need ZNCC or Edges.
type Polarity string

// The polarities. The whole of a part has one or the other.
const (
	SamePolarity     Polarity = "same"
	ReversedPolarity Polarity = "reversed"
	AnyPolarity      Polarity = "any"
)

// PatternOptions say which pixels of a pattern count, and how they are compared.
type PatternOptions struct {
	// Mask has the pattern's size. A pixel counts where the mask is not black and is at least half opaque.
	// Without a mask, it counts where the pattern is at least half opaque.
	Mask pixel.Image
	// Method is ZNCC by default.
	Method Method
	// Gray compares BT.601 luma even if the pattern and the frame are both in colour, which is faster.
	Gray bool

	// Angle is how far a part may be turned, in degrees counter-clockwise as seen on screen: Range{-180, 180} is any way.
	Angle Range
	// Scale is how large a part may be, from 0.1 to 10 times the pattern. The zero Range is the pattern's own size.
	Scale Range
	// Search is Pyramid by default if Angle or Scale is set, and Exact if not.
	Search Search

	// Polarity is SamePolarity by default.
	Polarity Polarity
	// AutoMask makes the mask by separating the part from a plain background. With it, and with Edges, matches overlap
	// as their parts do and not as their boxes.
	AutoMask bool
}

// A Pattern is something to look for in frames, kept on a device.
type Pattern struct {
	device   *core.Device
	life     *core.Life
	template *match.Template
	matchers core.Cache[matcherKind, matcher]
	// poses is nil unless the search is by pyramid, which has locators, by their colours, in place of matchers.
	poses    *stage.Poses
	locators core.Cache[int, locator]
}

// NewPattern copies a pattern of at most 4096 pixels a side. For a Pyramid search it also learns it, which takes longer
// than a search does.
func (d *Device) NewPattern(img pixel.Image, opts PatternOptions) (*Pattern, error) {
	method, known := map[Method]backend.Method{"": backend.ZNCC, ZNCC: backend.ZNCC, NCC: backend.NCC, SqDiff: backend.SqDiff, Edges: backend.Edges}[opts.Method]
	if !known {
		return nil, invalid("unknown method %q: use zncc, ncc, sqdiff or edges", string(opts.Method))
	}
	polarity, err := stage.Polarity(string(opts.Polarity), string(opts.Method))
	if err != nil {
		return nil, err
	}
	template, err := match.NewTemplate(img, match.Options{Mask: opts.Mask, AutoMask: opts.AutoMask, Method: method, Polarity: polarity, Gray: opts.Gray})
	if err != nil {
		return nil, err
	}
	p := &Pattern{device: d.core, template: template}
	if p.poses, err = stage.NewPoses(string(opts.Search), string(opts.Method), pose.Range(opts.Angle), pose.Range(opts.Scale)); err != nil {
		return nil, err
	}
	p.life, err = d.core.Adopt("the pattern", func() (free func() error, err error) {
		if p.poses != nil {
			_, err = p.locator(template.Colors(3))
		}
		return func() error { return errors.Join(p.matchers.Close(), p.locators.Close()) }, err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Size returns the pattern's width and height.
func (p *Pattern) Size() image.Point { return image.Pt(p.template.Width, p.template.Height) }

// Ambiguity says in which way the pattern can be mistaken for itself, as one that repeats, or slides along a track.
// It is empty if there is no such way among the poses that are searched.
func (p *Pattern) Ambiguity() string {
	angles, scales := pose.Range{}, pose.Range{Min: 1, Max: 1}
	if p.poses != nil {
		angles, scales = p.poses.Angles, p.poses.Scales
	}
	prepared, err := p.template.For(pixel.Float32, p.template.Colors(3))
	if err != nil {
		return ""
	}
	return pose.Ambiguity(prepared, angles, scales)
}

// Close frees the pattern.
func (p *Pattern) Close() error { return p.life.Close() }

// call is a plain call that needs the pattern.
func (p *Pattern) call(src *Frame, record func(q *core.Queue, frame backend.Surface) error) error {
	if err := p.life.Enter(); err != nil {
		return err
	}
	defer p.life.Leave()
	return src.inspect(record)
}

func (p *Pattern) tooLarge(src *Frame) error {
	size := fmt.Sprintf("%dx%d", p.template.Width, p.template.Height)
	if p.poses != nil && p.poses.Scales.Min != 1 {
		size += fmt.Sprintf(" times its least scale of %v", p.poses.Scales.Min)
	}
	return mismatch("the pattern, %s, is larger than the frame or the region that is searched, %v", size, src)
}

// see holds the pattern, and returns the colours of src's pixels that are compared.
func (p *Pattern) see(q *core.Queue, src *Frame, frame backend.Surface) (backend.Surface, error) {
	if err := cmp.Or(q.Hold(p.life), src.on(p.device, "the pattern")); err != nil {
		return frame, err
	}
	if colors := frame.Format.Layout().Colors(); p.template.Colors(colors) == colors {
		return frame, nil
	}
	return stage.Gray(q, frame)
}
