package match

import (
	"math"
	"sync"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

// A plan is a pattern made ready for one size of tile.
type plan struct {
	fftplan.Tile
	pattern *backend.Pattern
	kernels kernel.Strips
	// lowered is what the transforms see of the pattern: its samples less patternLevels.
	lowered       *backend.Pattern
	patternLevels levels

	colors int
	// The units of the limbs, lowest first.
	squareUnits, crossUnits []float64
	// spectra holds the pattern's, by limb and colour.
	spectra [][]spectrum
	// The sums under the mask come from its outline if there is one, or else from its spectrum. With neither they are
	// sliding sums: every pixel counts, and the sums are exact.
	outline *outline
	mask    spectrum
	spans   []span

	mu   sync.Mutex
	idle []*pair
}

// newPlan uses the outline if there is one, and the pattern needs no more than one limb.
func newPlan(pattern *backend.Pattern, t fftplan.Tile, o *outline, kernels kernel.Strips, c *crew.Crew) *plan {
	p := &plan{Tile: t, pattern: pattern, kernels: kernels, colors: len(pattern.Planes), spans: spansOf(pattern)}
	var limbs fftplan.Limbs
	var scratch plane
	c.Aside(func() {
		p.lowered, p.patternLevels = lower(pattern)
		limbs, scratch = fftplan.Split(p.lowered, t), p.newPlanes(1)[0]
	})
	for i, planes := range limbs.Pattern {
		unit := math.Ldexp(1, i*limbs.PatternBits)
		spectra := make([]spectrum, p.colors)
		for color, samples := range planes {
			spectra[color] = transform(p, c, scratch, samples, unit)
		}
		p.crossUnits, p.spectra = append(p.crossUnits, unit), append(p.spectra, spectra)
	}
	if o != nil && len(limbs.Pattern) == 1 {
		p.outline = o
		return p
	}
	for i := range limbs.Squares {
		p.squareUnits = append(p.squareUnits, math.Ldexp(1, i*limbs.SquareBits))
	}
	if p.floats() || pattern.Count < int64(len(pattern.Mask)) {
		p.mask = transform(p, c, scratch, pattern.Mask, 1)
	}
	return p
}

// transform returns the spectrum of unit × samples, scaled so that the inverse transform needs no scaling.
func transform[T uint8 | float64](p *plan, c *crew.Crew, scratch plane, samples []T, unit float64) spectrum {
	scale, width := unit/float64(p.Width*p.Height), p.pattern.Width
	c.Run(p.Width/lanes, func(_, i int) {
		strip := scratch.strip(i)
		clear(strip)
		if i*lanes >= width {
			return
		}
		for y := range p.pattern.Height {
			for lane, v := range samples[y*width:][i*lanes : min((i+1)*lanes, width)] {
				strip[y][0][lane] = float64(v) * scale
			}
		}
		forward(p.kernels, strip)
	})
	var s spectrum
	c.Aside(func() { s = crew.Aligned[kernel.Cell](p.Height / lanes * p.Width) })
	c.Run(p.Height/lanes, func(_, i int) {
		scratch.readRows(p.kernels, p.rows(s, i), i)
		forward(p.kernels, p.rows(s, i))
	})
	return s
}

// rows returns the strip for the i'th group of rows.
func (p *plan) rows(s spectrum, i int) []kernel.Cell { return s[i*p.Width:][:p.Width] }

func (p *plan) floats() bool { return p.pattern.Frames == pixel.Float32 }

// centered reports whether scores need the sum of each colour.
func (p *plan) centered() bool { return p.pattern.Method == backend.ZNCC }

func (p *plan) planeBytes() int {
	return (p.colors + len(p.squareUnits) + len(p.crossUnits) + 1) * planeCells(p.Tile) * int(unsafe.Sizeof(kernel.Cell{}))
}
