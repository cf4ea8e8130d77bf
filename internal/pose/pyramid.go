package pose

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A pyramid is a frame and its copies, which are scratch memory.
type pyramid struct {
	device *core.Device
	frame  backend.Level
	// copies is indexed by halvings. The first is made only if a sweep needs it.
	copies   []backend.Level
	borrowed []backend.Surface
}

// build makes the copies from first to last halvings. Even if it fails, release must follow.
func (p *pyramid) build(frame backend.Surface, first, last int) error {
	layout := frame.Format.Layout()
	p.frame = backend.Level{Surface: frame, Colors: layout.Colors()}
	for c := range p.frame.Colors {
		p.frame.Offsets[c] = layout.Index(c) * frame.Format.Type().Size()
	}
	p.copies = make([]backend.Level, last+1)
	var reductions []backend.Reduction
	for n := min(first, 1); n <= last; n++ {
		width, height := (frame.Width-1)>>n+1, (frame.Height-1)>>n+1
		planes, err := p.device.Scratch(width, height*p.frame.Colors, pixel.Gray32F)
		if err != nil {
			return err
		}
		p.borrowed = append(p.borrowed, planes)
		planes.Height = height
		size := height * planes.Stride
		p.copies[n] = backend.Level{Surface: planes, Colors: p.frame.Colors, Offsets: [3]int{0, size, 2 * size}, Halvings: n}
		reductions = append(reductions, backend.Reduction{Dst: p.copies[n], Src: p.level(max(n-1, 0))})
	}
	return backend.Do(p.device.Backend, &backend.Reduce{Reductions: reductions})
}

func (p *pyramid) level(halvings int) backend.Level {
	if halvings == 0 {
		return p.frame
	}
	return p.copies[halvings]
}

func (p *pyramid) release() {
	for _, s := range p.borrowed {
		p.device.Recycle(s)
	}
}
