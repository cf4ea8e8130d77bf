// Code generated from repack.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"
)

type RepackArgs struct {
	_        structs.HostLayout
	Dst      Surface
	Src      Surface
	Reversed int32
	_        [4]byte
}

func _(v RepackArgs) {
	var _ [56]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.Reversed)]byte{}), (*int32)(&v.Reversed)
}
