package tiff

import (
	"bytes"
	"math"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// maxEntries is far more than any real directory has.
const maxEntries = 4096

type file struct {
	raster.File
	variant
	bigEndian bool
	// measured is set for the files of microscopy's programs, in which a palette only says how to show the samples.
	measured bool
}

func (f file) load(b []byte, size int) int64 {
	return int64(min(raster.Load(b, size, f.bigEndian), math.MaxInt64))
}

// A directory is the tags of one page. Values are fetched on demand, and the first failure to do so stays in err.
type directory struct {
	file
	offset, next int64
	buffer       []byte
	entries      []byte
	err          error
}

// read moves to the directory at offset.
func (d *directory) read(offset int64) error {
	cutOff := func() error {
		return raster.Corruptf("the directory at byte %d does not fit in the file's %d bytes", offset, d.Size())
	}
	if !d.Holds(offset, int64(d.countSize)) {
		return cutOff()
	}
	fill := func(n int) error {
		if n > cap(d.buffer) {
			d.buffer = make([]byte, n)
		}
		d.buffer = d.buffer[:min(int64(n), d.Size()-offset)]
		return d.Fill(d.buffer, offset)
	}
	// Guess the size, so that most directories take one call.
	if err := fill(d.directorySize(32)); err != nil {
		return err
	}
	count := d.load(d.buffer, d.countSize)
	if count == 0 && d.Wiped(offset) {
		return d.WipedError("a directory")
	}
	if count == 0 || count > maxEntries {
		return raster.Corruptf("the directory at byte %d claims %d tags", offset, count)
	}
	size := d.directorySize(int(count))
	if !d.Holds(offset, int64(size)) {
		return cutOff()
	}
	if size > len(d.buffer) {
		if err := fill(size); err != nil {
			return err
		}
	}
	end := size - d.offsetSize
	d.offset, d.next, d.entries, d.err = offset, d.load(d.buffer[end:], d.offsetSize), d.buffer[d.countSize:end], nil
	return nil
}

// find returns the size of a tag's values, how many there are, and the field that holds them or their offset.
func (d *directory) find(t tag) (size int, count int64, field []byte) {
	for e := d.entries; len(e) > 0; e = e[d.entrySize():] {
		if tag(d.load(e, 2)) != t {
			continue
		}
		if kind := int(d.load(e[2:], 2)); kind < len(typeSizes) && typeSizes[kind] > 0 {
			return typeSizes[kind], d.load(e[4:], d.offsetSize), e[4+d.offsetSize : d.entrySize()]
		}
	}
	return 1, 0, nil
}

func (d *directory) count(t tag) int64 {
	_, count, _ := d.find(t)
	return count
}

// values returns up to limit of a tag's values, valid until the next read, and the size of each.
func (d *directory) values(t tag, limit int) (b []byte, size int) {
	size, count, field := d.find(t)
	length := min(count, int64(limit)) * int64(size)
	if count <= int64(len(field)/size) {
		return field[:length], size
	}
	offset := d.load(field, d.offsetSize)
	if d.err == nil && !d.Holds(offset, length) {
		d.err = raster.Corruptf("the values of tag %d lie past the end of the file", t)
	}
	if d.err != nil {
		return nil, size
	}
	b = make([]byte, length)
	d.err = d.Fill(b, offset)
	return b, size
}

// number returns a tag's first value, which it caps so that products of two cannot overflow.
func (d *directory) number(t tag, fallback int) int {
	b, size := d.values(t, 1)
	if len(b) == 0 {
		return fallback
	}
	return int(min(d.load(b, size), math.MaxInt32))
}

func (d *directory) numbers(t tag, limit int) []int64 {
	b, size := d.values(t, limit)
	numbers := make([]int64, len(b)/size)
	for i := range numbers {
		numbers[i] = d.load(b[i*size:], size)
	}
	return numbers
}

func (d *directory) text(t tag, limit int) string {
	b, _ := d.values(t, limit)
	b, _, _ = bytes.Cut(b, []byte{0})
	return string(b)
}

func (d *directory) rational(t tag) rational {
	b, _ := d.values(t, 1)
	if len(b) != 8 {
		return rational{}
	}
	return rational{uint32(d.load(b, 4)), uint32(d.load(b[4:], 4))}
}

// preview reports whether the page is a reduced copy of another, or its transparency mask.
func (d *directory) preview() bool {
	const reduced, mask, oldReduced = 1, 4, 2
	return d.number(tagNewSubfileType, 0)&(reduced|mask) != 0 || d.number(tagSubfileType, 0) == oldReduced
}
