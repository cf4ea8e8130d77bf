package kernel

import "github.com/pixlane/pixlane/pixel"

// blendLanes is the number of float32 in a vector of this routine, which is AVX2 in every set.
const blendLanes = 8

type blendArgs struct {
	dst   *float32
	rows  [4]*byte
	steps int
}

func (v *vector) Blend(dst []float32, rows [4][]byte, t pixel.Type) {
	done := len(dst) / blendLanes * blendLanes
	if done > 0 {
		a := blendArgs{&dst[0], [4]*byte{&rows[0][0], &rows[1][0], &rows[2][0], &rows[3][0]}, done / blendLanes}
		a.blend(v, int(t-pixel.Uint8))
	}
	for i := range rows {
		rows[i] = rows[i][done*t.Size():]
	}
	v.portable.Blend(dst[done:], rows, t)
}
