package tiff

import (
	"slices"
)

// valuesAt returns where in the file an entry's values lie. The length is 0 if the entry holds them itself.
func (d *directory) valuesAt(entry []byte) (offset, length int64) {
	kind, count := int(d.load(entry[2:], 2)), d.load(entry[4:], d.offsetSize)
	if kind >= len(typeSizes) || count > d.Size() || count*int64(typeSizes[kind]) <= int64(d.offsetSize) {
		return 0, 0
	}
	return d.load(entry[4+d.offsetSize:], d.offsetSize), count * int64(typeSizes[kind])
}

// checkEnd makes sure that the zero which ends the chain at this directory was written, and is not one of those that
// damage has left at the file's end. Some programs do pad a whole file with zeros, and a last frame may be black.
func (d *directory) checkEnd() error {
	end := d.offset + int64(d.directorySize(len(d.entries)/d.entrySize()))
	lastEntry := end - int64(d.offsetSize+d.entrySize())
	if !d.Wiped(end-1) && !d.ZerosFrom(lastEntry) {
		return nil
	}
	if d.Wiped(lastEntry + 4) { // its count
		return d.WipedError("the rest of a directory")
	}
	used := end
	for entry := range slices.Chunk(d.entries, d.entrySize()) {
		offset, length := d.valuesAt(entry)
		used = max(used, offset+length)
	}
	if p, err := readPage(d); err == nil {
		for i, offset := range p.offsets {
			used = max(used, offset+p.sizes[i])
		}
	}
	if fewestTags := 4; d.Size()-used >= int64(d.directorySize(fewestTags)) {
		return d.WipedError("more pages")
	}
	return nil
}

// checkValues makes sure that the values which describe the page do not lie among such zeros.
func (d *directory) checkValues() error {
	if !d.Wiped(d.Size() - 1) {
		return nil
	}
	for entry := range slices.Chunk(d.entries, d.entrySize()) {
		offset, length := d.valuesAt(entry)
		switch tag(d.load(entry, 2)) {
		case tagDescription: // some programs put it last, and any part of it may be lost
			if n := int64(len(d.text(tagDescription, maxDescription))); n+1 < length && d.Wiped(offset+n) {
				return d.WipedError("its description")
			}
		case tagBitsPerSample, tagXResolution, tagYResolution, tagSoftware, tagColorMap, tagSampleFormat, tagJPEGTables:
			if length > 0 && d.Wiped(offset) {
				return d.WipedError("the values of a tag")
			}
		}
	}
	return nil
}
