// Code generated from direct.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Planes struct {
	_     structs.HostLayout
	First Surface
}

func _(v Planes) {
	var _ [24]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.First)]byte{}), (*Surface)(&v.First)
}

type Sums struct {
	_      structs.HostLayout
	Data   cudriver.Address
	Pitch  int32
	Height int32
}

func _(v Sums) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Data)]byte{}), (*cudriver.Address)(&v.Data)
	_, _ = [8]byte([unsafe.Offsetof(v.Pitch)]byte{}), (*int32)(&v.Pitch)
	_, _ = [12]byte([unsafe.Offsetof(v.Height)]byte{}), (*int32)(&v.Height)
}

type Outlet struct {
	_           structs.HostLayout
	Scores      Surface
	Cross       Sums
	Scoring     Scoring
	CrossPlanes int32
	PlainBelow  float32
}

func _(v Outlet) {
	var _ [144]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [24]byte([unsafe.Offsetof(v.Cross)]byte{}), (*Sums)(&v.Cross)
	_, _ = [40]byte([unsafe.Offsetof(v.Scoring)]byte{}), (*Scoring)(&v.Scoring)
	_, _ = [136]byte([unsafe.Offsetof(v.CrossPlanes)]byte{}), (*int32)(&v.CrossPlanes)
	_, _ = [140]byte([unsafe.Offsetof(v.PlainBelow)]byte{}), (*float32)(&v.PlainBelow)
}
