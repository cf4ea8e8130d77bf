// Code generated from tally.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Tally struct {
	_         structs.HostLayout
	Sum       uint64
	Squares   uint64
	Low       float32
	High      float32
	Saturated uint32
	Count     uint32
}

func _(v Tally) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Sum)]byte{}), (*uint64)(&v.Sum)
	_, _ = [8]byte([unsafe.Offsetof(v.Squares)]byte{}), (*uint64)(&v.Squares)
	_, _ = [16]byte([unsafe.Offsetof(v.Low)]byte{}), (*float32)(&v.Low)
	_, _ = [20]byte([unsafe.Offsetof(v.High)]byte{}), (*float32)(&v.High)
	_, _ = [24]byte([unsafe.Offsetof(v.Saturated)]byte{}), (*uint32)(&v.Saturated)
	_, _ = [28]byte([unsafe.Offsetof(v.Count)]byte{}), (*uint32)(&v.Count)
}

type TallyArgs struct {
	_        structs.HostLayout
	Src      Surface
	Partial  cudriver.Address
	Total    cudriver.Address
	Arrivals cudriver.Address
	Center   [4]float64
	White    float32
	_        [4]byte
}

func _(v TallyArgs) {
	var _ [88]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [24]byte([unsafe.Offsetof(v.Partial)]byte{}), (*cudriver.Address)(&v.Partial)
	_, _ = [32]byte([unsafe.Offsetof(v.Total)]byte{}), (*cudriver.Address)(&v.Total)
	_, _ = [40]byte([unsafe.Offsetof(v.Arrivals)]byte{}), (*cudriver.Address)(&v.Arrivals)
	_, _ = [48]byte([unsafe.Offsetof(v.Center)]byte{}), (*[4]float64)(&v.Center)
	_, _ = [80]byte([unsafe.Offsetof(v.White)]byte{}), (*float32)(&v.White)
}
