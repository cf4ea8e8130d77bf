// Code generated from blur.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"
)

type BlurTileArgs struct {
	_       structs.HostLayout
	Dst     Surface
	Src     Surface
	Radius  int32
	Bias    float32
	Weights [8]float32
}

func _(v BlurTileArgs) {
	var _ [88]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.Radius)]byte{}), (*int32)(&v.Radius)
	_, _ = [52]byte([unsafe.Offsetof(v.Bias)]byte{}), (*float32)(&v.Bias)
	_, _ = [56]byte([unsafe.Offsetof(v.Weights)]byte{}), (*[8]float32)(&v.Weights)
}

type BlurPassArgs struct {
	_       structs.HostLayout
	Dst     Surface
	Src     Surface
	Left    int32
	Top     int32
	Samples int32
	Radius  int32
	Bias    float32
	Weights [301]float32
}

func _(v BlurPassArgs) {
	var _ [1272]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.Left)]byte{}), (*int32)(&v.Left)
	_, _ = [52]byte([unsafe.Offsetof(v.Top)]byte{}), (*int32)(&v.Top)
	_, _ = [56]byte([unsafe.Offsetof(v.Samples)]byte{}), (*int32)(&v.Samples)
	_, _ = [60]byte([unsafe.Offsetof(v.Radius)]byte{}), (*int32)(&v.Radius)
	_, _ = [64]byte([unsafe.Offsetof(v.Bias)]byte{}), (*float32)(&v.Bias)
	_, _ = [68]byte([unsafe.Offsetof(v.Weights)]byte{}), (*[301]float32)(&v.Weights)
}
