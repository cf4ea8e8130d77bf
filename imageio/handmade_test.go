package imageio_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
)

// This file builds small files byte by byte, without the code under test.

var le, be = binary.LittleEndian, binary.BigEndian

// pack joins fixed-size values and byte slices.
func pack(order binary.ByteOrder, fields ...any) (b []byte) {
	for _, field := range fields {
		var err error
		if b, err = binary.Append(b, order, field); err != nil {
			panic(err)
		}
	}
	return b
}

// tags maps TIFF tags to their values. Text takes a value for each byte.
type tags map[uint16][]uint32

// tiffData is the offset of the pixels in a file from tiffFile.
const tiffData = 512

// tiffFile returns a page of one gray8 strip, unless changes say otherwise. Its directory is at offset 8.
func tiffFile(order binary.ByteOrder, width, height uint32, changes tags, data []byte, next uint32) []byte {
	all := tags{256: {width}, 257: {height}, 258: {8}, 262: {1}, 273: {tiffData}, 279: {uint32(len(data))}}
	maps.Copy(all, changes)
	magic := []byte("II")
	if order == be {
		magic = []byte("MM")
	}
	b, extra := pack(order, magic, uint16(42), uint32(8), uint16(len(all))), []byte{}
	for _, tag := range slices.Sorted(maps.Keys(all)) {
		kind, value := uint16(4), pack(order, all[tag])
		if tag == 270 {
			kind, value = 2, nil
			for _, c := range all[tag] {
				value = append(value, byte(c))
			}
		}
		if len(value) > 4 {
			value, extra = pack(order, uint32(14+12*len(all)+len(extra))), append(extra, value...)
		}
		b = append(b, pack(order, tag, kind, uint32(len(all[tag])), value)...)
	}
	b = append(b, pack(order, next, extra)...)
	return slices.Concat(b, make([]byte, tiffData-len(b)), data)
}

func text(s string) (values []uint32) {
	for _, c := range []byte(s + "\x00") {
		values = append(values, uint32(c))
	}
	return values
}

func deflated(data []byte) []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write(data)
	w.Close()
	return b.Bytes()
}

// bmpFile has the 40-byte header, which table (a palette or masks) follows.
func bmpFile(width, height int32, depth uint16, compression uint32, table []uint32, data ...byte) []byte {
	start := uint32(54 + 4*len(table))
	return pack(le, []byte("BM"), start+uint32(len(data)), uint32(0), start,
		uint32(40), width, height, uint16(1), depth, compression, [5]uint32{}, table, data)
}

func npyFile(dtype, shape string, data ...byte) []byte {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s), }\n", dtype, shape)
	return pack(le, []byte("\x93NUMPY\x01\x00"), uint16(len(header)), []byte(header), data)
}

// pngFile is gray8.
func pngFile(width, height uint32, rows ...byte) []byte {
	chunk := func(name string, data []byte) []byte {
		body := append([]byte(name), data...)
		return pack(be, uint32(len(data)), body, crc32.ChecksumIEEE(body))
	}
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"),
		chunk("IHDR", pack(be, width, height, [5]byte{8})), chunk("IDAT", deflated(rows)), chunk("IEND", nil))
}

// jpegHeader stops before the tables and the pixels.
func jpegHeader(width, height uint16, components uint8) []byte {
	b := pack(be, []byte("\xff\xd8\xff\xc0"), 8+3*uint16(components), uint8(8), height, width, components)
	for c := range components {
		b = append(b, c+1, 0x11, 0)
	}
	return append(b, "\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00"...)
}
