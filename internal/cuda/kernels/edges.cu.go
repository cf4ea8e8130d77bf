// Code generated from edges.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type EdgePass struct {
	_       structs.HostLayout
	X       int32
	Y       int32
	Vectors int32
	Rows    int32
	Taps    int32
	Groups  int32
	Words   int32
	Rounds  int32
}

func _(v EdgePass) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.X)]byte{}), (*int32)(&v.X)
	_, _ = [4]byte([unsafe.Offsetof(v.Y)]byte{}), (*int32)(&v.Y)
	_, _ = [8]byte([unsafe.Offsetof(v.Vectors)]byte{}), (*int32)(&v.Vectors)
	_, _ = [12]byte([unsafe.Offsetof(v.Rows)]byte{}), (*int32)(&v.Rows)
	_, _ = [16]byte([unsafe.Offsetof(v.Taps)]byte{}), (*int32)(&v.Taps)
	_, _ = [20]byte([unsafe.Offsetof(v.Groups)]byte{}), (*int32)(&v.Groups)
	_, _ = [24]byte([unsafe.Offsetof(v.Words)]byte{}), (*int32)(&v.Words)
	_, _ = [28]byte([unsafe.Offsetof(v.Rounds)]byte{}), (*int32)(&v.Rounds)
}

type EdgeArgs struct {
	_         structs.HostLayout
	Frame     Planes
	Outlet    Outlet
	Passes    cudriver.Address
	Taps      cudriver.Address
	Words     cudriver.Address
	PassCount int32
	_         [4]byte
}

func _(v EdgeArgs) {
	var _ [200]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Frame)]byte{}), (*Planes)(&v.Frame)
	_, _ = [24]byte([unsafe.Offsetof(v.Outlet)]byte{}), (*Outlet)(&v.Outlet)
	_, _ = [168]byte([unsafe.Offsetof(v.Passes)]byte{}), (*cudriver.Address)(&v.Passes)
	_, _ = [176]byte([unsafe.Offsetof(v.Taps)]byte{}), (*cudriver.Address)(&v.Taps)
	_, _ = [184]byte([unsafe.Offsetof(v.Words)]byte{}), (*cudriver.Address)(&v.Words)
	_, _ = [192]byte([unsafe.Offsetof(v.PassCount)]byte{}), (*int32)(&v.PassCount)
}
