package pose

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A pyramid is a frame and its ever smaller copies, by their halvings.
type pyramid []backend.Level

// newPyramid records the making of the copies, which are the queue's scratch memory.
func newPyramid(q *core.Queue, frame backend.Surface, halvings int) (pyramid, error) {
	layout := frame.Format.Layout()
	p := pyramid{{Surface: frame, Colors: layout.Colors()}}
	for c := range layout.Colors() {
		p[0].Offsets[c] = layout.Index(c) * frame.Format.Type().Size()
	}
	for n := 1; n <= halvings; n++ {
		level, err := newLevel(q, (frame.Width-1)>>n+1, (frame.Height-1)>>n+1, layout.Colors(), n)
		if err != nil {
			return nil, err
		}
		if err := q.Run(&backend.Halve{Dst: level, Src: p[n-1]}); err != nil {
			return nil, err
		}
		p = append(p, level)
	}
	return p, nil
}

// canvas records the making of a level's canvas.
func (p pyramid) canvas(q *core.Queue, halvings, margin int, faint float32) (backend.Level, error) {
	src, planes := p[halvings], p[halvings].Colors
	if faint != 0 {
		planes = 2
	}
	canvas, err := newLevel(q, src.Width+2*margin, src.Height+2*margin, planes, halvings)
	if err != nil {
		return canvas, err
	}
	return canvas, q.Run(&backend.Prime{Dst: canvas, Src: src, Faint: faint})
}

func newLevel(q *core.Queue, width, height, colors, halvings int) (backend.Level, error) {
	planes, err := q.Scratch(width, height*colors, pixel.Gray32F)
	planes.Height = height
	size := height * planes.Stride
	return backend.Level{Surface: planes, Colors: colors, Offsets: [3]int{0, size, 2 * size}, Halvings: halvings}, err
}
