package framing

// A transport stream's packets have one size, but may have 4 more bytes before them, or 16 after.
const packet, timedPacket, guardedPacket, sync = 188, 192, 204, 0x47

var periods = []int{packet, timedPacket, guardedPacket}

// lead returns the number of bytes before a packet's sync byte.
func lead(period int) int {
	if period == timedPacket {
		return timedPacket - packet
	}
	return 0
}

// transportStream looks at the last packets, since a capture may start anywhere.
func transportStream(f *file) Report {
	const run = 5
	size := f.size
	if end := f.withoutZeros(); size-end >= guardedPacket { // as a crash leaves them
		size = end
	}
	tail := f.read(size-(run+1)*guardedPacket, (run+1)*guardedPacket)
	// endsWith reports whether a run of packets ends with one whose sync byte is so far from the end.
	endsWith := func(distance, period int) bool {
		for i := range run {
			if tail[len(tail)-distance-i*period] != sync {
				return false
			}
		}
		return true
	}
	for _, period := range periods {
		distance := period - lead(period)
		if !endsWith(distance, period) {
			continue
		}
		switch last := f.unendedFrame(size-int64(distance), size, period); {
		case last == nil:
			return Report{}
		case size < f.size:
			return Report{Cut: true, Torn: true}
		default: // the frame may just happen to fill its packet
			const onlyData = 0x10
			return Report{Sequels: sequels(period, lead(period), sync, last[1]&0x1F, last[2], onlyData|(last[3]+1)&0x0F)}
		}
	}
	for _, period := range periods {
		for distance := 1; distance <= period; distance++ {
			if endsWith(distance, period) {
				return Report{Cut: true, Torn: f.unendedFrame(size-int64(distance), size, period) != nil}
			}
		}
	}
	return Report{}
}

// unendedFrame goes back from the last packet to the video's last, and returns that unless its frame is plainly over. A frame
// does not give its size, but is over if the next has begun, or if its packet had to be filled up.
func (f *file) unendedFrame(last, size int64, period int) []byte {
	const begins, adapted, filler = 0x40, 0x20, 0xFF
	for at := last; at >= 0 && f.err == nil; at -= int64(period) {
		p := f.read(at, packet)
		if int(be.Uint16(p[1:])&0x1FFF) != f.ID || at+3 > size {
			continue
		}
		over := p[3]&adapted != 0 && (p[4] <= 1 || p[min(4+int(p[4]), packet-1)] == filler)
		if at+packet > size {
			// FFmpeg takes zeros for the rest of the packet.
			over = p[1]&begins != 0 && size == f.size
		}
		if over {
			return nil
		}
		return p
	}
	return nil
}
