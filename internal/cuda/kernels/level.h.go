// Code generated from level.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Level struct {
	_        structs.HostLayout
	Surface  Surface
	First    int64
	Next     int64
	Step     int32
	Colors   int32
	Halvings int32
	_        [4]byte
}

func _(v Level) {
	var _ [56]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Surface)]byte{}), (*Surface)(&v.Surface)
	_, _ = [24]byte([unsafe.Offsetof(v.First)]byte{}), (*int64)(&v.First)
	_, _ = [32]byte([unsafe.Offsetof(v.Next)]byte{}), (*int64)(&v.Next)
	_, _ = [40]byte([unsafe.Offsetof(v.Step)]byte{}), (*int32)(&v.Step)
	_, _ = [44]byte([unsafe.Offsetof(v.Colors)]byte{}), (*int32)(&v.Colors)
	_, _ = [48]byte([unsafe.Offsetof(v.Halvings)]byte{}), (*int32)(&v.Halvings)
}

func _(v backend.Pose) {
	var _ [48]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.X)]byte{}), (*float64)(&v.X)
	_, _ = [8]byte([unsafe.Offsetof(v.Y)]byte{}), (*float64)(&v.Y)
	_, _ = [16]byte([unsafe.Offsetof(v.Angle)]byte{}), (*float32)(&v.Angle)
	_, _ = [20]byte([unsafe.Offsetof(v.Scale)]byte{}), (*float32)(&v.Scale)
	_, _ = [24]byte([unsafe.Offsetof(v.Sign)]byte{}), (*float32)(&v.Sign)
	_, _ = [28]byte([unsafe.Offsetof(v.Score)]byte{}), (*float32)(&v.Score)
	_, _ = [32]byte([unsafe.Offsetof(v.Visible)]byte{}), (*float32)(&v.Visible)
	_, _ = [36]byte([unsafe.Offsetof(v.Contrast)]byte{}), (*float32)(&v.Contrast)
	_, _ = [40]byte([unsafe.Offsetof(v.Promise)]byte{}), (*float32)(&v.Promise)
}

func _(v backend.Outlook) {
	var _ [8]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Seen)]byte{}), (*float32)(&v.Seen)
	_, _ = [4]byte([unsafe.Offsetof(v.Unseen)]byte{}), (*float32)(&v.Unseen)
}

type List struct {
	_     structs.HostLayout
	Poses cudriver.Address
	Count cudriver.Address
	Room  uint32
	_     [4]byte
}

func _(v List) {
	var _ [24]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Poses)]byte{}), (*cudriver.Address)(&v.Poses)
	_, _ = [8]byte([unsafe.Offsetof(v.Count)]byte{}), (*cudriver.Address)(&v.Count)
	_, _ = [16]byte([unsafe.Offsetof(v.Room)]byte{}), (*uint32)(&v.Room)
}
