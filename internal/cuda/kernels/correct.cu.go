// Code generated from correct.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type CorrectArgs struct {
	_       structs.HostLayout
	Dst     Surface
	Src     Surface
	Dark    cudriver.Address
	Gain    cudriver.Address
	Pitch   int32
	Samples int32
	Offset  float32
	White   float32
}

func _(v CorrectArgs) {
	var _ [80]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.Dark)]byte{}), (*cudriver.Address)(&v.Dark)
	_, _ = [56]byte([unsafe.Offsetof(v.Gain)]byte{}), (*cudriver.Address)(&v.Gain)
	_, _ = [64]byte([unsafe.Offsetof(v.Pitch)]byte{}), (*int32)(&v.Pitch)
	_, _ = [68]byte([unsafe.Offsetof(v.Samples)]byte{}), (*int32)(&v.Samples)
	_, _ = [72]byte([unsafe.Offsetof(v.Offset)]byte{}), (*float32)(&v.Offset)
	_, _ = [76]byte([unsafe.Offsetof(v.White)]byte{}), (*float32)(&v.White)
}

func _(v backend.Defect) {
	var _ [24]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.X)]byte{}), (*int32)(&v.X)
	_, _ = [4]byte([unsafe.Offsetof(v.Y)]byte{}), (*int32)(&v.Y)
	_, _ = [8]byte([unsafe.Offsetof(v.Near)]byte{}), (*[8][2]int8)(&v.Near)
}

type RepairArgs struct {
	_       structs.HostLayout
	Frame   Surface
	Defects cudriver.Address
	Count   int64
	White   float32
	_       [4]byte
}

func _(v RepairArgs) {
	var _ [48]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Frame)]byte{}), (*Surface)(&v.Frame)
	_, _ = [24]byte([unsafe.Offsetof(v.Defects)]byte{}), (*cudriver.Address)(&v.Defects)
	_, _ = [32]byte([unsafe.Offsetof(v.Count)]byte{}), (*int64)(&v.Count)
	_, _ = [40]byte([unsafe.Offsetof(v.White)]byte{}), (*float32)(&v.White)
}
