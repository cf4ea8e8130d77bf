// Package clips makes the moving pictures that encoders are tested and measured on.
// They use only integers, and so are the same on every machine.
package clips

import (
	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A Clip returns the red, green and blue of each pixel of frame n. Values outside 0 to 255 are clipped.
type Clip func(n, width, height int) func(x, y int) [3]int

// Frame returns frame n as rgb8.
func (c Clip) Frame(n, width, height int) pixel.Image {
	samples, at := make([]uint8, 0, 3*width*height), c(n, width, height)
	for y := range height {
		for x := range width {
			for _, v := range at(x, y) {
				samples = append(samples, uint8(min(max(v, 0), 255)))
			}
		}
	}
	return pixel.Wrap(samples, width, height, pixel.RGB)
}

// NV12 returns the samples that an encoder is given for a frame of an even size.
func NV12(d *pixlane.Device, rgb *pixlane.Frame) ([]byte, error) {
	width, height := rgb.Bounds().Dx(), rgb.Bounds().Dy()
	nv12, err := d.NewFrame(width, height*3/2, pixel.Gray8)
	if err != nil {
		return nil, err
	}
	defer nv12.Close()
	src, dst := (*core.Frame)(rgb), (*core.Frame)(nv12)
	if err := backend.Do(dst.Device().Backend, &backend.ToNV12{Dst: dst.Surface(), Src: src.Surface()}); err != nil {
		return nil, err
	}
	samples := make([]byte, width*height*3/2)
	return samples, nv12.Download(pixel.Wrap(samples, width, height*3/2, pixel.Gray))
}

// hash returns 24 bits that look random.
func hash(x, y, seed int) int {
	v := uint32(x)*0x9E3779B1 + uint32(y)*0x85EBCA77 + uint32(seed)*0xC2B2AE3D
	v = (v ^ v>>15) * 0x2C1B3C6D
	v = (v ^ v>>13) * 0x297A2D39
	return int(v >> 8)
}

// Noise is as hard to code as anything can be.
func Noise(n, _, _ int) func(x, y int) [3]int {
	return func(x, y int) [3]int {
		v := hash(x, y, n)
		return [3]int{v & 255, v >> 8 & 255, v >> 16}
	}
}
