package cpu

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func init() { implement((*device).median) }

// medianRows is how many rows a kernel makes at once.
const medianRows = len(vec.MedianArgs{}.Dst)

func (d *device) median(k *backend.Median) {
	src, isa := k.Src.Image, d.isa()
	height := ceilDiv(bandHeight(src), medianRows) * medianRows
	d.crew.Run(ceilDiv(src.Height, height), func(_, band int) {
		top, bottom := band*height, min((band+1)*height, src.Height)
		if isa == vec.Portable {
			byType(src.Format, medianPortably[uint8], medianPortably[uint16], medianPortably[float32])(k, top, bottom)
			return
		}
		for y := top; y < bottom; y += medianRows {
			medianVectors(isa, k, y)
		}
	})
}

// medianVectors makes the rows from top on. The blocks at their ends go through copies, and the rest is read in place.
func medianVectors(isa vec.ISA, k *backend.Median, top int) {
	const block, longest = vec.MaxWidth, 16 << 10
	dst, src := k.Dst.Image, k.Src.Image
	kernel := byType(src.Format, vec.Median3U8, vec.Median3U16, vec.Median3F32)
	if k.Size == 5 {
		kernel = byType(src.Format, vec.Median5U8, vec.Median5U16, vec.Median5F32)
	}
	var from [medianRows + 4][]byte
	for i := range from {
		from[i] = src.Row(min(max(top+i-k.Size/2, 0), src.Height-1))
	}
	// Rows past the last are made in its place, which it then takes, since the kernels store upwards.
	var to [medianRows][]byte
	for i := range to {
		to[i] = dst.Row(min(top+i, src.Height-1))
	}
	var spareFrom [len(from)][2 * block]byte
	var spareTo [len(to)][block]byte
	args := vec.MedianArgs{Count: block, Pixel: src.Format.Size()}
	length, reach := len(from[0]), k.Size/2*args.Pixel
	for x := 0; x < length; {
		end := x + args.Count
		for i := range medianRows + k.Size - 1 {
			args.Src[i] = &extended(spareFrom[i][:], from[i], x-reach, end+reach, args.Pixel)[0]
		}
		for i := range to {
			if args.Dst[i] = &to[i][x]; end > length {
				args.Dst[i] = &spareTo[i][0]
			}
		}
		kernel.Run(isa, &args)
		for i := len(to) - 1; i >= 0 && end > length; i-- {
			copy(to[i][x:], spareTo[i][:])
		}
		x, args.Count = end, min(max((length-reach-end)/block*block, block), longest)
	}
}

func medianPortably[T uint8 | uint16 | float32](k *backend.Median, top, bottom int) {
	src, reach := k.Src.Image, k.Size/2
	floats, step := src.Format.Type() == pixel.Float32, src.Format.Layout().Samples()
	var rows [5][]T
	var square [25]uint32
	for y := top; y < bottom; y++ {
		for i := range k.Size {
			rows[i] = pixel.Samples[T](src.Row(min(max(y+i-reach, 0), src.Height-1)))
		}
		dst := pixel.Samples[T](k.Dst.Row(y))
		for x := range dst {
			for i := range k.Size {
				column := min(max(x/step+i-reach, 0), src.Width-1)*step + x%step
				for j, row := range rows[:k.Size] {
					if square[i*k.Size+j] = uint32(row[column]); floats {
						square[i*k.Size+j] = backend.SortKey(float32(row[column]))
					}
				}
			}
			if v := middle(square[:k.Size*k.Size]); floats {
				dst[x] = T(backend.FloatOf(v))
			} else {
				dst[x] = T(v)
			}
		}
	}
}

// middle returns the median of an odd number of values, which it spoils. Neither the least nor the greatest of more
// than half of them can be needed, so it drops those two and takes in another value until one is left.
func middle(values []uint32) uint32 {
	for ; len(values) > 1; values = values[2:] {
		least, greatest := min(values[0], values[1]), max(values[0], values[1])
		for i := 2; i < len(values)/2+2; i++ {
			v := values[i]
			values[i], least, greatest = min(max(v, least), greatest), min(v, least), max(v, greatest)
		}
	}
	return values[0]
}
