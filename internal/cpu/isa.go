package cpu

import (
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

// isa returns the instruction set for the kernels of package vec. For vec.Portable, their twins in Go are run.
func (d *device) isa() vec.ISA { return vec.Named(d.kernels.Name()) }

// byType returns whichever of its arguments stands for a format's sample type.
func byType[T any](f pixel.Format, forUint8, forUint16, forFloat32 T) T {
	return [...]T{pixel.Uint8: forUint8, pixel.Uint16: forUint16, pixel.Float32: forFloat32}[f.Type()]
}
