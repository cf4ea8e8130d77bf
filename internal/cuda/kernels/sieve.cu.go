// Code generated from sieve.cu by build.sh. DO NOT EDIT.

package kernels

import (
	"structs"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

type Strips struct {
	_          structs.HostLayout
	Data       cudriver.Address
	StripBytes int64
	PlaneBytes int64
	Pitch      int32
	Count      int32
}

func _(v Strips) {
	var _ [32]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Data)]byte{}), (*cudriver.Address)(&v.Data)
	_, _ = [8]byte([unsafe.Offsetof(v.StripBytes)]byte{}), (*int64)(&v.StripBytes)
	_, _ = [16]byte([unsafe.Offsetof(v.PlaneBytes)]byte{}), (*int64)(&v.PlaneBytes)
	_, _ = [24]byte([unsafe.Offsetof(v.Pitch)]byte{}), (*int32)(&v.Pitch)
	_, _ = [28]byte([unsafe.Offsetof(v.Count)]byte{}), (*int32)(&v.Count)
}

type Tiles struct {
	_       structs.HostLayout
	Marks   cudriver.Address
	List    cudriver.Address
	Columns int32
	Count   int32
}

func _(v Tiles) {
	var _ [24]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Marks)]byte{}), (*cudriver.Address)(&v.Marks)
	_, _ = [8]byte([unsafe.Offsetof(v.List)]byte{}), (*cudriver.Address)(&v.List)
	_, _ = [16]byte([unsafe.Offsetof(v.Columns)]byte{}), (*int32)(&v.Columns)
	_, _ = [20]byte([unsafe.Offsetof(v.Count)]byte{}), (*int32)(&v.Count)
}

type CoarsenArgs struct {
	_      structs.HostLayout
	Frame  Surface
	Cells  Surface
	Strips Strips
	Tiles  Tiles
	Cell   int32
	_      [4]byte
}

func _(v CoarsenArgs) {
	var _ [112]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Frame)]byte{}), (*Surface)(&v.Frame)
	_, _ = [24]byte([unsafe.Offsetof(v.Cells)]byte{}), (*Surface)(&v.Cells)
	_, _ = [48]byte([unsafe.Offsetof(v.Strips)]byte{}), (*Strips)(&v.Strips)
	_, _ = [80]byte([unsafe.Offsetof(v.Tiles)]byte{}), (*Tiles)(&v.Tiles)
	_, _ = [104]byte([unsafe.Offsetof(v.Cell)]byte{}), (*int32)(&v.Cell)
}

type SieveBound struct {
	_      structs.HostLayout
	Blocks float32
	Miss   float32
	Doubt  float32
	Mirror float32
}

func _(v SieveBound) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Blocks)]byte{}), (*float32)(&v.Blocks)
	_, _ = [4]byte([unsafe.Offsetof(v.Miss)]byte{}), (*float32)(&v.Miss)
	_, _ = [8]byte([unsafe.Offsetof(v.Doubt)]byte{}), (*float32)(&v.Doubt)
	_, _ = [12]byte([unsafe.Offsetof(v.Mirror)]byte{}), (*float32)(&v.Mirror)
}

type SiftArgs struct {
	_       structs.HostLayout
	Cells   Surface
	Scores  Surface
	Tiles   Tiles
	Places  cudriver.Address
	Weights cudriver.Address
	Phases  cudriver.Address
	Bound   SieveBound
	Cell    int32
	Rounds  int32
	Columns int32
	Rows    int32
}

func _(v SiftArgs) {
	var _ [128]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Cells)]byte{}), (*Surface)(&v.Cells)
	_, _ = [24]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [48]byte([unsafe.Offsetof(v.Tiles)]byte{}), (*Tiles)(&v.Tiles)
	_, _ = [72]byte([unsafe.Offsetof(v.Places)]byte{}), (*cudriver.Address)(&v.Places)
	_, _ = [80]byte([unsafe.Offsetof(v.Weights)]byte{}), (*cudriver.Address)(&v.Weights)
	_, _ = [88]byte([unsafe.Offsetof(v.Phases)]byte{}), (*cudriver.Address)(&v.Phases)
	_, _ = [96]byte([unsafe.Offsetof(v.Bound)]byte{}), (*SieveBound)(&v.Bound)
	_, _ = [112]byte([unsafe.Offsetof(v.Cell)]byte{}), (*int32)(&v.Cell)
	_, _ = [116]byte([unsafe.Offsetof(v.Rounds)]byte{}), (*int32)(&v.Rounds)
	_, _ = [120]byte([unsafe.Offsetof(v.Columns)]byte{}), (*int32)(&v.Columns)
	_, _ = [124]byte([unsafe.Offsetof(v.Rows)]byte{}), (*int32)(&v.Rows)
}

type Taps struct {
	_      structs.HostLayout
	Pairs  cudriver.Address
	Rounds int32
	_      [4]byte
}

func _(v Taps) {
	var _ [16]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Pairs)]byte{}), (*cudriver.Address)(&v.Pairs)
	_, _ = [8]byte([unsafe.Offsetof(v.Rounds)]byte{}), (*int32)(&v.Rounds)
}

type VerifyArgs struct {
	_            structs.HostLayout
	Strips       Strips
	Tiles        Tiles
	Scores       Surface
	Mask         Surface
	Scoring      Scoring
	Table        cudriver.Address
	TableSize    int32
	PatternBytes int32
	Groups       cudriver.Address
	GroupCount   int32
	_            [4]byte
	Right        Taps
	Down         Taps
	Listed       cudriver.Address
}

func _(v VerifyArgs) {
	var _ [272]byte = [unsafe.Sizeof(v)]byte{}
	_, _ = [0]byte([unsafe.Offsetof(v.Strips)]byte{}), (*Strips)(&v.Strips)
	_, _ = [32]byte([unsafe.Offsetof(v.Tiles)]byte{}), (*Tiles)(&v.Tiles)
	_, _ = [56]byte([unsafe.Offsetof(v.Scores)]byte{}), (*Surface)(&v.Scores)
	_, _ = [80]byte([unsafe.Offsetof(v.Mask)]byte{}), (*Surface)(&v.Mask)
	_, _ = [104]byte([unsafe.Offsetof(v.Scoring)]byte{}), (*Scoring)(&v.Scoring)
	_, _ = [200]byte([unsafe.Offsetof(v.Table)]byte{}), (*cudriver.Address)(&v.Table)
	_, _ = [208]byte([unsafe.Offsetof(v.TableSize)]byte{}), (*int32)(&v.TableSize)
	_, _ = [212]byte([unsafe.Offsetof(v.PatternBytes)]byte{}), (*int32)(&v.PatternBytes)
	_, _ = [216]byte([unsafe.Offsetof(v.Groups)]byte{}), (*cudriver.Address)(&v.Groups)
	_, _ = [224]byte([unsafe.Offsetof(v.GroupCount)]byte{}), (*int32)(&v.GroupCount)
	_, _ = [232]byte([unsafe.Offsetof(v.Right)]byte{}), (*Taps)(&v.Right)
	_, _ = [248]byte([unsafe.Offsetof(v.Down)]byte{}), (*Taps)(&v.Down)
	_, _ = [264]byte([unsafe.Offsetof(v.Listed)]byte{}), (*cudriver.Address)(&v.Listed)
}
