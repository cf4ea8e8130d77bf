package stdcodec

import (
	"bytes"
	"math/bits"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// A meanDecoder decodes a progressive image's scans of DC coefficients, which are the blocks' means (T.81, G.1.2.1).
type meanDecoder struct {
	tables   [16][]byte // the number of codes of each length from 1 to 16, and then their symbols
	interval int        // the units between restart markers, or 0

	coded   []byte
	current byte
	left    int // of current's bits
	damaged bool
}

// define takes the DC tables from a segment of Huffman tables.
func (d *meanDecoder) define(body []byte) error {
	for len(body) > 0 {
		size := 1 + 16
		for _, count := range body[1:min(size, len(body))] {
			size += int(count)
		}
		if size > len(body) {
			return raster.Corruptf("a Huffman table has the wrong length")
		}
		if number := int(body[0]); number < len(d.tables) {
			d.tables[number] = body[1:size]
		}
		body = body[size:]
	}
	return nil
}

func (d *meanDecoder) decode(s segment, planes []*component) error {
	first, approximation := planes[0], s.body[len(s.body)-1]
	refining, shift := approximation>>4 != 0, approximation&15
	across, down := first.stride/first.across, len(first.means)/first.stride/first.down
	if len(planes) == 1 { // a unit is then one block, and there are none past the edge
		alone := *first
		alone.across, alone.down = 1, 1
		planes, across, down = []*component{&alone}, divideUp(first.width, 8), divideUp(first.height, 8)
	}
	d.coded, d.left = s.coded, 0
	previous := make([]int32, len(planes))
	for unit := 0; unit < across*down && !d.damaged; unit++ {
		if d.interval > 0 && unit > 0 && unit%d.interval == 0 {
			d.restart(unit/d.interval - 1)
			clear(previous)
		}
		for i, c := range planes {
			for block := range c.across * c.down {
				mean := &c.means[(unit/across*c.down+block/c.across)*c.stride+unit%across*c.across+block%c.across]
				if refining {
					*mean |= d.bits(1) << shift
				} else {
					previous[i] += d.difference(d.tables[s.body[2+2*i]>>4])
					*mean = previous[i] << shift
				}
			}
		}
	}
	if d.damaged {
		return raster.Corruptf("a scan ends early, or has a wrong code")
	}
	return nil
}

func (d *meanDecoder) restart(number int) {
	var found bool
	_, d.coded, found = bytes.Cut(d.coded, []byte{0xff, byte(firstRestart + number%8)})
	d.left, d.damaged = 0, d.damaged || !found
}

func (d *meanDecoder) bits(n int) (v int32) {
	for range n {
		if d.left == 0 {
			switch {
			case len(d.coded) > 0 && d.coded[0] != 0xff:
				d.current, d.coded = d.coded[0], d.coded[1:]
			case bytes.HasPrefix(d.coded, []byte{0xff, 0}):
				d.current, d.coded = 0xff, d.coded[2:]
			default:
				d.damaged = true
			}
			d.left = 8
		}
		d.left--
		v = v<<1 | int32(d.current>>d.left&1)
	}
	return v
}

// difference reads the code for a number of bits, and then the bits.
func (d *meanDecoder) difference(table []byte) int32 {
	rank, shorter := 0, 0 // among the codes of one length; and how many codes are shorter
	for _, count := range table[:min(16, len(table))] {
		if rank = rank<<1 | int(d.bits(1)); rank < int(count) {
			size := int(table[16+shorter+rank] & 15)
			v := d.bits(size)
			if v < 1<<size>>1 {
				v -= 1<<size - 1
			}
			return v
		}
		rank, shorter = rank-int(count), shorter+int(count)
	}
	d.damaged = true
	return 0
}

// appendMeans adds a scan of the component's means. A difference of n bits gets a code of 15−n ones and a zero,
// so that each takes just two bytes.
func (c *component) appendMeans(file []byte) []byte {
	table := append([]byte{0}, bytes.Repeat([]byte{1}, 16)...)
	for size := range byte(16) {
		table = append(table, 15-size)
	}
	var coded []byte
	var previous int32
	for y := range divideUp(c.height, 8) {
		for _, mean := range c.means[y*c.stride:][:divideUp(c.width, 8)] {
			v := mean - previous
			size := bits.Len32(uint32(max(v, -v)))
			if v < 0 {
				v += 1<<size - 1
			}
			coded, previous = be.AppendUint16(coded, uint16(0xfffe)<<size|uint16(v)), mean
		}
	}
	file = segment{marker: huffmanTables, body: table}.appendTo(file)
	return segment{scan, []byte{1, c.id, 0, 0, 0, 0}, bytes.ReplaceAll(coded, []byte{0xff}, []byte{0xff, 0})}.appendTo(file)
}
