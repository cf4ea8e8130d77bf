// Code generated from surface.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Surface struct {
	_      structs.HostLayout
	Data   cudriver.Address
	Stride int64
	Width  int32
	Height int32
}

func _(v Surface) {
	var _ [24]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Data)]byte{}), (*cudriver.Address)(&v.Data)
	_, _ = [8]byte([unsafe.Offsetof(v.Stride)]byte{}), (*int64)(&v.Stride)
	_, _ = [16]byte([unsafe.Offsetof(v.Width)]byte{}), (*int32)(&v.Width)
	_, _ = [20]byte([unsafe.Offsetof(v.Height)]byte{}), (*int32)(&v.Height)
}
