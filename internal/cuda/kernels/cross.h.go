// Code generated from cross.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Pass struct {
	_            structs.HostLayout
	Plane        int32
	Times        int32
	ProductShift int32
	SumShift     int32
	X            int32
	Y            int32
	Columns      int32
	Rows         int32
	Table        int32
}

func _(v Pass) {
	var _ [36]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Plane)]byte{}), (*int32)(&v.Plane)
	_, _ = [4]byte([unsafe.Offsetof(v.Times)]byte{}), (*int32)(&v.Times)
	_, _ = [8]byte([unsafe.Offsetof(v.ProductShift)]byte{}), (*int32)(&v.ProductShift)
	_, _ = [12]byte([unsafe.Offsetof(v.SumShift)]byte{}), (*int32)(&v.SumShift)
	_, _ = [16]byte([unsafe.Offsetof(v.X)]byte{}), (*int32)(&v.X)
	_, _ = [20]byte([unsafe.Offsetof(v.Y)]byte{}), (*int32)(&v.Y)
	_, _ = [24]byte([unsafe.Offsetof(v.Columns)]byte{}), (*int32)(&v.Columns)
	_, _ = [28]byte([unsafe.Offsetof(v.Rows)]byte{}), (*int32)(&v.Rows)
	_, _ = [32]byte([unsafe.Offsetof(v.Table)]byte{}), (*int32)(&v.Table)
}

type CrossArgs struct {
	_      structs.HostLayout
	Frame  Planes
	Sums   Sums
	Passes cudriver.Address
	Table  cudriver.Address
	Starts cudriver.Address
}

func _(v CrossArgs) {
	var _ [64]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Frame)]byte{}), (*Planes)(&v.Frame)
	_, _ = [24]byte([unsafe.Offsetof(v.Sums)]byte{}), (*Sums)(&v.Sums)
	_, _ = [40]byte([unsafe.Offsetof(v.Passes)]byte{}), (*cudriver.Address)(&v.Passes)
	_, _ = [48]byte([unsafe.Offsetof(v.Table)]byte{}), (*cudriver.Address)(&v.Table)
	_, _ = [56]byte([unsafe.Offsetof(v.Starts)]byte{}), (*cudriver.Address)(&v.Starts)
}
