// Code generated from peaks.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type PeakArgs struct {
	_        structs.HostLayout
	Scores   Surface
	First    uint64
	Last     uint64
	Peaks    cudriver.Address
	Counters cudriver.Address
	Room     uint32
	Sign     float32
}

func _(v PeakArgs) {
	var _ [64]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [24]byte([unsafe.Offsetof(v.First)]byte{}), (*uint64)(&v.First)
	_, _ = [32]byte([unsafe.Offsetof(v.Last)]byte{}), (*uint64)(&v.Last)
	_, _ = [40]byte([unsafe.Offsetof(v.Peaks)]byte{}), (*cudriver.Address)(&v.Peaks)
	_, _ = [48]byte([unsafe.Offsetof(v.Counters)]byte{}), (*cudriver.Address)(&v.Counters)
	_, _ = [56]byte([unsafe.Offsetof(v.Room)]byte{}), (*uint32)(&v.Room)
	_, _ = [60]byte([unsafe.Offsetof(v.Sign)]byte{}), (*float32)(&v.Sign)
}

func _(v backend.Detail) {
	var _ [112]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Variance)]byte{}), (*float64)(&v.Variance)
	_, _ = [8]byte([unsafe.Offsetof(v.Near)]byte{}), (*[5][5]float32)(&v.Near)
}

type ReportArgs struct {
	_       structs.HostLayout
	Search  PeakArgs
	Spreads Spreads
	Pieces  uint32
	_       [4]byte
	Found   cudriver.Address
	Details cudriver.Address
}

func _(v ReportArgs) {
	var _ [120]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Search)]byte{}), (*PeakArgs)(&v.Search)
	_, _ = [64]byte([unsafe.Offsetof(v.Spreads)]byte{}), (*Spreads)(&v.Spreads)
	_, _ = [96]byte([unsafe.Offsetof(v.Pieces)]byte{}), (*uint32)(&v.Pieces)
	_, _ = [104]byte([unsafe.Offsetof(v.Found)]byte{}), (*cudriver.Address)(&v.Found)
	_, _ = [112]byte([unsafe.Offsetof(v.Details)]byte{}), (*cudriver.Address)(&v.Details)
}

type DescribeArgs struct {
	_        structs.HostLayout
	Scores   Surface
	Frame    Surface
	Mask     Surface
	Count    int64
	FirstX   int32
	FirstY   int32
	Peaks    cudriver.Address
	Counters cudriver.Address
	Report   cudriver.Address
	Details  cudriver.Address
	Given    uint32
	Room     uint32
	Most     uint32
	_        [4]byte
}

func _(v DescribeArgs) {
	var _ [136]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [24]byte([unsafe.Offsetof(v.Frame)]byte{}), (*Surface)(&v.Frame)
	_, _ = [48]byte([unsafe.Offsetof(v.Mask)]byte{}), (*Surface)(&v.Mask)
	_, _ = [72]byte([unsafe.Offsetof(v.Count)]byte{}), (*int64)(&v.Count)
	_, _ = [80]byte([unsafe.Offsetof(v.FirstX)]byte{}), (*int32)(&v.FirstX)
	_, _ = [84]byte([unsafe.Offsetof(v.FirstY)]byte{}), (*int32)(&v.FirstY)
	_, _ = [88]byte([unsafe.Offsetof(v.Peaks)]byte{}), (*cudriver.Address)(&v.Peaks)
	_, _ = [96]byte([unsafe.Offsetof(v.Counters)]byte{}), (*cudriver.Address)(&v.Counters)
	_, _ = [104]byte([unsafe.Offsetof(v.Report)]byte{}), (*cudriver.Address)(&v.Report)
	_, _ = [112]byte([unsafe.Offsetof(v.Details)]byte{}), (*cudriver.Address)(&v.Details)
	_, _ = [120]byte([unsafe.Offsetof(v.Given)]byte{}), (*uint32)(&v.Given)
	_, _ = [124]byte([unsafe.Offsetof(v.Room)]byte{}), (*uint32)(&v.Room)
	_, _ = [128]byte([unsafe.Offsetof(v.Most)]byte{}), (*uint32)(&v.Most)
}
