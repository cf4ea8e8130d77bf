package match

import (
	"bytes"
	"image"
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Variance returns a backend.Detail's, for the window at a position.
func (s *Scorer) Variance(frame pixel.Image, at image.Point) float64 {
	window := frame.Region(image.Rect(0, 0, s.pattern.Width, s.pattern.Height).Add(at))
	switch frame.Format.Type() {
	case pixel.Uint8:
		return integerVariance[uint8](s.pattern, window)
	case pixel.Uint16:
		return integerVariance[uint16](s.pattern, window)
	}
	return floatVariance(s.pattern, window)
}

func integerVariance[T uint8 | uint16](p *backend.Pattern, window pixel.Image) float64 {
	var w backend.Window
	for lane := range p.Planes {
		sum, squares := moments[T, int64](p, window, lane, 0)
		w.Sums[lane], w.Squares = sum, w.Squares+squares
	}
	return w.Variance(p.Count)
}

// floatVariance measures from the first sample that counts, so that a bright window with little contrast loses nothing.
func floatVariance(p *backend.Pattern, window pixel.Image) (variance float64) {
	first, n := bytes.IndexByte(p.Mask, 1), float64(p.Count)
	for lane := range p.Planes {
		origin := pixel.Samples[float32](window.Row(first / p.Width))[first%p.Width*window.Format.Layout().Samples()+lane]
		sum, squares := moments[float32](p, window, lane, float64(origin))
		variance += (squares - sum*sum/n) / n
	}
	if !(variance > 0 && variance < math.Inf(1)) {
		return 0
	}
	return variance
}

// moments adds up how far the counted samples of one lane are from an origin, and the squares of that.
func moments[T uint8 | uint16 | float32, Sum int64 | float64](p *backend.Pattern, window pixel.Image, lane int, origin Sum) (sum, squares Sum) {
	samples := window.Format.Layout().Samples()
	for y := range p.Height {
		row := pixel.Samples[T](window.Row(y))[lane:]
		for x, counts := range p.Mask[y*p.Width:][:p.Width] {
			if counts != 0 {
				v := Sum(row[x*samples]) - origin
				sum, squares = sum+v, squares+v*v
			}
		}
	}
	return sum, squares
}
