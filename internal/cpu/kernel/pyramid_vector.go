package kernel

import (
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func (v *vector) Blend(dst []float32, rows [4][]byte, t pixel.Type) {
	if len(dst) < v.lanes {
		v.portable.Blend(dst, rows, t)
		return
	}
	a := vec.BlendArgs{Dst: &dst[0], Rows: [4]*byte{&rows[0][0], &rows[1][0], &rows[2][0], &rows[3][0]}, Count: len(dst)}
	byType(pixel.Image{Format: pixel.Gray.With(t)}, vec.BlendU8, vec.BlendU16, vec.BlendF32).Run(v.isa, &a)
}
