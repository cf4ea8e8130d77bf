package cpu

import (
	"cmp"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

type corrector struct {
	*device
	correction kernel.Correction
	defects    []backend.Defect
}

func (d *device) NewCorrector(c *backend.Calibration) (backend.Corrector, error) {
	wrap := func(samples []float32) pixel.Image {
		if samples == nil {
			return pixel.Image{}
		}
		return pixel.Wrap(samples, c.Width, c.Height, c.Layout)
	}
	return &corrector{device: d, defects: c.Defects, correction: kernel.Correction{
		Dark: wrap(c.Dark), Gain: wrap(c.Gain), Current: wrap(c.Current), Drift: wrap(c.Drift), Offset: c.Offset, MinusLog: c.MinusLog,
	}}, nil
}

func (c *corrector) Varied(v backend.Variation) backend.Corrector {
	own := *c
	own.correction.Variation = v
	return &own
}

// defectsPerTask is about as much work as a band.
const defectsPerTask = 256

func init() {
	implement(func(_ *device, k *backend.Correct) { k.With.(*corrector).correct(k.Dst, k.Src) })
}

func (c *corrector) correct(dst, src backend.Surface) {
	c.eachBand(src.Image, func(_ int, b band) { c.correctBand(b, dst, src) })
	c.repair(dst, src)
}

func (c *corrector) correctBand(b band, dst, src backend.Surface) {
	b.joined = packed(dst.Image, src.Image)
	c.kernels.Correct(b.of(dst.Image), b.of(src.Image), c.correction.Cut(b.of))
}

func (c *corrector) repair(dst, src backend.Surface) {
	if len(c.defects) == 0 {
		return
	}
	// As a grey image, dst has a pixel for each sample, which is how defects count.
	samples := dst.Image
	samples.Width *= dst.Format.Layout().Samples()
	samples.Format, samples.White = pixel.Gray.With(dst.Format.Type()), src.WhiteLevel()
	// A neighbour is never a defect, so the order of repairs is free.
	c.crew.Run((len(c.defects)-1)/defectsPerTask+1, func(_, task int) {
		for _, defect := range c.defects[task*defectsPerTask : min((task+1)*defectsPerTask, len(c.defects))] {
			repair(samples, defect)
		}
	})
}

func (*corrector) Close() error { return nil }

func repair(m pixel.Image, defect backend.Defect) {
	x, y := int(defect.X), int(defect.Y)
	near := make([]float64, 0, len(defect.Near))
	for _, d := range defect.Near {
		if d == [2]int8{} {
			break
		}
		if v := m.At(x+int(d[0]), y+int(d[1]), 0); !math.IsNaN(v) {
			near = append(near, v)
		}
	}
	if len(near) == 0 {
		return
	}
	slices.SortFunc(near, func(a, b float64) int {
		return cmp.Or(cmp.Compare(a, b), cmp.Compare(math.Copysign(1, a), math.Copysign(1, b)))
	})
	median := float32(near[len(near)/2])
	if len(near)%2 == 0 {
		median = float32(float32(near[len(near)/2-1])*0.5) + float32(median*0.5)
	}
	if m.Format == pixel.Gray32F {
		pixel.Samples[float32](m.Row(y))[x] = backend.Canonical(median)
	} else {
		m.Set(x, y, 0, float64(backend.Narrow(median, float32(m.White))))
	}
}
