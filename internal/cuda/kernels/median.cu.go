// Code generated from median.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"
)

type MedianArgs struct {
	_   structs.HostLayout
	Dst Surface
	Src Surface
}

func _(v MedianArgs) {
	var _ [48]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
}
