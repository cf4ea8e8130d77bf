package scene

import (
	"math"
	"math/rand/v2"

	"github.com/pixlane/pixlane/pixel"
)

// fullScale is what a good pixel in the middle of the picture reads for a white surface.
const fullScale = 48000

// DeadPixels is the number of pixels that do not respond to light. Half are black, and half stuck at white.
const DeadPixels = 160

// A Camera has the faults that a flat and a dark correct, and noise, which they do not.
type Camera struct {
	random     *rand.Rand
	gain, dark []float64
	stuck      map[int]uint16
}

// NewCamera returns a camera whose faults are always the same.
func NewCamera() *Camera {
	c := &Camera{
		random: rand.New(rand.NewPCG(7, 11)), stuck: map[int]uint16{},
		gain: make([]float64, Width*Height), dark: make([]float64, Width*Height),
	}
	columns := make([]float64, Width)
	for x := range columns {
		columns[x] = 1 + 0.018*c.random.NormFloat64()
	}
	for i := range c.gain {
		x, y := float64(i%Width), float64(i/Width)
		c.gain[i] = vignetting(x, y) * dust(x, y) * columns[i%Width] * (1 + 0.01*c.random.NormFloat64())
		amplifierGlow := 15000 * math.Exp(-math.Hypot(x-Width, y)/45)
		c.dark[i] = 1000 + amplifierGlow + 40*c.random.NormFloat64()
	}
	for len(c.stuck) < DeadPixels {
		c.stuck[c.random.IntN(Width*Height)] = uint16(len(c.stuck) % 2 * math.MaxUint16)
	}
	return c
}

func vignetting(x, y float64) float64 {
	r := math.Hypot(x-0.47*Width, y-0.48*Height) / 370
	return 1 / ((1 + r*r) * (1 + r*r))
}

// Dust on the window is out of focus, so each speck casts a disc with a darker rim.
var specks = []struct{ x, y, radius, depth float64 }{
	{300, 190, 27, 0.34}, {340, 266, 14, 0.45}, {458, 196, 22, 0.42}, {150, 238, 19, 0.38}, {478, 318, 30, 0.28},
	{212, 64, 17, 0.4}, {386, 130, 9, 0.55}, {270, 372, 12, 0.45}, {516, 160, 8, 0.5}, {232, 282, 16, 0.4},
}

func dust(x, y float64) float64 {
	passed := 1.0
	for _, s := range specks {
		if math.Abs(x-s.x) < 2*s.radius && math.Abs(y-s.y) < 2*s.radius {
			r := math.Hypot(x-s.x, y-s.y) / s.radius
			passed *= 1 - s.depth*ramp(1-r, 0.3)*(0.55+0.45*ramp(r-0.6, 0.6))
		}
	}
	return passed
}

func (c *Camera) expose(light func(i int) float64) pixel.Image {
	samples := make([]uint16, Width*Height)
	for i := range samples {
		signal := fullScale * light(i) * c.gain[i]
		samples[i] = uint16(min(max(signal+c.dark[i]+math.Sqrt(signal+400)*c.random.NormFloat64(), 0), math.MaxUint16))
	}
	for i, v := range c.stuck {
		samples[i] = v
	}
	return pixel.Wrap(samples, Width, Height, pixel.Gray)
}
