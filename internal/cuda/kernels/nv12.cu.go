// Code generated from nv12.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
)

func _(v backend.NV12) {
	var _ [40]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Y)]byte{}), (*[3]int32)(&v.Y)
	_, _ = [12]byte([unsafe.Offsetof(v.Cb)]byte{}), (*[3]int32)(&v.Cb)
	_, _ = [24]byte([unsafe.Offsetof(v.Cr)]byte{}), (*[3]int32)(&v.Cr)
	_, _ = [36]byte([unsafe.Offsetof(v.Scale)]byte{}), (*float32)(&v.Scale)
}

type NV12Args struct {
	_             structs.HostLayout
	Dst           Surface
	Src           Surface
	CoveredWidth  int32
	CoveredHeight int32
	Conversion    backend.NV12
}

func _(v NV12Args) {
	var _ [96]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.CoveredWidth)]byte{}), (*int32)(&v.CoveredWidth)
	_, _ = [52]byte([unsafe.Offsetof(v.CoveredHeight)]byte{}), (*int32)(&v.CoveredHeight)
	_, _ = [56]byte([unsafe.Offsetof(v.Conversion)]byte{}), (*backend.NV12)(&v.Conversion)
}
