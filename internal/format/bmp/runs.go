package bmp

import (
	"io"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// What follows a count of zero. Larger values count pixels that are spelled out.
const (
	endOfRow = iota
	endOfImage
	jump
)

// decodeRuns decodes run-length coding of 4 or 8 bits a pixel. Pixels that it jumps over have the first colour.
func decodeRuns(dst pixel.Image, r io.Reader, depth int, palette *raster.Palette) error {
	e := raster.Encoding{Bits: 8, Samples: 1, Palette: palette}
	indices, x, y := make([]byte, dst.Width), 0, 0
	finishRows := func(n int) {
		for ; n > 0 && y < dst.Height; n, y = n-1, y+1 {
			e.Convert(dst.Row(y), indices)
			clear(indices)
		}
	}
	// put repeats the bytes as often as it takes. Writers let runs spill into a row's padding.
	put := func(n int, b []byte) {
		for i := range min(n, dst.Width-x) {
			v := b[i*depth/8%len(b)]
			if depth == 4 {
				v = v >> (4 - i%2*4) & 15
			}
			indices[x+i] = v
		}
		x += n
	}
	var code [2]byte
	var literal [256]byte
	for y < dst.Height {
		_, err := io.ReadFull(r, code[:])
		switch count, value := int(code[0]), int(code[1]); {
		case err != nil:
		case count > 0:
			put(count, code[1:])
		case value == endOfRow:
			finishRows(1)
			// Zeros read as empty rows, so the last row must be followed by the end of the image or of the file.
			if y == dst.Height && x == 0 && zerosFollow(r) {
				return raster.Corruptf("the last rows are zeros, as after a crash or an interrupted copy")
			}
			x = 0
		case value == endOfImage:
			finishRows(dst.Height)
		case value == jump:
			_, err = io.ReadFull(r, code[:])
			finishRows(int(code[1]))
			x += int(code[0])
		default:
			b := literal[:(value*depth+15)/16*2]
			_, err = io.ReadFull(r, b)
			put(value, b)
		}
		if err != nil {
			return raster.Damaged(err)
		}
	}
	return nil
}

func zerosFollow(r io.Reader) bool {
	var code [2]byte
	_, err := io.ReadFull(r, code[:])
	return err == nil && code == [2]byte{}
}
