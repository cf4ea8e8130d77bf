package match

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// direct scores one window, whose counted samples are finite, in two passes over its pixels.
func direct(p *backend.Pattern, frame pixel.Image, at image.Point) float32 {
	layout := frame.Format.Layout()
	samples := layout.Samples()
	var cross, squares float64
	for color, plane := range p.Planes {
		rowAt := func(y int) (row []float32, mask []uint8) {
			return pixel.Samples[float32](frame.Row(at.Y + y))[at.X*samples+layout.Index(color):], p.Mask[y*p.Width:][:p.Width]
		}
		var mean float64
		if p.Method == backend.ZNCC {
			for y := range p.Height {
				row, mask := rowAt(y)
				for x, counts := range mask {
					if counts != 0 {
						mean += float64(row[x*samples])
					}
				}
			}
			mean /= float64(p.Count)
		}
		for y := range p.Height {
			row, mask := rowAt(y)
			for x, want := range plane[y*p.Width:][:len(mask)] {
				if mask[x] == 0 {
					continue
				}
				v := float64(row[x*samples]) - mean
				if p.Method == backend.SqDiff {
					v -= want
				}
				cross += v * want
				squares += v * v
			}
		}
	}
	return p.FloatScore(cross, squares)
}
