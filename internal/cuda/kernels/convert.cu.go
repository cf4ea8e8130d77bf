// Code generated from convert.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
)

func _(v backend.Tone) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Low)]byte{}), (*float32)(&v.Low)
	_, _ = [4]byte([unsafe.Offsetof(v.Scale)]byte{}), (*float32)(&v.Scale)
	_, _ = [8]byte([unsafe.Offsetof(v.Gamma)]byte{}), (*float32)(&v.Gamma)
	_, _ = [12]byte([unsafe.Offsetof(v.White)]byte{}), (*float32)(&v.White)
}

type Form struct {
	_          structs.HostLayout
	SampleSize int32
	Samples    int32
	Reversed   int32
}

func _(v Form) {
	var _ [12]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.SampleSize)]byte{}), (*int32)(&v.SampleSize)
	_, _ = [4]byte([unsafe.Offsetof(v.Samples)]byte{}), (*int32)(&v.Samples)
	_, _ = [8]byte([unsafe.Offsetof(v.Reversed)]byte{}), (*int32)(&v.Reversed)
}

type ConvertArgs struct {
	_          structs.HostLayout
	Dst        Surface
	Src        Surface
	To         Form
	From       Form
	Tone       backend.Tone
	HasAlpha   int32
	AlphaScale float32
	Opaque     float32
	_          [4]byte
}

func _(v ConvertArgs) {
	var _ [104]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Dst)]byte{}), (*Surface)(&v.Dst)
	_, _ = [24]byte([unsafe.Offsetof(v.Src)]byte{}), (*Surface)(&v.Src)
	_, _ = [48]byte([unsafe.Offsetof(v.To)]byte{}), (*Form)(&v.To)
	_, _ = [60]byte([unsafe.Offsetof(v.From)]byte{}), (*Form)(&v.From)
	_, _ = [72]byte([unsafe.Offsetof(v.Tone)]byte{}), (*backend.Tone)(&v.Tone)
	_, _ = [88]byte([unsafe.Offsetof(v.HasAlpha)]byte{}), (*int32)(&v.HasAlpha)
	_, _ = [92]byte([unsafe.Offsetof(v.AlphaScale)]byte{}), (*float32)(&v.AlphaScale)
	_, _ = [96]byte([unsafe.Offsetof(v.Opaque)]byte{}), (*float32)(&v.Opaque)
}
