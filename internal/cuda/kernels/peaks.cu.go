// Code generated from peaks.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func _(v backend.Peak) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Rank)]byte{}), (*uint64)(&v.Rank)
	_, _ = [8]byte([unsafe.Offsetof(v.Score)]byte{}), (*float32)(&v.Score)
	_, _ = [12]byte([unsafe.Offsetof(v.Left)]byte{}), (*float32)(&v.Left)
	_, _ = [16]byte([unsafe.Offsetof(v.Right)]byte{}), (*float32)(&v.Right)
	_, _ = [20]byte([unsafe.Offsetof(v.Above)]byte{}), (*float32)(&v.Above)
	_, _ = [24]byte([unsafe.Offsetof(v.Below)]byte{}), (*float32)(&v.Below)
}

type PeakArgs struct {
	_        structs.HostLayout
	Scores   Surface
	First    uint64
	Last     uint64
	Peaks    cudriver.Address
	Found    cudriver.Address
	Counters cudriver.Address
	Room     uint32
	Sign     float32
}

func _(v PeakArgs) {
	var _ [72]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [24]byte([unsafe.Offsetof(v.First)]byte{}), (*uint64)(&v.First)
	_, _ = [32]byte([unsafe.Offsetof(v.Last)]byte{}), (*uint64)(&v.Last)
	_, _ = [40]byte([unsafe.Offsetof(v.Peaks)]byte{}), (*cudriver.Address)(&v.Peaks)
	_, _ = [48]byte([unsafe.Offsetof(v.Found)]byte{}), (*cudriver.Address)(&v.Found)
	_, _ = [56]byte([unsafe.Offsetof(v.Counters)]byte{}), (*cudriver.Address)(&v.Counters)
	_, _ = [64]byte([unsafe.Offsetof(v.Room)]byte{}), (*uint32)(&v.Room)
	_, _ = [68]byte([unsafe.Offsetof(v.Sign)]byte{}), (*float32)(&v.Sign)
}
