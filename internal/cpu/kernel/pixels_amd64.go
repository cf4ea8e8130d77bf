package kernel

import (
	"math"

	"github.com/pixlane/pixlane/pixel"
)

// floatLanes is the most float32 in a vector.
const floatLanes = maxWidth / 4

type correctArgs struct {
	dst, src, dark, gain cursor
	rows, steps          int
	white, offset        float32
	keep                 [floatLanes]uint32 // all ones for the samples to copy
}

// What a missing dark and a missing gain stand for.
var (
	noDark = [floatLanes]float32{}
	noGain = [floatLanes]float32{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
)

func (v *vector) Correct(dst, src, dark, gain pixel.Image, offset float32) {
	// Steps needn't end on a pixel as long as the walk does, so a pixel of three samples takes steps in threes.
	lanes, samples := v.width/4, src.Format.Layout().Samples()
	pixels, parts := lanes/samples, 1
	if samples == 3 {
		pixels, parts = lanes, 3
	}
	w := walkOf(src, pixels, pixels*src.Format.Size())
	if w.steps > 0 {
		cursorOf := func(m pixel.Image, missing *[floatLanes]float32) cursor {
			if m.Pix == nil {
				return flatCursor(missing[:], 0)
			}
			c := w.cursor(m)
			c.step /= parts
			return c
		}
		a := correctArgs{
			dst: cursorOf(dst, nil), src: cursorOf(src, nil), dark: cursorOf(dark, &noDark), gain: cursorOf(gain, &noGain),
			rows: src.Height, steps: w.steps * parts, white: float32(src.WhiteLevel()), offset: offset,
		}
		for i := 3; samples == 4 && i < lanes; i += 4 {
			a.keep[i] = math.MaxUint32
		}
		a.correct(v, formIf(dst.Format != src.Format)*types+typeForm(src))
	}
	v.portable.Correct(w.rest(dst), w.rest(src), w.rest(dark), w.rest(gain), offset)
}

type scaleArgs struct {
	dst, src    cursor
	rows, steps int
	white       float32
	gains       [floatLanes]float32
	// second and third give for each sample the positions of its pixel's other colours.
	keep, second, third [floatLanes]uint32
}

func (v *vector) Scale(dst, src pixel.Image, gains [4]float32) {
	lanes, samples := v.width/4, src.Format.Layout().Samples()
	pixels := lanes / samples
	// The routine reads a step ahead.
	w := walkOf(src, pixels, (pixels*samples+lanes)*src.Format.Type().Size())
	run := func(dst, src pixel.Image, gains []float32) {
		a := scaleArgs{dst: w.cursor(dst), src: w.cursor(src), rows: src.Height, steps: w.steps, white: float32(src.WhiteLevel())}
		colors := min(samples, 3)
		for i := range lanes {
			lane := i % samples
			a.gains[i] = gains[i%len(gains)]
			a.second[i], a.third[i] = uint32(i-lane+(lane+1)%colors), uint32(i-lane+(lane+2)%colors)
			if lane == 3 || i >= pixels*samples {
				a.keep[i] = math.MaxUint32
			}
		}
		a.scale(v, typeForm(src))
	}
	switch {
	case w.steps == 0:
	case samples > 1:
		run(dst, src, gains[:samples])
	default:
		for parity := range min(2, src.Height) {
			run(alternateRows(dst, parity), alternateRows(src, parity), gains[2*parity:][:2])
		}
	}
	v.portable.Scale(w.rest(dst), w.rest(src), gains)
}

type lumaArgs struct {
	dst, src    cursor
	rows, steps int
	picks       [3]*pick
}

func (v *vector) Luma(dst, src pixel.Image) {
	w := pickWalk(src, v.width/byType(src, 4, 4, 8))
	if w.steps > 0 {
		a := lumaArgs{dst: w.cursor(dst), src: w.cursor(src), rows: src.Height, steps: w.steps}
		for color := range a.picks {
			a.picks[color] = &picks[pixelForm(src)][src.Format.Layout().Index(color)]
		}
		a.luma(v, pixelForm(src)-types)
	}
	v.portable.Luma(w.rest(dst), w.rest(src))
}

type peaksArgs struct {
	above, row, below *float32
	found             *int32
	steps             int
	sign, floor       float32
	count             int // the result
}

func (v *vector) Peaks(found []int32, above, row, below []float32, sign, floor float32) []int32 {
	lanes := v.width / 4
	steps := max(0, len(row)-2) / lanes
	found = peaksBetween(found, 0, 1, above, row, below, sign, floor)
	if steps > 0 {
		room := found[len(found):][:steps*lanes]
		a := peaksArgs{above: &above[0], row: &row[0], below: &below[0], found: &room[0], steps: steps, sign: sign, floor: floor}
		a.peaks(v)
		found = found[:len(found)+a.count]
	}
	return peaksBetween(found, 1+steps*lanes, len(row), above, row, below, sign, floor)
}
