package kernel

import "github.com/pixlane/pixlane/pixel"

// Pyramids are the kernels that halve a frame. They work in float32.
type Pyramids interface {
	// Blend stores (1, 3, 3, 1)/8 of four rows of as many samples as dst has.
	Blend(dst []float32, rows [4][]byte, t pixel.Type)
}

func (portable) Blend(dst []float32, rows [4][]byte, t pixel.Type) {
	byType(pixel.Image{Format: pixel.Gray.With(t)}, blend[uint8], blend[uint16], blend[float32])(dst, rows)
}

func blend[T sample](dst []float32, rows [4][]byte) {
	a, b, c, d := pixel.Samples[T](rows[0]), pixel.Samples[T](rows[1]), pixel.Samples[T](rows[2]), pixel.Samples[T](rows[3])
	for x := range dst {
		dst[x] = Blend(float32(a[x]), float32(b[x]), float32(c[x]), float32(d[x]))
	}
}

// Blend returns (1, 3, 3, 1)/8 of four values.
func Blend(a, b, c, d float32) float32 { return float32((a+d)*0.125) + float32((b+c)*0.375) }
