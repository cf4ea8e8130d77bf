package match

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/int128"
	"github.com/pixlane/pixlane/pixel"
)

// For makes the pattern ready for frames of one sample type, compared in Colors channels.
func (t *Template) For(frames pixel.Type, colors int) (*backend.Pattern, error) {
	if t.Method == backend.SqDiff && frames != t.sample {
		return nil, fmt.Errorf("%w: sqdiff compares values as they are, but the pattern's samples are %d-bit and the frame's %d-bit; "+
			"cut the pattern from such a frame, or use zncc", fault.ErrMismatch, 8*t.sample.Size(), 8*frames.Size())
	}
	p := &backend.Pattern{Width: t.Width, Height: t.Height, Method: t.Method, Polarity: t.Polarity, Frames: frames, Mask: t.mask, Count: t.count, Planes: t.planes}
	if colors < len(t.planes) {
		p.Planes = t.luma()
		if err := t.checkDenominator(p.Planes, " once turned grey for a grey frame"); err != nil {
			return nil, err
		}
	}
	p.Variance = variance(p)
	switch {
	case frames == pixel.Float32:
		center(p)
		return p, nil
	case slices.ContainsFunc(p.Planes, notSamples):
		center(p)
		quantize(p)
	}
	total(p)
	return p, nil
}

// variance measures from the first sample that counts, so that an even pattern's is exactly 0.
func variance(p *backend.Pattern) (total float64) {
	first, n := bytes.IndexByte(p.Mask, 1), float64(p.Count)
	for _, plane := range p.Planes {
		var sum, squares float64
		for i, counts := range p.Mask {
			if counts != 0 {
				v := plane[i] - plane[first]
				sum, squares = sum+v, squares+float64(v*v)
			}
		}
		total += (squares - sum*sum/n) / n
	}
	return total
}

// notSamples reports whether a plane holds something that no integer frame could.
func notSamples(plane []float64) bool {
	return slices.ContainsFunc(plane, func(v float64) bool { return v != math.Trunc(v) || v < 0 || v > math.MaxUint16 })
}

// center copies the planes, takes off their means under ZNCC, and sets the energy.
func center(p *backend.Pattern) {
	p.Planes = slices.Clone(p.Planes)
	for c, plane := range p.Planes {
		plane = slices.Clone(plane)
		// The second round takes off what the first one's rounding left, which a bright frame would magnify.
		for round := 0; round < 2 && p.Method == backend.ZNCC; round++ {
			var sum float64
			for _, v := range plane {
				sum += v
			}
			for i, counts := range p.Mask {
				if counts != 0 {
					plane[i] -= sum / float64(p.Count)
				}
			}
		}
		for _, v := range plane {
			p.Energy += float64(v * v)
		}
		p.Planes[c] = plane
	}
}

// quantize makes a float pattern whole, so that its sums over an integer frame are exact too.
// With a root mean square of 2^20, rounding moves no normalised score by more than 2^-21.
func quantize(p *backend.Pattern) {
	scale := 0x1p20 / math.Sqrt(p.Energy/float64(p.Count*int64(len(p.Planes))))
	for _, plane := range p.Planes {
		for i, v := range plane {
			plane[i] = math.RoundToEven(v * scale)
		}
	}
}

// total sets the pattern's own sums.
func total(p *backend.Pattern) {
	weight := int64(1)
	if p.Method == backend.ZNCC {
		weight = p.Count
	}
	var spread int128.Int
	for c, plane := range p.Planes {
		for _, sample := range plane {
			v := int64(sample)
			p.Sums[c] += v
			spread = spread.Add(int128.Mul(weight*v, v))
			if p.Method == backend.SqDiff {
				p.Squares += v * v
			}
		}
		if p.Method == backend.ZNCC {
			spread = spread.Sub(int128.Mul(p.Sums[c], p.Sums[c]))
		}
	}
	p.Spread = backend.Shrink(spread.Float64())
}
