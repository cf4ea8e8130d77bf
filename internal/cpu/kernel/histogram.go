package kernel

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func (portable) Histogram(counts []uint32, src pixel.Image, bins backend.Bins) {
	byType(src, histogram[uint8], histogram[uint16], histogram[float32])(counts, src, bins)
}

func histogram[T sample](counts []uint32, src pixel.Image, bins backend.Bins) {
	samples := src.Format.Layout().Samples()
	for _, run := range runs[T](src) {
		for lane := range samples {
			counts := counts[lane*bins.Count:][:bins.Count]
			for i := lane; i < len(run); i += samples {
				if !isFloat[T]() {
					counts[int(run[i])]++
				} else if bin, ok := bins.Index(float64(run[i])); ok {
					counts[bin]++
				}
			}
		}
	}
}
