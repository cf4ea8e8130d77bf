package cpu

import (
	"image"
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func init() { implement((*device).blur) }

// A blurring is cut into tiles, whose widths count samples. Down a tile, each row is filtered across into a ring that
// stays in the cache, and the rows of the ring are then summed.
type blurring struct {
	backend.Gaussian
	dst, src pixel.Image
	radius   int
}

const (
	// blurBlock is what the kernels' lengths are multiples of.
	blurBlock = 2 * vec.MaxWidth
	// In a narrower tile, calls would cost as much as the sums.
	leastBlurWidth = 4 * blurBlock
	// blurAhead is how many rows early the picture's memory is asked for.
	blurAhead = 2
)

func (d *device) blur(k *backend.Blur) {
	b := &blurring{Gaussian: k.Gaussian(), dst: k.Dst.Image, src: k.Src.Image, radius: backend.BlurRadius(k.Sigma)}
	run := byType(b.src.Format, blurPortably[uint8], blurPortably[uint16], blurPortably[float32])
	if isa := d.isa(); isa != vec.Portable {
		run = func(b *blurring, tile image.Rectangle) { b.vectors(isa, tile) }
	}
	length := b.src.Width * b.src.Format.Layout().Samples()
	// Fixed point is fast enough to gain from the nearest cache. Floats gain more from long rows.
	ringSamples := 128 << 10
	if b.Fixed {
		ringSamples = 16 << 10
	}
	strips := ceilDiv(length, max(ringSamples/(2*b.radius+1), leastBlurWidth))
	width := ceilDiv(length, strips*blurBlock) * blurBlock
	strips = ceilDiv(length, width)
	// Each tile filters 2 × radius rows more than its own, so tiles are no more than the threads can use.
	height := max(ceilDiv(b.src.Height, ceilDiv(8*d.crew.Size(), strips)), 16*b.radius, bandBytes/4/width)
	height = min(height, 4096)
	d.crew.Run(strips*ceilDiv(b.src.Height, height), func(_, i int) {
		x, y := i%strips*width, i/strips*height
		run(b, image.Rect(x, y, min(x+width, length), min(y+height, b.src.Height)))
	})
}

// walk calls across for each row of the source that a tile needs, and down for each row of the tile as soon as it can.
// Both are told places in a ring whose rows lie pitch apart.
func (b *blurring) walk(tile image.Rectangle, pitch int, across func(y, place int), down func(y int, places []int)) {
	taps := 2*b.radius + 1
	memory := blurPlaces.Get(tile.Dy() + taps - 1)
	defer blurPlaces.Put(memory)
	places, place, last := *memory, -pitch, -1
	for i := range places {
		if y := min(max(tile.Min.Y-b.radius+i, 0), b.src.Height-1); y != last {
			if last, place = y, place+pitch; place == taps*pitch {
				place = 0
			}
			across(y, place)
		}
		places[i] = place
		if first := i + 1 - taps; first >= 0 {
			down(tile.Min.Y+first, places[first:i+1])
		}
	}
}

var (
	blurPlaces crew.Pool[int]
	blurMemory crew.Pool[byte]
)

func (b *blurring) vectors(isa vec.ISA, tile image.Rectangle) {
	format := b.src.Format
	widen, across := byType(format, vec.BlurWiden8, vec.BlurWiden16, vec.Kernel[vec.BlurArgs]{}), vec.BlurAcross
	down := byType(format, vec.BlurDown8, vec.BlurDown16, vec.BlurDown32f)
	var fixedWeights [backend.MaxFixedRadius + 1]uint16
	workSize := 4 // of a sample between the passes
	if b.Fixed {
		widen, across, down, workSize = vec.BlurWidenFixed, vec.BlurAcrossFixed, vec.BlurDownFixed, 2
		for k, w := range b.Weights {
			fixedWeights[k] = uint16(w * 0x1p16)
		}
	}

	size, step := format.Type().Size(), format.Layout().Samples()
	count, reach := ceilDiv(tile.Dx(), blurBlock)*blurBlock, b.radius*step
	// The margin keeps the middle of the row aligned.
	margin := ceilDiv(reach, vec.MaxWidth) * vec.MaxWidth
	span, pitch := count+2*margin, count*workSize+crew.CacheLine
	memory := blurMemory.Get(span*(size+workSize) + pitch*min(2*b.radius+1, b.src.Height))
	defer blurMemory.Put(memory)
	spare, wide, ring := (*memory)[:span*size], (*memory)[span*size:], (*memory)[span*(size+workSize):]
	var taps [6*backend.MaxSigma + 1]int
	for i := range 2*b.radius + 1 {
		taps[i] = (margin - reach + i*step) * workSize
	}

	args := vec.BlurArgs{Weights: &b.Weights[0], FixedWeights: &fixedWeights[0], Radius: b.radius, Bias: int16(b.Bias), SampleSize: size}
	run := func(k vec.Kernel[vec.BlurArgs], dst, src []byte, count int, taps []int, soon []byte) {
		args.Dst, args.Src, args.Count, args.Taps, args.Soon = unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), count, &taps[0], &soon[0]
		k.Run(isa, &args)
	}
	start := tile.Min.X * size
	soon := func(m pixel.Image, y int) []byte { return m.Row(min(y+blurAhead, m.Height-1))[start:] }
	b.walk(tile, pitch, func(y, place int) {
		row := extended(spare, b.src.Row(y), start-margin*size, start+(count+margin)*size, format.Size())
		if format.Type() != pixel.Float32 {
			run(widen, wide, row, span, taps[:], row)
			row = wide
		}
		run(across, ring[place:], row, count, taps[:], soon(b.src, y))
	}, func(y int, places []int) {
		row := b.dst.Row(y)[start:]
		if count == tile.Dx() {
			run(down, row, ring, count, places, soon(b.dst, y))
		} else {
			run(down, spare, ring, count, places, soon(b.dst, y))
			copy(row, spare)
		}
	})
}

func blurPortably[T uint8 | uint16 | float32](b *blurring, tile image.Rectangle) {
	format := b.src.Format
	size, step, count := format.Type().Size(), format.Layout().Samples(), tile.Dx()
	reach := b.radius * step
	spare, wide := make([]byte, (count+2*reach)*size), make([]float32, count+2*reach)
	ring, sums, taps := make([]float32, (2*b.radius+1)*count), make([]float32, count), make([]int, 2*b.radius+1)
	for i := range taps {
		taps[i] = i * step
	}
	b.walk(tile, count, func(y, place int) {
		for x, v := range pixel.Samples[T](extended(spare, b.src.Row(y), (tile.Min.X-reach)*size, (tile.Max.X+reach)*size, format.Size())) {
			if wide[x] = float32(v); b.Fixed {
				wide[x] *= backend.FixedUnit
			}
		}
		b.pass(ring[place:][:count], wide, taps)
	}, func(y int, places []int) {
		b.pass(sums, ring, places)
		row := pixel.Samples[T](b.dst.Row(y))[tile.Min.X:]
		for x, sum := range sums {
			switch {
			case b.Fixed:
				row[x] = T((int(sum) + backend.FixedUnit/2) / backend.FixedUnit)
			case format.Type() == pixel.Float32:
				row[x] = T(backend.Canonical(sum))
			default:
				row[x] = T(backend.Narrow(sum, math.MaxUint16))
			}
		}
	})
}

// pass filters the inputs that start at each of the taps in src.
func (b *blurring) pass(sums, src []float32, taps []int) {
	for x := range sums {
		sums[x] = b.Bias
	}
	for k := b.radius; k >= 0; k-- {
		before, after, weight := src[taps[b.radius-k]:][:len(sums)], src[taps[b.radius+k]:][:len(sums)], b.Weights[k]
		if b.Fixed {
			for x := range sums {
				sums[x] += float32(int32(float64(before[x]+after[x]) * float64(weight)))
			}
		} else {
			for x := range sums {
				sums[x] += float32((before[x] + after[x]) * weight)
			}
		}
	}
}
