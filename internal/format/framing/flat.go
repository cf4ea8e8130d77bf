package framing

import "bytes"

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
	overruns := f.overruns(int64(be.Uint32(f.read(5, 4))), 8, func(_ int64, h []byte) int64 {
		if kind := h[4] & 0x1F; kind != audio && kind != video && kind != script {
			return 0
		}
		return 15 + int64(be.Uint32(h[4:])&0xFFFFFF)
	})
	return Report{Cut: overruns}
}

func ogg(f *file) Report {
	const fixed = 27
	return Report{Cut: f.overruns(0, fixed+255, func(at int64, h []byte) int64 {
		if !f.starts(at, h, "OggS") {
			return 0
		}
		size := fixed + int64(h[fixed-1])
		for _, segment := range h[fixed:size] {
			size += int64(segment)
		}
		return size
	})}
}

// nut looks for the index, whose size is among the last bytes of a finished file.
func nut(f *file) Report {
	index := f.size - int64(be.Uint64(f.read(f.size-12, 8)))
	cut := string(f.read(index, 8)) != "NX\xDD\x67\x2F\x23\xE6\x4E"
	return Report{Cut: cut, Torn: cut}
}

func programStream(f *file) Report {
	const programEnd, pack = 0xB9, 0xBA
	cut := f.overruns(0, 14, func(at int64, h []byte) int64 {
		switch {
		case !f.starts(at, h, "\x00\x00\x01"):
			return 0
		case h[3] == programEnd:
			return 4
		case h[3] != pack:
			return 6 + int64(be.Uint16(h[4:]))
		case h[4]>>6 == 1: // MPEG-2's
			return 14 + int64(h[13]&7)
		}
		return 12
	})
	return Report{Cut: cut, Torn: cut} // frames take no heed of where the packets end
}

// transportStream looks at the last packets, since a capture may start anywhere. They may have 4 more bytes before them,
// or 16 after.
func transportStream(f *file) Report {
	const packet, sync, run = 188, 0x47, 5
	tail := f.read(f.size-(run+1)*204, (run+1)*204)
	// endsWith reports whether a run of packets ends with one whose sync byte is so far from the end.
	endsWith := func(distance, period int) bool {
		for i := range run {
			if tail[len(tail)-distance-i*period] != sync {
				return false
			}
		}
		return true
	}
	if endsWith(packet, packet) || endsWith(packet, 192) || endsWith(204, 204) {
		return Report{}
	}
	for _, period := range []int{packet, 192, 204} {
		for distance := 1; distance <= period; distance++ {
			if endsWith(distance, period) {
				return Report{Cut: true, Torn: f.endsInsideFrame(f.size-int64(distance), int64(period))}
			}
		}
	}
	return Report{}
}

// endsInsideFrame goes back from a transport stream's last packet to the video's last. A frame does not give its size,
// but is over if the next has begun, or if its packet had to be filled up.
func (f *file) endsInsideFrame(last, period int64) bool {
	const packet, begins, adapted, filler = 188, 0x40, 0x20, 0xFF
	for at := last; at >= 0 && f.err == nil; at -= period {
		switch p := f.read(at, packet); {
		case int(be.Uint16(p[1:])&0x1FFF) != f.ID || at+3 > f.size:
		case at+packet > f.size:
			return p[1]&begins == 0
		default:
			return p[3]&adapted == 0 || p[4] > 1 && p[min(4+int(p[4]), packet-1)] != filler
		}
	}
	return false
}
