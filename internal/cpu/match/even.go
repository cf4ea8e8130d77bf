package match

import (
	"bytes"
	"image"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A span reaches from the first to the last counted pixel of a row of the mask.
type span struct{ x, y, length int }

func spansOf(p *backend.Pattern) (spans []span) {
	for y := range p.Height {
		row := p.Mask[y*p.Width:][:p.Width]
		if first := bytes.IndexByte(row, 1); first >= 0 {
			spans = append(spans, span{first, y, bytes.LastIndexByte(row, 1) + 1 - first})
		}
	}
	return spans
}

// A shade holds the colour samples of a float pixel, in memory order.
type shade [3]float32

func shadeIn(row []float32, samples, x int) shade {
	if samples == 1 {
		return shade{row[x]}
	}
	return shade(row[x*samples:])
}

// shade returns the colour that a span starts with, in the window at a position.
func (s span) shade(frame *pixel.Image, at image.Point) shade {
	return shadeIn(pixel.Samples[float32](frame.Row(at.Y+s.y)), frame.Format.Layout().Samples(), at.X+s.x)
}

// An evenness finds the windows of a float tile that are all of one colour. Noise drowns their estimates, and there
// may be millions of them.
type evenness struct {
	// measured guards the rest, which only tiles with a refused window need.
	measured sync.Once
	extents  []extent // for each pixel
}

// An extent says how far a pixel's colour goes on: to the right, and down in rows at least as wide as the pattern.
type extent struct{ right, down uint16 }

func (e *evenness) measure(frame pixel.Image, patternWidth int) {
	width, samples := frame.Width, frame.Format.Layout().Samples()
	e.extents = slices.Grow(e.extents[:0], width*frame.Height)[:width*frame.Height]
	var below []float32
	for y := frame.Height - 1; y >= 0; y-- {
		row := pixel.Samples[float32](frame.Row(y))
		var right uint16
		var last shade
		for x := width - 1; x >= 0; x-- {
			here := shadeIn(row, samples, x)
			if here != last {
				right = 0
			}
			right, last = right+1, here
			var down uint16
			if int(right) >= patternWidth {
				down = 1
				if below != nil && here == shadeIn(below, samples, x) {
					down += e.extents[(y+1)*width+x].down
				}
			}
			e.extents[y*width+x] = extent{right, down}
		}
		below = row
	}
}

// isEven reports whether all the spans of the window at a position have the same colour.
func (e *evenness) isEven(p *plan, frame *pixel.Image, at image.Point) bool {
	e.measured.Do(func() { e.measure(*frame, p.pattern.Width) })
	extents := e.extents[at.Y*frame.Width+at.X:]
	if int(extents[0].down) >= p.pattern.Height {
		return true
	}
	c := p.spans[0].shade(frame, at)
	return !slices.ContainsFunc(p.spans, func(s span) bool {
		return int(extents[s.y*frame.Width+s.x].right) < s.length || s.shade(frame, at) != c
	})
}

// A memo is the score of the last even window. Other windows of that colour and layout score the same.
type memo struct {
	shade  shade
	format pixel.Format
	score  float32
}

func (m *memo) scoreOf(p *plan, frame *pixel.Image, at image.Point) float32 {
	if p.centered() {
		return 0
	}
	if c := p.spans[0].shade(frame, at); m.shade != c || m.format != frame.Format {
		*m = memo{c, frame.Format, direct(p.pattern, *frame, at)}
	}
	return m.score
}
