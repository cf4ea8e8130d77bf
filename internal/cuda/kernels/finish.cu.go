// Code generated from finish.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"
)

type FinishArgs struct {
	_      structs.HostLayout
	Outlet Outlet
	Masked Sums
}

func _(v FinishArgs) {
	var _ [160]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Outlet)]byte{}), (*Outlet)(&v.Outlet)
	_, _ = [144]byte([unsafe.Offsetof(v.Masked)]byte{}), (*Sums)(&v.Masked)
}
