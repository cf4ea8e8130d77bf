package tiff

import (
	"math/bits"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// The values of tagPredictor.
const (
	noPredictor      = 1
	differences      = 2 // each sample less that of the pixel on its left
	floatDifferences = 3 // the samples' bytes sorted by significance, then each less that of the pixel on its left
)

// undoPredictor restores a row whose pixels have step samples of size bytes. It needs scratch space as long as the row.
func undoPredictor(predictor int, row, scratch []byte, step, size int, bigEndian bool) {
	switch {
	case predictor == noPredictor:
	case predictor == floatDifferences:
		accumulate(row, step)
		n := copy(scratch, row) / size
		for rank := range size {
			at := size - 1 - rank
			if bigEndian {
				at = rank
			}
			for i, b := range scratch[rank*n:][:n] {
				row[i*size+at] = b
			}
		}
	case size == 1:
		accumulate(row, step)
	case size == 2 && !bigEndian:
		accumulate(pixel.Samples[uint16](row), step)
	default:
		for i := step * size; i < len(row); i += size {
			sum := raster.Load(row[i:], size, bigEndian) + raster.Load(row[i-step*size:], size, bigEndian)
			if bigEndian {
				sum = bits.ReverseBytes64(sum << (64 - 8*size))
			}
			for j := range size {
				row[i+j] = byte(sum >> (8 * j))
			}
		}
	}
}

func accumulate[T uint8 | uint16](samples []T, step int) {
	for first := range step {
		var sum T
		for i := first; i < len(samples); i += step {
			sum += samples[i]
			samples[i] = sum
		}
	}
}
