// Code generated from rescore.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type RescoreArgs struct {
	_       structs.HostLayout
	Scores  Surface
	Frame   Pixels
	Planes  cudriver.Address
	Scoring Scoring
	Width   int32
	Height  int32
	First   int32
	Count   int32
	Share   int32
	_       [4]byte
}

func _(v RescoreArgs) {
	var _ [192]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [24]byte([unsafe.Offsetof(v.Frame)]byte{}), (*Pixels)(&v.Frame)
	_, _ = [64]byte([unsafe.Offsetof(v.Planes)]byte{}), (*cudriver.Address)(&v.Planes)
	_, _ = [72]byte([unsafe.Offsetof(v.Scoring)]byte{}), (*Scoring)(&v.Scoring)
	_, _ = [168]byte([unsafe.Offsetof(v.Width)]byte{}), (*int32)(&v.Width)
	_, _ = [172]byte([unsafe.Offsetof(v.Height)]byte{}), (*int32)(&v.Height)
	_, _ = [176]byte([unsafe.Offsetof(v.First)]byte{}), (*int32)(&v.First)
	_, _ = [180]byte([unsafe.Offsetof(v.Count)]byte{}), (*int32)(&v.Count)
	_, _ = [184]byte([unsafe.Offsetof(v.Share)]byte{}), (*int32)(&v.Share)
}
