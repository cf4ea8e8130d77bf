// Code generated from gather.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type GatherArgs struct {
	_        structs.HostLayout
	Scores   Surface
	Planes   cudriver.Address
	Loudness cudriver.Address
	Batch    Batch
	Limbs    Limbs
	Colors   int32
	Scoring  Scoring
	Error    float64
	Margin   float64
}

func _(v GatherArgs) {
	var _ [208]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [24]byte([unsafe.Offsetof(v.Planes)]byte{}), (*cudriver.Address)(&v.Planes)
	_, _ = [32]byte([unsafe.Offsetof(v.Loudness)]byte{}), (*cudriver.Address)(&v.Loudness)
	_, _ = [40]byte([unsafe.Offsetof(v.Batch)]byte{}), (*Batch)(&v.Batch)
	_, _ = [72]byte([unsafe.Offsetof(v.Limbs)]byte{}), (*Limbs)(&v.Limbs)
	_, _ = [92]byte([unsafe.Offsetof(v.Colors)]byte{}), (*int32)(&v.Colors)
	_, _ = [96]byte([unsafe.Offsetof(v.Scoring)]byte{}), (*Scoring)(&v.Scoring)
	_, _ = [192]byte([unsafe.Offsetof(v.Error)]byte{}), (*float64)(&v.Error)
	_, _ = [200]byte([unsafe.Offsetof(v.Margin)]byte{}), (*float64)(&v.Margin)
}
