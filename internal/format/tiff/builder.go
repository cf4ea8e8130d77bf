package tiff

import (
	"encoding/binary"
	"slices"

	"github.com/pixlane/pixlane/pixel"
)

func appendUint(b []byte, v uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(b, v)[:len(b)+size]
}

func (v variant) header(firstDirectory int64) []byte {
	magic := "II*\x00"
	if v == bigTIFF {
		magic = "II+\x00\x08\x00\x00\x00"
	}
	b := make([]byte, headerSize)
	binary.LittleEndian.PutUint64(b[copy(b, magic):], uint64(firstDirectory))
	return b
}

// A builder lays out directories, each followed by the values that do not fit in it. It reuses its memory.
type builder struct {
	variant
	entries     []entry
	values, out []byte
}

type entry struct {
	tag         tag
	kind, count int
}

// describe adds the tags of a page of one strip. Tags must go in ascending order.
func (b *builder) describe(l look, pixels int64, description string) {
	samples, t := l.format.Layout().Samples(), l.format.Type()
	photometric, sampleFormat, offsetType := blackIsZero, 1, typeLong
	if samples > 1 {
		photometric = rgb
	}
	switch t {
	case pixel.Int16:
		sampleFormat = 2
	case pixel.Float32:
		sampleFormat = 3
	}
	if b.variant == bigTIFF {
		offsetType = typeLong8
	}
	r := l.resolution
	if r.unit == 0 {
		r = resolution{x: rational{1, 1}, y: rational{1, 1}, unit: noUnit}
	}
	b.add(tagWidth, typeLong, 1, l.width)
	b.add(tagHeight, typeLong, 1, l.height)
	b.add(tagBitsPerSample, typeShort, samples, 8*t.Size())
	b.add(tagCompression, typeShort, 1, none)
	b.add(tagPhotometric, typeShort, 1, photometric)
	if description != "" {
		b.addText(tagDescription, description)
	}
	b.add(tagStripOffsets, offsetType, 1, int(pixels))
	b.add(tagSamplesPerPixel, typeShort, 1, samples)
	b.add(tagRowsPerStrip, typeLong, 1, l.height)
	b.add(tagStripByteCounts, offsetType, 1, int(l.size()))
	if l.white != 0 {
		b.add(tagMaxSampleValue, typeShort, samples, int(l.white))
	}
	b.add(tagXResolution, typeRational, 1, int(r.x[1])<<32|int(r.x[0]))
	b.add(tagYResolution, typeRational, 1, int(r.y[1])<<32|int(r.y[0]))
	b.add(tagPlanarConfig, typeShort, 1, 1)
	b.add(tagResolutionUnit, typeShort, 1, int(r.unit))
	b.addText(tagSoftware, software)
	if samples == 4 {
		b.add(tagExtraSamples, typeShort, 1, straightAlpha)
	}
	b.add(tagSampleFormat, typeShort, samples, sampleFormat)
}

// add adds a tag that has count copies of a value.
func (b *builder) add(t tag, kind, count, value int) {
	b.entries = append(b.entries, entry{t, kind, count})
	for range count {
		b.values = appendUint(b.values, uint64(value), typeSizes[kind])
	}
}

func (b *builder) addText(t tag, text string) {
	b.entries = append(b.entries, entry{t, typeASCII, len(text) + 1})
	b.values = append(append(b.values, text...), 0)
}

// addLabels adds ImageJ's blocks, if there are any.
func (b *builder) addLabels(blocks [][]byte) {
	if blocks == nil {
		return
	}
	for _, block := range blocks {
		b.values = appendUint(b.values, uint64(len(block)), typeSizes[typeLong])
	}
	data := slices.Concat(blocks...)
	b.entries = append(b.entries, entry{tagImageJSizes, typeLong, len(blocks)}, entry{tagImageJBlocks, typeByte, len(data)})
	b.values = append(b.values, data...)
}

// finish returns the bytes that go at offset, valid until the next call. Unless last, the next directory follows them.
func (b *builder) finish(offset int64, last bool) []byte {
	size, values := b.directorySize(len(b.entries)), b.values
	b.out = slices.Grow(b.out[:0], size)[:size]
	clear(b.out)
	at := 0
	put := func(v, size int) {
		var field [8]byte
		at += copy(b.out[at:], appendUint(field[:0], uint64(v), size))
	}
	put(len(b.entries), b.countSize)
	for _, e := range b.entries {
		put(int(e.tag), 2)
		put(e.kind, 2)
		put(e.count, b.offsetSize)
		n := e.count * typeSizes[e.kind]
		if n <= b.offsetSize {
			copy(b.out[at:], values[:n])
			at += b.offsetSize
		} else {
			put(int(offset)+len(b.out), b.offsetSize)
			if b.out = append(b.out, values[:n]...); n%2 == 1 {
				b.out = append(b.out, 0) // offsets must be even
			}
		}
		values = values[n:]
	}
	if !last {
		put(int(offset)+len(b.out), b.offsetSize)
	}
	b.entries, b.values = b.entries[:0], b.values[:0]
	return b.out
}
