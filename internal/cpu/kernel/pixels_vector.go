package kernel

import (
	"slices"
	"unsafe"

	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

// wholeVectors returns how many columns of m fill whole vectors of floats.
func (v *vector) wholeVectors(m pixel.Image) int {
	pixels := v.lanes
	if m.Format.Layout().Samples() == 4 {
		pixels /= 4
	}
	return m.Width / pixels * pixels
}

// What a missing dark and a missing gain stand for.
var noDark, noGain = make([]float32, vec.MaxWidth/4), slices.Repeat([]float32{1}, vec.MaxWidth/4)

func (v *vector) rowsOr(m pixel.Image, missing []float32) (rows vec.Rows, step int) {
	if m.Pix == nil {
		return vec.Rows{Top: (*byte)(unsafe.Pointer(&missing[0]))}, 0
	}
	return vec.RowsOf(m), v.lanes
}

func (v *vector) Correct(dst, src pixel.Image, c Correction) {
	width, samples := v.wholeVectors(src), src.Format.Layout().Samples()
	if width > 0 {
		a := vec.CorrectArgs{
			Dst: vec.RowsOf(dst), Src: vec.RowsOf(src), Height: src.Height, Samples: width * samples,
			White: float32(src.WhiteLevel()), Offset: c.Offset, HasAlpha: samples == 4,
			Scale: c.Variation.Scale, Along: c.Variation.Along, MinusLog: c.MinusLog,
		}
		a.Dark, a.DarkStep = v.rowsOr(c.Dark, noDark)
		a.Gain, a.GainStep = v.rowsOr(c.Gain, noGain)
		if c.Current.Pix != nil {
			a.Current = vec.RowsOf(c.Current)
		}
		if c.Drift.Pix != nil {
			a.Drift = vec.RowsOf(c.Drift)
		}
		toFloats := byType(src, vec.CorrectF32U8, vec.CorrectF32U16, vec.CorrectF32F32)
		byType(dst, vec.CorrectU8U8, vec.CorrectU16U16, toFloats).Run(v.isa, &a)
	}
	v.portable.Correct(from(dst, width), from(src, width), c.Cut(func(m pixel.Image) pixel.Image { return from(m, width) }))
}

var balances = family[vec.BalanceArgs]{
	vec.Balance1U8, vec.Balance1U16, vec.Balance1F32, vec.Balance3U8, vec.Balance3U16, vec.Balance3F32, vec.Balance4U8, vec.Balance4U16, vec.Balance4F32,
}

func (v *vector) Scale(dst, src pixel.Image, gains [4]float32) {
	width := v.wholeVectors(src)
	if width > 0 {
		balances[pixelForm(src)].Run(v.isa, &vec.BalanceArgs{
			Dst: vec.RowsOf(dst), Src: vec.RowsOf(src), Height: src.Height, Width: width, White: float32(src.WhiteLevel()), Gains: gains,
		})
	}
	v.portable.Scale(from(dst, width), from(src, width), gains)
}

var lumas = family[vec.LumaArgs]{types: vec.Luma3U8, vec.Luma3U16, vec.Luma3F32, vec.Luma4U8, vec.Luma4U16, vec.Luma4F32}

func (v *vector) Luma(dst, src pixel.Image) {
	width, form := pickable(src, v.lanes), pixelForm(src)
	if width > 0 {
		var colors [3]pick
		for color := range colors {
			colors[color] = picks[form][src.Format.Layout().Index(color)]
		}
		lumas[form].Run(v.isa, &vec.LumaArgs{Dst: vec.RowsOf(dst), Src: vec.RowsOf(src), Height: src.Height, Width: width, Picks: unsafe.Pointer(&colors)})
	}
	v.portable.Luma(from(dst, width), from(src, width))
}

func (v *vector) Peaks(found []int32, above, row, below []float32, sign, floor float32) []int32 {
	width := max(0, len(row)-2) / v.lanes * v.lanes
	found = peaksBetween(found, 0, 1, above, row, below, sign, floor)
	if width > 0 {
		room, count := found[len(found):][:width], 0
		vec.Peaks.Run(v.isa, &vec.PeaksArgs{
			Above: &above[0], Row: &row[0], Below: &below[0], Found: &room[0], Count: &count, Width: width, Sign: sign, Floor: floor,
		})
		found = found[:len(found)+count]
	}
	return peaksBetween(found, 1+width, len(row), above, row, below, sign, floor)
}
