package raster

import (
	"bytes"
	"fmt"
	"sort"
)

// A crash or an interrupted copy can leave a file at its full length, with zeros in place of its last blocks.
const diskBlock = 4096

// ZerosFrom reports whether the file has bytes at offset and after it, and only zeros.
func (f File) ZerosFrom(offset int64) bool {
	if !f.Holds(offset, 1) {
		return false
	}
	for ; offset < f.Size(); offset += diskBlock {
		if f.usedIn(offset) != 0 {
			return false
		}
	}
	return true
}

// Wiped reports whether the file is zeros from the start of the disk block that holds offset.
func (f File) Wiped(offset int64) bool {
	return f.Holds(offset, 1) && f.ZerosFrom(offset-offset%diskBlock)
}

// usedIn returns the length of a block less the zeros at its end. One that cannot be read counts as full.
func (f File) usedIn(offset int64) int {
	block := make([]byte, min(diskBlock, f.Size()-offset))
	if f.Fill(block, offset) != nil {
		return diskBlock
	}
	return len(bytes.TrimRight(block, "\x00"))
}

// WipedError is the error for a file in which something that is needed lies among the zeros at its end.
func (f File) WipedError(what string) error {
	return Corruptf("the file ends in zeros where %s should be, as after a crash or an interrupted copy", what)
}

// WipedNote returns a note if the file's data gives way to zeros just where a disk block ends, and otherwise "".
// Samples have no checksum, so it could also be a black part of the picture, though seldom at such a place.
func (f File) WipedNote() string {
	const fewestZeros, largestSample = 32, 4
	if !f.ZerosFrom(f.Size() - fewestZeros) {
		return ""
	}
	blocks := int((f.Size() + diskBlock - 1) / diskBlock)
	start := diskBlock * int64(sort.Search(blocks, func(i int) bool { return f.usedIn(int64(i)*diskBlock) == 0 }))
	if start == 0 || f.Size()-start < fewestZeros || f.usedIn(start-diskBlock) <= diskBlock-largestSample || !f.ZerosFrom(start) {
		return ""
	}
	return fmt.Sprintf("the file is all zeros from byte %d of %d, as after a crash or an interrupted copy; "+
		"if its last rows or frames should not be black, it is damaged", start, f.Size())
}
