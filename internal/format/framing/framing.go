// Package framing tells whether a video file is cut off, from the sizes that its container gives to its own parts.
// FFmpeg takes the end of many such files for the end of the video, and says nothing.
package framing

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math/rand/v2"
)

// A Report is what a container's framing shows.
type Report struct {
	// Cut is set if the file ends, or stops making sense, where more frames were meant to be.
	Cut bool
	// Torn is set if it may end inside a frame, whose start FFmpeg will then take for all of it.
	Torn bool
	// Sequels is set if only a decoder can tell whether the last frame is whole. Each is a different way for the file to go on
	// with more of that frame, which changes nothing if it is.
	Sequels [2][]byte
	// Whole is the number of whole frames, and Declared the number meant. Either is 0 if the framing does not show it.
	Whole, Declared int
	// Empty is the number of frames that have a place but no picture, as where a camera dropped one. Declared leaves them out.
	Empty int
	// Fragmented is set for an MP4 file whose header does not count all of its frames.
	Fragmented bool
}

// sequels returns packets of noise, with a header at one place in them. The noise has no zeros, so it starts no new frame.
func sequels(size, at int, header ...byte) (packets [2][]byte) {
	noise := rand.New(rand.NewPCG(1, 2))
	for i := range packets {
		for range size {
			packets[i] = append(packets[i], byte(1+noise.IntN(255)))
		}
		copy(packets[i][at:], header)
	}
	return packets
}

// inspectors go by the first of FFmpeg's names for a container. Bare streams have no framing.
var inspectors = map[string]func(*file) Report{
	"asf": asf, "avi": avi, "dv": dv, "flv": flv, "gif": gif, "ivf": ivf, "matroska": matroska, "mov": mp4, "mpeg": programStream,
	"mpegts": transportStream, "mxf": mxf, "nut": nut, "ogg": ogg, "yuv4mpegpipe": y4m,
}

// A Stream is the video in a file, as FFmpeg has found it.
type Stream struct {
	Container string
	Index     int   // among the file's streams
	ID        int   // the container's own number for it
	FirstSize int64 // of a frame, in bytes
}

// Inspect reads the headers of a file's parts.
func Inspect(ctx context.Context, r io.ReaderAt, size int64, s Stream) (Report, error) {
	inspect := inspectors[s.Container]
	if inspect == nil {
		return Report{}, nil
	}
	f := &file{Stream: s, ctx: ctx, r: r, size: size}
	report := inspect(f)
	return report, f.err
}

var le, be = binary.LittleEndian, binary.BigEndian

// A file reads as zeros outside itself, and after a failure.
type file struct {
	Stream
	ctx  context.Context
	r    io.ReaderAt
	size int64
	err  error
}

func (f *file) read(at int64, n int) []byte {
	b := make([]byte, n)
	if f.err == nil {
		f.err = context.Cause(f.ctx)
	}
	if f.err == nil && at >= 0 && at < f.size {
		if _, err := f.r.ReadAt(b, at); err != io.EOF {
			f.err = err
		}
	}
	return b
}

// withoutZeros returns the size that the file would have without the zeros at its end.
func (f *file) withoutZeros() int64 {
	const block = 64 << 10
	for at := f.size / block * block; at >= 0 && f.err == nil; at -= block {
		if n := len(bytes.TrimRight(f.read(at, block), "\x00")); n > 0 {
			return at + int64(n)
		}
	}
	return 0
}

// walk goes from part to part. length is given a part's place and its first bytes, and returns its whole length, or 0 if
// it is no part. walk returns where it stopped, which is past the end if a part is cut off.
func (f *file) walk(at int64, headerSize int, length func(at int64, header []byte) int64) int64 {
	for at < f.size && f.err == nil {
		n := length(at, f.read(at, headerSize))
		if n <= 0 {
			break
		}
		at += min(n, f.size)
	}
	return at
}

// overruns reports whether a part is cut off. What follows the last part may be anything.
func (f *file) overruns(at int64, headerSize int, length func(at int64, header []byte) int64) bool {
	return f.walk(at, headerSize, length) > f.size
}

// starts reports whether a part begins with its mark, or with as much of that as the file has room for.
func (f *file) starts(at int64, header []byte, mark string) bool {
	n := min(int64(len(mark)), f.size-at)
	return string(header[:n]) == mark[:n]
}
