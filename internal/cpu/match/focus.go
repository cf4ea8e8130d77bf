package match

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// levels holds a value for each colour, which is subtracted from its samples.
type levels [3]float64

// A focus is the part of a float tile that a round of sweeps sees. The transforms' error follows the size of all that
// they see, so it drowns a faint window unless both its own brightness and any far larger samples are taken away.
type focus struct {
	levels levels
	// A hole is a sample that lies further than ceiling from its level. It is transformed as zero.
	ceiling float64
}

func (f *focus) isHole(v float64) bool { return !(math.Abs(v) <= f.ceiling) }

// example returns one of the refused windows. Each round takes it from another place in their order.
func (w *pair) example() (*pixel.Image, image.Point) {
	skip := int(math.Mod(float64(w.round)*math.Phi, 1) * float64(w.refused.Load()))
	for part := range w.tiles {
		t := &w.tiles[part]
		for y := range t.scores.Height {
			for x, score := range pixel.Samples[float32](t.scores.Row(y)) {
				if !isRefused(score) {
					continue
				}
				if skip--; skip < 0 {
					return &t.frame, image.Pt(x, y)
				}
			}
		}
	}
	panic("match: fewer windows are refused than were counted")
}

// focusOn returns a focus for the window at a position, and for others like it.
// Only ZNCC is free to choose its levels. SqDiff must keep to the pattern's, and NCC has none.
func (p *plan) focusOn(frame *pixel.Image, at image.Point) focus {
	// headroom is small enough that a tile full of samples at the ceiling does not drown the window.
	const headroom = 256
	f := focus{levels: p.patternLevels}
	for color := range p.colors {
		if p.centered() {
			f.levels[color] = frame.At(at.X+p.spans[0].x, at.Y+p.spans[0].y, color)
		}
		for i, counts := range p.pattern.Mask {
			if counts != 0 {
				v := frame.At(at.X+i%p.pattern.Width, at.Y+i/p.pattern.Width, color)
				f.ceiling = max(f.ceiling, headroom*math.Abs(v-f.levels[color]))
			}
		}
	}
	return f
}

// lower takes the means off a float pattern under SqDiff, if it is so bright that they would drown its good matches.
// The scores stay the same when the frame loses as much. Any other pattern is returned as it is.
func lower(p *backend.Pattern) (*backend.Pattern, levels) {
	if p.Frames != pixel.Float32 || p.Method != backend.SqDiff {
		return p, levels{}
	}
	var means levels
	lowered := *p
	lowered.Planes, lowered.Energy = nil, 0
	for color, plane := range p.Planes {
		for _, v := range plane {
			means[color] += v
		}
		means[color] /= float64(p.Count)
		plane = slices.Clone(plane)
		for i, counts := range p.Mask {
			plane[i] -= float64(counts) * means[color]
			lowered.Energy += plane[i] * plane[i]
		}
		lowered.Planes = append(lowered.Planes, plane)
	}
	const bright = 1000 // times as much energy with the means as without
	if p.Energy < bright*lowered.Energy {
		return p, levels{}
	}
	return &lowered, means
}
