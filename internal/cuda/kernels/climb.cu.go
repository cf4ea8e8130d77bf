// Code generated from climb.cu by build.sh. DO NOT EDIT.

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
	_, _ = [256]byte([unsafe.Offsetof(v.Counts)]byte{}), (*[32]float32)(&v.Counts)
	_, _ = [384]byte([unsafe.Offsetof(v.Values)]byte{}), (*[32]float32)(&v.Values)
	_, _ = [512]byte([unsafe.Offsetof(v.Errors)]byte{}), (*[4][32]float32)(&v.Errors)
}

type Stage struct {
	_         structs.HostLayout
	Clusters  cudriver.Address
	PerColor  int32
	Count     int32
	Radius    float32
	Stride    float32
	Tolerance float32
	_         [4]byte
}

func _(v Stage) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Clusters)]byte{}), (*cudriver.Address)(&v.Clusters)
	_, _ = [8]byte([unsafe.Offsetof(v.PerColor)]byte{}), (*int32)(&v.PerColor)
	_, _ = [12]byte([unsafe.Offsetof(v.Count)]byte{}), (*int32)(&v.Count)
	_, _ = [16]byte([unsafe.Offsetof(v.Radius)]byte{}), (*float32)(&v.Radius)
	_, _ = [20]byte([unsafe.Offsetof(v.Stride)]byte{}), (*float32)(&v.Stride)
	_, _ = [24]byte([unsafe.Offsetof(v.Tolerance)]byte{}), (*float32)(&v.Tolerance)
}

func _(v backend.Limits) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.MinAngle)]byte{}), (*float32)(&v.MinAngle)
	_, _ = [4]byte([unsafe.Offsetof(v.MaxAngle)]byte{}), (*float32)(&v.MaxAngle)
	_, _ = [8]byte([unsafe.Offsetof(v.MinScale)]byte{}), (*float32)(&v.MinScale)
	_, _ = [12]byte([unsafe.Offsetof(v.MaxScale)]byte{}), (*float32)(&v.MaxScale)
}

type ClimbArgs struct {
	_        structs.HostLayout
	Level    Level
	Right    int64
	Below    int64
	Stage    Stage
	Limits   backend.Limits
	From     List
	To       List
	First    uint32
	Last     uint32
	Floor    float32
	Hope     float32
	Slack    float32
	Readings int32
}

func _(v ClimbArgs) {
	var _ [192]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Level)]byte{}), (*Level)(&v.Level)
	_, _ = [56]byte([unsafe.Offsetof(v.Right)]byte{}), (*int64)(&v.Right)
	_, _ = [64]byte([unsafe.Offsetof(v.Below)]byte{}), (*int64)(&v.Below)
	_, _ = [72]byte([unsafe.Offsetof(v.Stage)]byte{}), (*Stage)(&v.Stage)
	_, _ = [104]byte([unsafe.Offsetof(v.Limits)]byte{}), (*backend.Limits)(&v.Limits)
	_, _ = [120]byte([unsafe.Offsetof(v.From)]byte{}), (*List)(&v.From)
	_, _ = [144]byte([unsafe.Offsetof(v.To)]byte{}), (*List)(&v.To)
	_, _ = [168]byte([unsafe.Offsetof(v.First)]byte{}), (*uint32)(&v.First)
	_, _ = [172]byte([unsafe.Offsetof(v.Last)]byte{}), (*uint32)(&v.Last)
	_, _ = [176]byte([unsafe.Offsetof(v.Floor)]byte{}), (*float32)(&v.Floor)
	_, _ = [180]byte([unsafe.Offsetof(v.Hope)]byte{}), (*float32)(&v.Hope)
	_, _ = [184]byte([unsafe.Offsetof(v.Slack)]byte{}), (*float32)(&v.Slack)
	_, _ = [188]byte([unsafe.Offsetof(v.Readings)]byte{}), (*int32)(&v.Readings)
}
