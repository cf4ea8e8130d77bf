// Code generated from sweep.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func _(v backend.Spot) {
	var _ [4]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.X)]byte{}), (*uint16)(&v.X)
	_, _ = [2]byte([unsafe.Offsetof(v.Y)]byte{}), (*uint16)(&v.Y)
}

func _(v backend.Probe) {
	var _ [96]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Pose)]byte{}), (*backend.Pose)(&v.Pose)
	_, _ = [48]byte([unsafe.Offsetof(v.Mixture)]byte{}), (*[12]float32)(&v.Mixture)
}

type Fan struct {
	_          structs.HostLayout
	Outlook    backend.Outlook
	Width      int32
	Height     int32
	Rank       int32
	FirstSpot  int32
	Spots      int32
	FirstProbe int32
	Probes     int32
}

func _(v Fan) {
	var _ [36]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Outlook)]byte{}), (*backend.Outlook)(&v.Outlook)
	_, _ = [8]byte([unsafe.Offsetof(v.Width)]byte{}), (*int32)(&v.Width)
	_, _ = [12]byte([unsafe.Offsetof(v.Height)]byte{}), (*int32)(&v.Height)
	_, _ = [16]byte([unsafe.Offsetof(v.Rank)]byte{}), (*int32)(&v.Rank)
	_, _ = [20]byte([unsafe.Offsetof(v.FirstSpot)]byte{}), (*int32)(&v.FirstSpot)
	_, _ = [24]byte([unsafe.Offsetof(v.Spots)]byte{}), (*int32)(&v.Spots)
	_, _ = [28]byte([unsafe.Offsetof(v.FirstProbe)]byte{}), (*int32)(&v.FirstProbe)
	_, _ = [32]byte([unsafe.Offsetof(v.Probes)]byte{}), (*int32)(&v.Probes)
}

func _(v backend.Census) {
	var _ [1024]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Count)]byte{}), (*uint32)(&v.Count)
	_, _ = [4]byte([unsafe.Offsetof(v.Classes)]byte{}), (*[255]uint32)(&v.Classes)
}

type SweepArgs struct {
	_        structs.HostLayout
	Canvas   Level
	Fans     cudriver.Address
	Spots    cudriver.Address
	Bases    cudriver.Address
	Probes   cudriver.Address
	Census   cudriver.Address
	Seeds    List
	First    int64
	Columns  int32
	Tiles    int32
	Margin   int32
	Bar      float32
	Same     float32
	Reversed float32
}

func _(v SweepArgs) {
	var _ [152]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Canvas)]byte{}), (*Level)(&v.Canvas)
	_, _ = [56]byte([unsafe.Offsetof(v.Fans)]byte{}), (*cudriver.Address)(&v.Fans)
	_, _ = [64]byte([unsafe.Offsetof(v.Spots)]byte{}), (*cudriver.Address)(&v.Spots)
	_, _ = [72]byte([unsafe.Offsetof(v.Bases)]byte{}), (*cudriver.Address)(&v.Bases)
	_, _ = [80]byte([unsafe.Offsetof(v.Probes)]byte{}), (*cudriver.Address)(&v.Probes)
	_, _ = [88]byte([unsafe.Offsetof(v.Census)]byte{}), (*cudriver.Address)(&v.Census)
	_, _ = [96]byte([unsafe.Offsetof(v.Seeds)]byte{}), (*List)(&v.Seeds)
	_, _ = [120]byte([unsafe.Offsetof(v.First)]byte{}), (*int64)(&v.First)
	_, _ = [128]byte([unsafe.Offsetof(v.Columns)]byte{}), (*int32)(&v.Columns)
	_, _ = [132]byte([unsafe.Offsetof(v.Tiles)]byte{}), (*int32)(&v.Tiles)
	_, _ = [136]byte([unsafe.Offsetof(v.Margin)]byte{}), (*int32)(&v.Margin)
	_, _ = [140]byte([unsafe.Offsetof(v.Bar)]byte{}), (*float32)(&v.Bar)
	_, _ = [144]byte([unsafe.Offsetof(v.Same)]byte{}), (*float32)(&v.Same)
	_, _ = [148]byte([unsafe.Offsetof(v.Reversed)]byte{}), (*float32)(&v.Reversed)
}

func _(v backend.Progress) {
	var _ [12]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Seeds)]byte{}), (*uint32)(&v.Seeds)
	_, _ = [4]byte([unsafe.Offsetof(v.Next)]byte{}), (*uint32)(&v.Next)
	_, _ = [8]byte([unsafe.Offsetof(v.Left)]byte{}), (*uint32)(&v.Left)
}

type PickArgs struct {
	_        structs.HostLayout
	Census   cudriver.Address
	Seeds    List
	Batch    List
	Progress cudriver.Address
	First    int32
	Last     int32
}

func _(v PickArgs) {
	var _ [72]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Census)]byte{}), (*cudriver.Address)(&v.Census)
	_, _ = [8]byte([unsafe.Offsetof(v.Seeds)]byte{}), (*List)(&v.Seeds)
	_, _ = [32]byte([unsafe.Offsetof(v.Batch)]byte{}), (*List)(&v.Batch)
	_, _ = [56]byte([unsafe.Offsetof(v.Progress)]byte{}), (*cudriver.Address)(&v.Progress)
	_, _ = [64]byte([unsafe.Offsetof(v.First)]byte{}), (*int32)(&v.First)
	_, _ = [68]byte([unsafe.Offsetof(v.Last)]byte{}), (*int32)(&v.Last)
}

type DeliverArgs struct {
	_     structs.HostLayout
	From  List
	To    cudriver.Address
	Count cudriver.Address
}

func _(v DeliverArgs) {
	var _ [40]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.From)]byte{}), (*List)(&v.From)
	_, _ = [24]byte([unsafe.Offsetof(v.To)]byte{}), (*cudriver.Address)(&v.To)
	_, _ = [32]byte([unsafe.Offsetof(v.Count)]byte{}), (*cudriver.Address)(&v.Count)
}
