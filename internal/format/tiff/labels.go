package tiff

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// ImageJ keeps what does not fit its description in blocks, whose sizes have a tag of their own. The first block is
// imageJMagic and then pairs of numbers: a kind of block, and how many of that kind follow.
const (
	imageJMagic = 0x494a494a // "IJIJ"
	labelBlock  = 0x6c61626c // "labl", a page's label in UTF-16
)

// sliceLabels returns the first line of the label of each of the first pages. It takes a copy of the directory, so that
// labels which cannot be fetched do not fail the pixels.
func sliceLabels(d directory) (labels []string) {
	data, _ := d.values(tagImageJBlocks, maxDescription)
	var blocks [][]byte
	for _, size := range d.numbers(tagImageJSizes, 1<<20) {
		if size > int64(len(data)) {
			return nil
		}
		blocks, data = append(blocks, data[:size]), data[size:]
	}
	if len(blocks) == 0 || len(blocks[0]) < 4 || d.load(blocks[0], 4) != imageJMagic {
		return nil
	}
	for kinds, rest := blocks[0][4:], blocks[1:]; len(kinds) >= 8; kinds = kinds[8:] {
		n := min(d.load(kinds[4:], 4), int64(len(rest)))
		if d.load(kinds, 4) == labelBlock {
			for _, block := range rest[:n] {
				labels = append(labels, d.firstLine(block))
			}
		}
		rest = rest[n:]
	}
	return labels
}

func (f file) firstLine(utf16Text []byte) string {
	var units []uint16
	for b := utf16Text; len(b) >= 2 && f.load(b, 2) != '\n'; b = b[2:] {
		units = append(units, uint16(f.load(b, 2)))
	}
	return strings.TrimSpace(string(utf16.Decode(units)))
}

// numbering is how Bio-Formats starts a label, as in "c:1/2 z:3/9 - cells.czi". It names no channel.
var numbering = regexp.MustCompile(`^[czt]:\d+/\d+`)

// channelNames returns the labels if they are names of channels: each channel's pages have one label, and no two channels the same.
func channelNames(labels []string, g grid) []string {
	if len(labels) < g.size('C') || g.size('C') == 1 {
		return nil
	}
	names := make([]string, g.size('C'))
	for page, label := range labels[:min(len(labels), g.pages())] {
		switch name := &names[g.position(page, 'C')]; {
		case label == "":
		case numbering.MatchString(label), *name != "" && *name != label:
			return nil
		default:
			*name = label
		}
	}
	if sorted := slices.Sorted(slices.Values(names)); sorted[0] == "" || len(slices.Compact(sorted)) < len(names) {
		return nil
	}
	return names
}

// labelBlocks returns the blocks that label each page of a part of the series with its channel's name, if it has one.
func (s series) labelBlocks(part box) (blocks [][]byte) {
	if s.names == nil {
		return nil
	}
	header, _ := binary.Append(nil, binary.LittleEndian, []uint32{imageJMagic, labelBlock, uint32(part.pages())}) // numbers cannot fail
	blocks = append(blocks, header)
	for page := range part.pages() {
		label, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(s.names[part.firstChannel+part.position(page, 'C')])))
		blocks = append(blocks, label)
	}
	return blocks
}
