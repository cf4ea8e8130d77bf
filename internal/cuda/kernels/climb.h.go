// Code generated from climb.h by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func _(v backend.Cluster) {
	var _ [1024]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.X)]byte{}), (*[32]float32)(&v.X)
	_, _ = [128]byte([unsafe.Offsetof(v.Y)]byte{}), (*[32]float32)(&v.Y)
	_, _ = [256]byte([unsafe.Offsetof(v.Weights)]byte{}), (*[32]float32)(&v.Weights)
	_, _ = [384]byte([unsafe.Offsetof(v.Values)]byte{}), (*[32]float32)(&v.Values)
	_, _ = [512]byte([unsafe.Offsetof(v.Terms)]byte{}), (*[4][32]float32)(&v.Terms)
}

func _(v backend.Build) {
	var _ [84]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Radius)]byte{}), (*float32)(&v.Radius)
	_, _ = [4]byte([unsafe.Offsetof(v.Stride)]byte{}), (*float32)(&v.Stride)
	_, _ = [8]byte([unsafe.Offsetof(v.Tolerance)]byte{}), (*float32)(&v.Tolerance)
	_, _ = [12]byte([unsafe.Offsetof(v.Contrast)]byte{}), (*float32)(&v.Contrast)
	_, _ = [16]byte([unsafe.Offsetof(v.Stray)]byte{}), (*float32)(&v.Stray)
	_, _ = [20]byte([unsafe.Offsetof(v.Yield)]byte{}), (*[4][4]float32)(&v.Yield)
}

type Stage struct {
	_        structs.HostLayout
	Clusters cudriver.Address
	PerColor int32
	Count    int32
	Reach    float32
	Build    backend.Build
}

func _(v Stage) {
	var _ [104]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Clusters)]byte{}), (*cudriver.Address)(&v.Clusters)
	_, _ = [8]byte([unsafe.Offsetof(v.PerColor)]byte{}), (*int32)(&v.PerColor)
	_, _ = [12]byte([unsafe.Offsetof(v.Count)]byte{}), (*int32)(&v.Count)
	_, _ = [16]byte([unsafe.Offsetof(v.Reach)]byte{}), (*float32)(&v.Reach)
	_, _ = [20]byte([unsafe.Offsetof(v.Build)]byte{}), (*backend.Build)(&v.Build)
}

func _(v backend.Limits) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.MinAngle)]byte{}), (*float32)(&v.MinAngle)
	_, _ = [4]byte([unsafe.Offsetof(v.MaxAngle)]byte{}), (*float32)(&v.MaxAngle)
	_, _ = [8]byte([unsafe.Offsetof(v.MinScale)]byte{}), (*float32)(&v.MinScale)
	_, _ = [12]byte([unsafe.Offsetof(v.MaxScale)]byte{}), (*float32)(&v.MaxScale)
}

func _(v backend.Rules) {
	var _ [52]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Limits)]byte{}), (*backend.Limits)(&v.Limits)
	_, _ = [16]byte([unsafe.Offsetof(v.Outlook)]byte{}), (*backend.Outlook)(&v.Outlook)
	_, _ = [24]byte([unsafe.Offsetof(v.Bar)]byte{}), (*float32)(&v.Bar)
	_, _ = [28]byte([unsafe.Offsetof(v.MinVisible)]byte{}), (*float32)(&v.MinVisible)
	_, _ = [32]byte([unsafe.Offsetof(v.MinContrast)]byte{}), (*float32)(&v.MinContrast)
	_, _ = [36]byte([unsafe.Offsetof(v.Gain)]byte{}), (*float32)(&v.Gain)
	_, _ = [40]byte([unsafe.Offsetof(v.Hope)]byte{}), (*float32)(&v.Hope)
	_, _ = [44]byte([unsafe.Offsetof(v.Slack)]byte{}), (*float32)(&v.Slack)
	_, _ = [48]byte([unsafe.Offsetof(v.Readings)]byte{}), (*int32)(&v.Readings)
}

type ClimbArgs struct {
	_     structs.HostLayout
	Level Level
	Right int64
	Below int64
	Stage Stage
	Rules backend.Rules
	_     [4]byte
	From  List
	To    List
	First uint32
	Last  uint32
}

func _(v ClimbArgs) {
	var _ [288]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Level)]byte{}), (*Level)(&v.Level)
	_, _ = [56]byte([unsafe.Offsetof(v.Right)]byte{}), (*int64)(&v.Right)
	_, _ = [64]byte([unsafe.Offsetof(v.Below)]byte{}), (*int64)(&v.Below)
	_, _ = [72]byte([unsafe.Offsetof(v.Stage)]byte{}), (*Stage)(&v.Stage)
	_, _ = [176]byte([unsafe.Offsetof(v.Rules)]byte{}), (*backend.Rules)(&v.Rules)
	_, _ = [232]byte([unsafe.Offsetof(v.From)]byte{}), (*List)(&v.From)
	_, _ = [256]byte([unsafe.Offsetof(v.To)]byte{}), (*List)(&v.To)
	_, _ = [280]byte([unsafe.Offsetof(v.First)]byte{}), (*uint32)(&v.First)
	_, _ = [284]byte([unsafe.Offsetof(v.Last)]byte{}), (*uint32)(&v.Last)
}
