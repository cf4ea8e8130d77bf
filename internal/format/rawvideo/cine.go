package rawvideo

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// The places of fields in a Cine file's three headers, as Vision Research's "Cine File Format" names them.
const (
	cineCompression, cineVersion, cineImageCount          = 4, 6, 20
	cineOffImageHeader, cineOffSetup, cineOffImageOffsets = 24, 28, 32

	biWidth, biHeight, biBitCount, biCompression = 4, 8, 14, 16

	setupLength, setupFlipH, setupFlipV, setupFrameRate = 142, 756, 760, 768
	setupCFA, setupRotate, setupRealBPP                 = 808, 884, 896
)

// The values of cineCompression and biCompression.
const (
	cineJPEG, cineMosaic = 1, 2
	packed10, packed12   = 256, 1024
)

func parseCine(f raster.File) (*Video, error) {
	header, bitmap, setup := make([]byte, 44), make([]byte, 40), make([]byte, setupRealBPP+4)
	if err := f.Fill(header, 0); err != nil {
		return nil, err
	}
	field := func(b []byte, at int) int64 { return int64(le.Uint32(b[at:])) }
	if err := cmp.Or(f.Fill(bitmap, field(header, cineOffImageHeader)), f.Fill(setup, field(header, cineOffSetup))); err != nil {
		return nil, err
	}
	length := int(le.Uint16(setup[setupLength:]))
	clear(setup[min(length, len(setup)):]) // the oldest cameras wrote fewer fields

	kind, packing := le.Uint16(header[cineCompression:]), field(bitmap, biCompression)
	encoding, known := cineEncoding(packing, int(le.Uint16(bitmap[biBitCount:])))
	if !known || kind == cineJPEG || kind > cineMosaic {
		return nil, raster.Unsupportedf("a compressed or unknown kind of Cine file; save it from the camera's program as Cine Raw")
	}
	v, err := newVideo(int(field(bitmap, biWidth)), int(field(bitmap, biHeight)), encoding, int(field(setup, setupRealBPP)))
	if err != nil {
		return nil, err
	}
	v.FPS, v.Declared = float64(field(setup, setupFrameRate)), int(field(header, cineImageCount))
	v.bottomUp = (packing == 0) == (field(setup, setupFlipV) == 0) // packed rows are stored from the top
	if kind == cineMosaic {
		pattern := map[byte]string{3: "GBRG", 4: "RGGB"}[setup[setupCFA]]
		v.Notes = append(v.Notes, fmt.Sprintf(mosaicNote, cmp.Or(pattern, "Bayer")))
	}
	if packing == packed10 {
		v.Notes = append(v.Notes, "packed 10-bit samples are read as they are stored, on the camera's curve, and are not in proportion to the light; "+
			"save the file unpacked for ones that are")
	}
	if field(setup, setupFlipH) != 0 || field(setup, setupRotate) != 0 {
		v.Notes = append(v.Notes, "the file asks to be shown turned, or mirrored from left to right; that is not done")
	}

	table, entry := field(header, cineOffImageOffsets), 8
	if le.Uint16(header[cineVersion:]) == 0 {
		entry = 4
	}
	v.locate = func(f raster.File, index int) (int64, int64, error) {
		return v.locateCine(f, table+int64(index*entry), entry)
	}
	// The first frame that cannot be found is where the file was cut.
	v.Whole = sort.Search(v.Declared, func(i int) bool { _, _, err := v.locate(f, i); return err != nil })
	v.readCineTimes(f, field(header, cineOffSetup)+int64(length), table)
	return v, nil
}

func cineEncoding(packing int64, bits int) (e raster.Encoding, known bool) {
	e = raster.Encoding{Bits: bits, Samples: 1}
	switch {
	case packing == packed10:
		e.Bits = 10
	case packing == packed12:
		e.Bits = 12
	case packing == 0 && (bits == 24 || bits == 48):
		e.Bits /= 3
		blueFirst(&e)
	default:
		return e, packing == 0 && (bits == 8 || bits == 16)
	}
	return e, true
}

// locateCine follows an entry in the table of frames. It leads to an annotation, which starts with its own size and ends
// with that of the rows.
func (v *Video) locateCine(f raster.File, entry int64, entrySize int) (offset, stride int64, err error) {
	number := func(at int64, size int) int64 {
		var b [8]byte
		if !f.Holds(at, int64(size)) {
			return 0
		}
		err = cmp.Or(err, f.Fill(b[:size], at))
		return int64(le.Uint64(b[:]))
	}
	start := number(entry, entrySize)
	offset = start + number(start, 4)
	size, row := number(offset-4, 4), int64(v.encoding.RowSize(v.Width))
	// Rows may be padded to four bytes, as a bitmap's are.
	if stride = (row + 3) &^ 3; size < stride*int64(v.Height) || v.encoding.Bits%8 != 0 {
		stride = row
	}
	if err == nil && (start == 0 || offset < start+8 || size < stride*int64(v.Height) || !f.Holds(offset, stride*int64(v.Height))) {
		err = raster.Corruptf("the frame is not where the file's table says")
	}
	return offset, stride, err
}

// readCineTimes looks among the tagged blocks for that of the times, which are seconds with 32 binary places.
func (v *Video) readCineTimes(f raster.File, at, end int64) {
	const timeOnly = 1002
	for block := make([]byte, 8); at < end && f.Fill(block, at) == nil && le.Uint32(block) >= 8; at += int64(le.Uint32(block)) {
		if le.Uint16(block[4:]) == timeOnly && int(le.Uint32(block)) >= 8+8*v.Whole {
			v.readTimes(f, at+8, 1<<32)
			return
		}
	}
}
