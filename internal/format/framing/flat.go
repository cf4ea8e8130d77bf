package framing

import (
	"bytes"
	"math"
)

// This file has the containers that are one row of parts.

func y4m(f *file) (r Report) {
	const longestLine = 256
	start := int64(bytes.IndexByte(f.read(0, longestLine), '\n') + 1)
	r.Cut = f.size != f.walk(start, longestLine, func(at int64, h []byte) int64 {
		line := int64(bytes.IndexByte(h, '\n') + 1)
		if line == 0 || !f.starts(at, h, "FRAME") {
			return 0
		}
		if at+line+f.FirstSize <= f.size {
			r.Whole++
		}
		return line + f.FirstSize
	})
	return r
}

// gif does without the last byte, which some programs leave out.
func gif(f *file) (r Report) {
	const extension, picture = 0x21, 0x2C
	palette := func(flags byte) int64 { return int64(flags>>7) * 6 << (flags & 7) }
	var last []byte
	end := f.walk(13+palette(f.read(10, 1)[0]), 10, func(at int64, h []byte) int64 {
		blocks := at + 2
		if last = h; h[0] == picture {
			blocks = at + 11 + palette(h[9])
		} else if h[0] != extension {
			return 0
		}
		// Each block starts with its size, and an empty one is the last.
		next := 1 + f.walk(blocks, 1, func(_ int64, size []byte) int64 { return int64(size[0]) + int64(min(size[0], 1)) })
		if h[0] == picture && next <= f.size {
			r.Whole++
		}
		return next - at
	})
	const control = 0xF9 // which announces a picture
	r.Cut = end > f.size || end == f.size && len(last) > 0 && last[0] == extension && last[1] == control
	return r
}

func dv(f *file) Report {
	if f.FirstSize == 0 {
		return Report{}
	}
	return Report{Cut: f.size%f.FirstSize != 0, Whole: int(f.size / f.FirstSize)}
}

func ivf(f *file) (r Report) {
	var latest uint64
	r.Cut = f.overruns(32, 12, func(at int64, h []byte) int64 {
		size := 12 + int64(le.Uint32(h))
		if at+size <= f.size {
			latest = le.Uint64(h[4:])
			r.Whole++
		}
		return size
	})
	// The header has the number of frames or that of the clock's ticks, so it tells only where they are the same.
	if length := int(le.Uint32(f.read(24, 4))); latest+1 == uint64(r.Whole) && length > r.Whole && length < 1<<30 {
		r.Cut, r.Declared = true, length
	}
	return r
}

func flv(f *file) Report {
	const audio, video, script = 8, 9, 18
	// Each tag is counted from the four bytes before it, which repeat the size of the one before.
	end := f.walk(int64(be.Uint32(f.read(5, 4))), 8, func(_ int64, h []byte) int64 {
		if kind := h[4] & 0x1F; kind != audio && kind != video && kind != script {
			return 0
		}
		return 15 + int64(be.Uint32(h[4:])&0xFFFFFF)
	})
	var promised float64 // by the first tag, if the file was finished
	if _, number, _ := bytes.Cut(f.read(0, 4096), []byte("\x00\x08filesize\x00")); len(number) >= 8 {
		promised = math.Float64frombits(be.Uint64(number))
	}
	return Report{Cut: end > f.size || promised > float64(f.size)}
}

// ogg wants a page that ends a stream to be the last.
func ogg(f *file) Report {
	const fixed, endsStream = 27, 4
	var ended bool
	overruns := f.overruns(0, fixed+255, func(at int64, h []byte) int64 {
		if !f.starts(at, h, "OggS") {
			return 0
		}
		ended = h[5]&endsStream != 0
		size := fixed + int64(h[fixed-1])
		for _, segment := range h[fixed:size] {
			size += int64(segment)
		}
		return size
	})
	return Report{Cut: overruns || !ended}
}

// nut looks for the index, whose size is among the last bytes of a finished file.
func nut(f *file) Report {
	index := f.size - int64(be.Uint64(f.read(f.size-12, 8)))
	cut := string(f.read(index, 8)) != "NX\xDD\x67\x2F\x23\xE6\x4E"
	return Report{Cut: cut, Torn: cut}
}

func programStream(f *file) Report {
	const programEnd, pack, padding = 0xB9, 0xBA, 0xBE
	var last byte
	cut := f.overruns(0, 14, func(at int64, h []byte) int64 {
		if !f.starts(at, h, "\x00\x00\x01") {
			return 0
		}
		switch last = h[3]; {
		case h[3] == programEnd:
			return 4
		case h[3] != pack:
			return 6 + int64(be.Uint16(h[4:]))
		case h[4]>>6 == 1: // MPEG-2's
			return 14 + int64(h[13]&7)
		}
		return 12
	})
	if cut || last == programEnd || last == padding {
		return Report{Cut: cut, Torn: cut}
	}
	// Frames take no heed of where the packets end.
	const size, noTimes = 250, 0x0F
	return Report{Sequels: sequels(6+size, 0, 0, 0, 1, byte(f.ID), 0, size, noTimes)}
}
