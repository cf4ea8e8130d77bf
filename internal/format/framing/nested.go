package framing

import (
	"bytes"
	"fmt"
	"math/bits"
)

// This file has the containers whose parts hold other parts.

// mp4 looks at the boxes that frames need. Some cameras put data of their own after the last.
func mp4(f *file) (r Report) {
	var last string
	end := f.walk(0, 16, func(_ int64, h []byte) int64 {
		last = string(h[4:8])
		r.Fragmented = r.Fragmented || last == "moof"
		if size := be.Uint32(h); size != 1 {
			return int64(size)
		}
		return int64(be.Uint64(h[8:]))
	})
	r.Cut = last == "moof" || last == "mdat" && end > f.size
	return r
}

// avi counts the video's chunks, against the number in its header.
func avi(f *file) (r Report) {
	streams, number := 0, fmt.Sprintf("%02d", f.Index)
	var last string
	var promised int
	end := f.walk(0, 8, func(at int64, h []byte) int64 {
		if bytes.ContainsFunc(h[:4], func(c rune) bool { return c < ' ' || c > '~' }) {
			return 0
		}
		size := int64(le.Uint32(h[4:]))
		switch last = string(h[:4]); {
		case last == "RIFF" || last == "LIST":
			return 12
		case last == "strh":
			if streams++; streams == f.Index+1 {
				promised = int(le.Uint32(f.read(at+8+32, 4)))
			}
		case last[:2] != number || last[2:] == "pc" || at+8+size > f.size: // pc is a change of palette
		case size == 0:
			r.Empty++
		default:
			r.Whole++
		}
		if at+8+size == f.size {
			return 8 + size
		}
		return 8 + size + size%2
	})
	switch {
	case last == "idx1": // which follows the last frame
	case promised >= 1<<30 || promised == 0 || promised < r.Whole+r.Empty: // it was written to a pipe, or never finished
		r.Cut = end > f.size
	default:
		// Past anything that is no chunk, FFmpeg may find more frames by the index.
		r.Declared = promised - r.Empty
		r.Cut = r.Whole < r.Declared && end > f.size-8
	}
	return r
}

// matroska wants the clusters to be whole, and the segment too unless what follows the clusters has begun.
func matroska(f *file) Report {
	const segment, cluster, cues, tags = 0x18538067, 0x1F43B675, 0x1C53BB6B, 0x1254C367
	var segmentEnd int64
	var inFrames, afterFrames bool
	end := f.walk(0, 12, func(at int64, h []byte) int64 {
		idSize := bits.LeadingZeros8(h[0]) + 1
		if idSize > 4 {
			return 0
		}
		id, sizeSize := be.Uint32(h)>>(32-8*idSize), bits.LeadingZeros8(h[idSize])+1
		if inFrames {
			afterFrames = id == cues || id == tags || afterFrames && id != cluster
		}
		if at+int64(idSize) >= f.size {
			return int64(idSize) + 1
		} else if sizeSize > 8 {
			return 0
		}
		unknown := int64(1)<<(7*sizeSize) - 1
		header, size := int64(idSize+sizeSize), int64(be.Uint64(h[idSize:])>>(64-8*sizeSize))&unknown
		if id == segment && size != unknown {
			segmentEnd = at + header + size
		}
		if inFrames = inFrames || id == cluster; id == segment || size == unknown {
			return header // what it holds follows
		}
		if at >= segmentEnd && segmentEnd > 0 {
			afterFrames = true // it is no part of the video
		}
		return header + size
	})
	return Report{Cut: !afterFrames && (end > f.size || end < segmentEnd)}
}

// asf looks at the object of data, which follows that of the header.
func asf(f *file) Report {
	data := int64(le.Uint64(f.read(16, 8)))
	size := int64(le.Uint64(f.read(data+16, 8)))
	return Report{Cut: size > f.size-data, Torn: size > f.size-data}
}

// mxf looks for the footer, which the header points to if it was written last.
func mxf(f *file) Report {
	const partition, footer = "\x06\x0E\x2B\x34\x02\x05\x01\x01\x0D\x01\x02\x01\x01", 4
	var promised, reached bool
	overruns := f.overruns(0, 25, func(at int64, h []byte) int64 {
		if !f.starts(at, h, partition[:4]) {
			return 0
		}
		header, size := int64(17), int64(h[16])
		if n := size - 0x80; n > 0 && n <= 8 {
			header, size = header+n, int64(be.Uint64(h[17:])>>(64-8*n))
		}
		if string(h[:len(partition)]) == partition {
			reached = reached || h[len(partition)] == footer
			promised = promised || at == 0 && be.Uint64(f.read(header+24, 8)) >= uint64(f.size)
		}
		return header + size
	})
	return Report{Cut: !reached && (overruns || promised)}
}
