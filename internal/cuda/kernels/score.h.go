// Code generated from score.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Spreads struct {
	_          structs.HostLayout
	Offset     int64
	Marks      cudriver.Address
	FirstPiece uint64
	Serial     uint32
	Floor      float32
}

func _(v Spreads) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Offset)]byte{}), (*int64)(&v.Offset)
	_, _ = [8]byte([unsafe.Offsetof(v.Marks)]byte{}), (*cudriver.Address)(&v.Marks)
	_, _ = [16]byte([unsafe.Offsetof(v.FirstPiece)]byte{}), (*uint64)(&v.FirstPiece)
	_, _ = [24]byte([unsafe.Offsetof(v.Serial)]byte{}), (*uint32)(&v.Serial)
	_, _ = [28]byte([unsafe.Offsetof(v.Floor)]byte{}), (*float32)(&v.Floor)
}

type Scoring struct {
	_           structs.HostLayout
	Count       int64
	Sums        [3]int64
	Squares     int64
	Energy      float64
	Spread      float32
	Method      int32
	TurnedBelow float32
	_           [4]byte
	Spreads     Spreads
}

func _(v Scoring) {
	var _ [96]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Count)]byte{}), (*int64)(&v.Count)
	_, _ = [8]byte([unsafe.Offsetof(v.Sums)]byte{}), (*[3]int64)(&v.Sums)
	_, _ = [32]byte([unsafe.Offsetof(v.Squares)]byte{}), (*int64)(&v.Squares)
	_, _ = [40]byte([unsafe.Offsetof(v.Energy)]byte{}), (*float64)(&v.Energy)
	_, _ = [48]byte([unsafe.Offsetof(v.Spread)]byte{}), (*float32)(&v.Spread)
	_, _ = [52]byte([unsafe.Offsetof(v.Method)]byte{}), (*int32)(&v.Method)
	_, _ = [56]byte([unsafe.Offsetof(v.TurnedBelow)]byte{}), (*float32)(&v.TurnedBelow)
	_, _ = [64]byte([unsafe.Offsetof(v.Spreads)]byte{}), (*Spreads)(&v.Spreads)
}
