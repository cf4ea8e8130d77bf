// Code generated from resize.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func _(v backend.Axis) {
	var _ [24]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Pixel)]byte{}), (*int32)(&v.Pixel)
	_, _ = [4]byte([unsafe.Offsetof(v.Box)]byte{}), (*int32)(&v.Box)
	_, _ = [8]byte([unsafe.Offsetof(v.Start)]byte{}), (*int32)(&v.Start)
	_, _ = [12]byte([unsafe.Offsetof(v.Step)]byte{}), (*int32)(&v.Step)
	_, _ = [16]byte([unsafe.Offsetof(v.From)]byte{}), (*int32)(&v.From)
	_, _ = [20]byte([unsafe.Offsetof(v.Scale)]byte{}), (*float32)(&v.Scale)
}

type Boxes struct {
	_       structs.HostLayout
	Axis    backend.Axis
	Inverse uint64
}

func _(v Boxes) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Axis)]byte{}), (*backend.Axis)(&v.Axis)
	_, _ = [24]byte([unsafe.Offsetof(v.Inverse)]byte{}), (*uint64)(&v.Inverse)
}

type ResizeArgs struct {
	_           structs.HostLayout
	Dst         Surface
	Src         Surface
	Across      Boxes
	Down        Boxes
	Samples     int32
	TileWidth   int32
	TilesAcross int32
	Divisor     float32
}

func _(v ResizeArgs) {
	var _ [128]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.Across)]byte{}), (*Boxes)(&v.Across)
	_, _ = [80]byte([unsafe.Offsetof(v.Down)]byte{}), (*Boxes)(&v.Down)
	_, _ = [112]byte([unsafe.Offsetof(v.Samples)]byte{}), (*int32)(&v.Samples)
	_, _ = [116]byte([unsafe.Offsetof(v.TileWidth)]byte{}), (*int32)(&v.TileWidth)
	_, _ = [120]byte([unsafe.Offsetof(v.TilesAcross)]byte{}), (*int32)(&v.TilesAcross)
	_, _ = [124]byte([unsafe.Offsetof(v.Divisor)]byte{}), (*float32)(&v.Divisor)
}

type SlabArgs struct {
	_        structs.HostLayout
	Dst      Surface
	Src      Surface
	Across   Boxes
	Down     Boxes
	Sums     cudriver.Address
	Area     float64
	Samples  int32
	SlabRows int32
	Slabs    int32
	_        [4]byte
}

func _(v SlabArgs) {
	var _ [144]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.Across)]byte{}), (*Boxes)(&v.Across)
	_, _ = [80]byte([unsafe.Offsetof(v.Down)]byte{}), (*Boxes)(&v.Down)
	_, _ = [112]byte([unsafe.Offsetof(v.Sums)]byte{}), (*cudriver.Address)(&v.Sums)
	_, _ = [120]byte([unsafe.Offsetof(v.Area)]byte{}), (*float64)(&v.Area)
	_, _ = [128]byte([unsafe.Offsetof(v.Samples)]byte{}), (*int32)(&v.Samples)
	_, _ = [132]byte([unsafe.Offsetof(v.SlabRows)]byte{}), (*int32)(&v.SlabRows)
	_, _ = [136]byte([unsafe.Offsetof(v.Slabs)]byte{}), (*int32)(&v.Slabs)
}
