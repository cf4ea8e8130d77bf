// Code generated from pyramid.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"
)

type LevelArgs struct {
	_      structs.HostLayout
	Dst    Level
	Src    Level
	Margin int32
	Faint  float32
}

func _(v LevelArgs) {
	var _ [120]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Level)(&v.Dst)
	_, _ = [56]byte([unsafe.Offsetof(v.Src)]byte{}), (*Level)(&v.Src)
	_, _ = [112]byte([unsafe.Offsetof(v.Margin)]byte{}), (*int32)(&v.Margin)
	_, _ = [116]byte([unsafe.Offsetof(v.Faint)]byte{}), (*float32)(&v.Faint)
}
