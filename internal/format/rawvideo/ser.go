package rawvideo

import (
	"fmt"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// The places of fields in the header of version 3 of SER, and its size.
const (
	serColor, serByteOrder, serWidth, serHeight, serDepth, serFrames = 18, 22, 26, 30, 34, 38
	serHeader                                                        = 178
)

const serMono, serRGB, serBGR = 0, 100, 101

var serMosaics = map[int]string{8: "RGGB", 9: "GRBG", 10: "GBRG", 11: "BGGR", 16: "CYYM", 17: "YCMY", 18: "YMCY", 19: "MYYC"}

func parseSER(f raster.File) (*Video, error) {
	header := make([]byte, serHeader)
	if err := f.Fill(header, 0); err != nil {
		return nil, err
	}
	field := func(at int) int { return int(le.Uint32(header[at:])) }
	color, depth := field(serColor), field(serDepth)
	encoding := raster.Encoding{Bits: (depth + 7) &^ 7, Samples: 1}
	switch {
	case depth < 1 || depth > 16:
		return nil, raster.Corruptf("the SER header gives a sample %d bits", depth)
	case color == serRGB:
		encoding.Samples = 3
	case color == serBGR:
		blueFirst(&encoding)
	case color != serMono && serMosaics[color] == "":
		return nil, raster.Unsupportedf("a SER file of the unknown colour kind %d", color)
	}
	v, err := newVideo(field(serWidth), field(serHeight), encoding, depth)
	if err != nil {
		return nil, err
	}
	if pattern := serMosaics[color]; pattern != "" {
		v.Notes = append(v.Notes, fmt.Sprintf(mosaicNote, pattern))
	}
	row := int64(encoding.RowSize(v.Width))
	size, room := row*int64(v.Height), f.Size()-serHeader
	v.locate = func(_ raster.File, index int) (int64, int64, error) { return serHeader + int64(index)*size, row, nil }
	if v.Declared = field(serFrames); v.Declared == 0 { // the count is written last
		v.Declared = int((room + size - 1) / size)
		v.Notes = append(v.Notes, "the recording was not finished, so its frames are counted by the file's size")
	}
	v.Whole = min(v.Declared, int(room/size))
	if v.Whole == v.Declared {
		v.readTimes(f, serHeader+int64(v.Whole)*size, 1e7)
	}
	if encoding.Bits == 16 && v.Whole > 0 {
		err = v.inspectSER(f, size, field(serByteOrder) != 0, depth)
	}
	return v, err
}

// inspectSER settles the byte order and the white level, about which headers are often wrong.
//
// The first capture programs wrote 0 for little-endian, against the format's description, and most have followed them.
// Some have not, so the samples are asked too: from a pixel to the next of its colour, the high byte changes less than the low.
func (v *Video) inspectSER(f raster.File, size int64, saysBig bool, depth int) error {
	var change, peak [2]int // of the first and the second byte of the samples
	count, step := 0, 4*v.encoding.Samples
	part := make([]byte, min(size, 1<<20))
	for _, frame := range []int{0, v.Whole / 2, v.Whole - 1} {
		if err := f.Fill(part, serHeader+int64(frame)*size+(size-int64(len(part)))/4*2); err != nil {
			return err
		}
		for i, b := range part {
			if peak[i%2] = max(peak[i%2], int(b)); i >= step {
				change[i%2] += int(max(b, part[i-step]) - min(b, part[i-step]))
			}
		}
		count += len(part) / 2
	}
	fits := func(high int) bool { return peak[high] < 1<<(depth-8) }
	high := 1
	switch {
	case !saysBig: // only the plainest evidence counts against this
		if peak[0] > 0 && change[1] > 8*count && change[1] > 4*change[0] {
			high = 0
			v.Notes = append(v.Notes, "the samples are read as big-endian, which they plainly are, though most programs mean the opposite by this header")
		}
	case fits(0) != fits(1):
		if fits(0) {
			high = 0
		}
	case change[0] > 2*change[1]:
	default:
		if high = 0; change[1] <= 2*change[0] {
			v.Notes = append(v.Notes, "neither the header nor the samples make the byte order certain; they are read as big-endian")
		}
	}
	if v.encoding.BigEndian = high == 0; !fits(high) {
		v.White = 0
		v.Notes = append(v.Notes, fmt.Sprintf("the header says %d bits, but the samples have more; the white level is 65535", depth))
	}
	return nil
}
