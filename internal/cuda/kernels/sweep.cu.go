// Code generated from sweep.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type ReduceArgs struct {
	_   structs.HostLayout
	Dst Level
	Src Level
}

func _(v ReduceArgs) {
	var _ [112]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Level)(&v.Dst)
	_, _ = [56]byte([unsafe.Offsetof(v.Src)]byte{}), (*Level)(&v.Src)
}

func _(v backend.Spot) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.X)]byte{}), (*uint16)(&v.X)
	_, _ = [2]byte([unsafe.Offsetof(v.Y)]byte{}), (*uint16)(&v.Y)
	_, _ = [4]byte([unsafe.Offsetof(v.Values)]byte{}), (*[3]float32)(&v.Values)
}

type Probe struct {
	_         structs.HostLayout
	Pose      backend.Pose
	Width     int32
	Height    int32
	FirstSpot int32
	Spots     int32
}

func _(v Probe) {
	var _ [48]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Pose)]byte{}), (*backend.Pose)(&v.Pose)
	_, _ = [32]byte([unsafe.Offsetof(v.Width)]byte{}), (*int32)(&v.Width)
	_, _ = [36]byte([unsafe.Offsetof(v.Height)]byte{}), (*int32)(&v.Height)
	_, _ = [40]byte([unsafe.Offsetof(v.FirstSpot)]byte{}), (*int32)(&v.FirstSpot)
	_, _ = [44]byte([unsafe.Offsetof(v.Spots)]byte{}), (*int32)(&v.Spots)
}

type SweepArgs struct {
	_       structs.HostLayout
	Level   Level
	Probes  cudriver.Address
	Spots   cudriver.Address
	Seeds   List
	First   int64
	Columns int32
	Tiles   int32
	Floor   float32
	_       [4]byte
}

func _(v SweepArgs) {
	var _ [120]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Level)]byte{}), (*Level)(&v.Level)
	_, _ = [56]byte([unsafe.Offsetof(v.Probes)]byte{}), (*cudriver.Address)(&v.Probes)
	_, _ = [64]byte([unsafe.Offsetof(v.Spots)]byte{}), (*cudriver.Address)(&v.Spots)
	_, _ = [72]byte([unsafe.Offsetof(v.Seeds)]byte{}), (*List)(&v.Seeds)
	_, _ = [96]byte([unsafe.Offsetof(v.First)]byte{}), (*int64)(&v.First)
	_, _ = [104]byte([unsafe.Offsetof(v.Columns)]byte{}), (*int32)(&v.Columns)
	_, _ = [108]byte([unsafe.Offsetof(v.Tiles)]byte{}), (*int32)(&v.Tiles)
	_, _ = [112]byte([unsafe.Offsetof(v.Floor)]byte{}), (*float32)(&v.Floor)
}

type DeliverArgs struct {
	_      structs.HostLayout
	From   List
	Seeds  cudriver.Address
	To     cudriver.Address
	Counts cudriver.Address
}

func _(v DeliverArgs) {
	var _ [48]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.From)]byte{}), (*List)(&v.From)
	_, _ = [24]byte([unsafe.Offsetof(v.Seeds)]byte{}), (*cudriver.Address)(&v.Seeds)
	_, _ = [32]byte([unsafe.Offsetof(v.To)]byte{}), (*cudriver.Address)(&v.To)
	_, _ = [40]byte([unsafe.Offsetof(v.Counts)]byte{}), (*cudriver.Address)(&v.Counts)
}
