// Package bmp reads and writes Windows bitmaps.
//
// It has its own reader because golang.org/x/image refuses many that Windows and cameras write: those with colour
// masks, with 16 bits a pixel, with run-length coding, or with a gap before the pixels.
package bmp

import (
	"bufio"
	"encoding/binary"
	"image/color"
	"math/bits"
	"slices"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// DetectSize is the number of bytes that [Detect] needs.
const DetectSize = fileHeaderSize + 4

const (
	fileHeaderSize = 14
	coreHeaderSize = 12 // OS/2's, with 16-bit sizes
	infoHeaderSize = 40
	masksOffset    = fileHeaderSize + infoHeaderSize
)

// The compressions.
const (
	uncompressed   = 0
	runLength8     = 1
	runLength4     = 2
	bitFields      = 3
	alphaBitFields = 6
)

var le = binary.LittleEndian

// Detect reports whether head is the start of a bitmap.
func Detect(head string) bool {
	return len(head) >= DetectSize && head[:2] == "BM" &&
		slices.Contains([]uint32{coreHeaderSize, infoHeaderSize, 52, 56, 64, 108, 124}, le.Uint32([]byte(head[fileHeaderSize:DetectSize])))
}

type header struct {
	bytes                           []byte // from the start of the file to the end of the largest palette
	size, width, height             int
	depth, compression, paletteSize int
	pixels                          int64
	topDown                         bool
}

// Open reads the header of a file that [Detect] accepts.
func Open(f raster.File) (raster.Stack, error) {
	h, err := readHeader(f)
	if err != nil {
		return raster.Stack{}, err
	}
	e, masks, err := h.encoding()
	if err != nil {
		return raster.Stack{}, err
	}
	frame, err := e.Frame(h.width, h.height)
	if err != nil {
		return raster.Stack{}, err
	}
	stride := (h.width*h.depth + 31) / 32 * 4
	need, runs := stride*h.height, h.compression == runLength8 || h.compression == runLength4
	if runs {
		need = h.width * h.height / 128 // two bytes make at most 255 pixels
	}
	if !f.Holds(h.pixels, int64(need)) {
		return raster.Stack{}, f.TooShort(h.width, h.height)
	}
	frame.Decode = func(dst pixel.Image) error {
		if !h.topDown {
			dst.Stride = -dst.Stride
		}
		if runs {
			return decodeRuns(dst, bufio.NewReader(f.From(h.pixels)), h.depth, e.Palette)
		}
		return raster.EachRow(f.From(h.pixels), stride, h.height, func(y int, row []byte) {
			if masks != nil {
				extract(dst.Row(y), row, h.depth/8, masks)
			} else {
				e.Convert(dst.Row(y), row)
			}
		})
	}
	return raster.Single(frame), nil
}

func readHeader(f raster.File) (header, error) {
	b := make([]byte, fileHeaderSize+124+4*256)
	if err := f.Fill(b[:min(int64(len(b)), f.Size())], 0); err != nil {
		return header{}, err
	}
	h := header{bytes: b, pixels: int64(le.Uint32(b[10:])), size: int(le.Uint32(b[14:]))}
	if h.pixels < int64(fileHeaderSize+h.size) || h.pixels >= f.Size() {
		return h, raster.Corruptf("the pixels cannot start at byte %d of %d", h.pixels, f.Size())
	}
	if h.size == coreHeaderSize {
		h.width, h.height, h.depth = int(le.Uint16(b[18:])), int(le.Uint16(b[20:])), int(le.Uint16(b[24:]))
		return h, nil
	}
	height := int(int32(le.Uint32(b[22:])))
	h.width, h.height, h.topDown = int(int32(le.Uint32(b[18:]))), max(height, -height), height < 0
	h.depth, h.compression, h.paletteSize = int(le.Uint16(b[28:])), int(le.Uint32(b[30:])), int(le.Uint32(b[46:]))
	return h, nil
}

// encoding says how rows are stored. If there are masks, it only gives the format that they produce.
func (h header) encoding() (e raster.Encoding, masks []uint32, err error) {
	plain, masked := h.compression == uncompressed, h.compression == bitFields || h.compression == alphaBitFields
	switch {
	case plain && slices.Contains([]int{1, 2, 4, 8}, h.depth),
		h.compression == runLength8 && h.depth == 8, h.compression == runLength4 && h.depth == 4:
		return raster.Encoding{Bits: h.depth, Samples: 1, Palette: h.palette()}, nil, nil
	case plain && h.depth == 32 && h.mask(3) == 0xff<<24 && h.size >= 56:
		return raster.Encoding{Bits: 8, Samples: 4, Pick: []int{2, 1, 0, 3}}, nil, nil
	case plain && (h.depth == 24 || h.depth == 32):
		return raster.Encoding{Bits: 8, Samples: h.depth / 8, Pick: []int{2, 1, 0}}, nil, nil
	case plain && h.depth == 16:
		masks = []uint32{31 << 10, 31 << 5, 31}
	case masked && (h.depth == 16 || h.depth == 32):
		masks = []uint32{h.mask(0), h.mask(1), h.mask(2)}
		if (h.size >= 56 || h.compression == alphaBitFields) && h.mask(3) != 0 {
			masks = append(masks, h.mask(3))
		}
	default:
		return e, nil, raster.Unsupportedf("BMP of %d bits a pixel with compression %d; save it uncompressed, or as PNG", h.depth, h.compression)
	}
	for _, mask := range masks {
		if mask == 0 || mask>>bits.TrailingZeros32(mask) > 255 {
			return e, nil, raster.Unsupportedf("BMP with the colour mask %#x; save it with 8 bits a channel, or as PNG", mask)
		}
	}
	return raster.Encoding{Bits: 8, Samples: len(masks)}, masks, nil
}

func (h header) mask(channel int) uint32 { return le.Uint32(h.bytes[masksOffset+4*channel:]) }

func (h header) palette() *raster.Palette {
	start, entrySize := fileHeaderSize+h.size, 4
	if h.size == coreHeaderSize {
		entrySize = 3
	}
	n := min(1<<h.depth, (int(h.pixels)-start)/entrySize)
	if h.paletteSize > 0 {
		n = min(n, h.paletteSize)
	}
	if n == 0 {
		return nil // some cameras write grey levels with no palette
	}
	colors := make(color.Palette, n)
	for i := range colors {
		b := h.bytes[start+i*entrySize:]
		colors[i] = color.NRGBA{R: b[2], G: b[1], B: b[0], A: 255}
	}
	return raster.NewPalette(colors)
}

// extract takes each channel from under its mask, and stretches it to fill a byte.
func extract(dst, src []byte, pixelSize int, masks []uint32) {
	for c, mask := range masks {
		shift := bits.TrailingZeros32(mask)
		maximum := mask >> shift
		for i, j := c, 0; i < len(dst); i, j = i+len(masks), j+pixelSize {
			v := uint32(raster.Load(src[j:], pixelSize, false)) >> shift & maximum
			dst[i] = uint8((v*255 + maximum/2) / maximum)
		}
	}
}
