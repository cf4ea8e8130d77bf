package mp4

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
)

// The boxes are those of ISO/IEC 14496-12 and -15. The library's own headers have no place for a duration or an aspect.

const highProfile = 100

var (
	fileType = box("ftyp", []byte("mp42"), uint32(1), []byte("isommp41mp42iso5avc1"))
	// spare keeps room for dataHeader.
	spare    = box("free", uint64(0))
	identity = [9]uint32{0: 1 << 16, 4: 1 << 16, 8: 1 << 30}
)

// box lays out fields of fixed sizes, and slices of them.
func box(kind string, fields ...any) []byte {
	b := append(make([]byte, 4), kind...)
	for _, field := range fields {
		var err error
		if b, err = binary.Append(b, binary.BigEndian, field); err != nil {
			panic(err)
		}
	}
	binary.BigEndian.PutUint32(b, uint32(len(b)))
	return b
}

// dataHeader starts a box of data whose whole size is given.
func dataHeader(size int64) []byte {
	if size > math.MaxUint32 {
		return binary.BigEndian.AppendUint64([]byte("\x00\x00\x00\x01mdat"), uint64(size))
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(size)), "mdat"...)
}

// timedBox is for the boxes that start with two dates, some fields and a duration. Past 6 hours, they need version 1.
func timedBox(kind string, flags uint32, before any, duration uint64, after ...any) []byte {
	if duration > math.MaxInt32 {
		return box(kind, append([]any{1<<24 | flags, [2]uint64{}, before, duration}, after...)...)
	}
	return box(kind, append([]any{flags, [2]uint32{}, before, uint32(duration)}, after...)...)
}

// An index says where and when the frames are. Each fragment's frames are one chunk.
type index struct {
	sizes, durations []uint32
	keys             []uint32    // the numbers of the keyframes, from 1
	offsets          []uint64    // of the chunks
	runs             [][3]uint32 // of chunks with equally many frames: the first's number, how many, and 1
}

func (x *index) add(chunk []*fmp4.Sample, offset int64) {
	for _, s := range chunk {
		x.sizes, x.durations = append(x.sizes, uint32(len(s.Payload))), append(x.durations, s.Duration)
		if !s.IsNonSyncSample {
			x.keys = append(x.keys, uint32(len(x.sizes)))
		}
	}
	x.offsets = append(x.offsets, uint64(offset))
	if n := uint32(len(chunk)); x.runs == nil || x.runs[len(x.runs)-1][1] != n {
		x.runs = append(x.runs, [3]uint32{uint32(len(x.offsets)), n, 1})
	}
}

func table[T any](kind string, rows []T) []byte { return box(kind, uint32(0), uint32(len(rows)), rows) }

// tables returns the boxes of the index, and the video's length in ticks.
func (x *index) tables() (boxes []any, duration uint64) {
	var times [][2]uint32 // so many frames of such a duration
	for _, d := range x.durations {
		if duration += uint64(d); times == nil || times[len(times)-1][1] != d {
			times = append(times, [2]uint32{0, d})
		}
		times[len(times)-1][0]++
	}
	boxes = []any{table("stts", times), table("stsc", x.runs), box("stsz", [2]uint32{}, uint32(len(x.sizes)), x.sizes)}
	if x.sizes == nil {
		return append(boxes, table("stco", x.offsets)), 0
	}
	return append(boxes, table("co64", x.offsets), table("stss", x.keys)), duration
}

// A description is what a player must know of the track before any frame.
type description struct {
	size, aspect image.Point
	decoder      []byte // the box that sets it up
}

func (d *description) setCodec(codec *codecs.H264) error {
	var sps h264.SPS
	if err := sps.Unmarshal(codec.SPS); err != nil {
		return fmt.Errorf("the encoder's parameter set: %w", err)
	}
	// A unit's length has four bytes, and there is one set of each kind.
	fields := []any{byte(1), codec.SPS[1:4], []byte{0xFF, 0xE1}, uint16(len(codec.SPS)), codec.SPS, byte(1), uint16(len(codec.PPS)), codec.PPS}
	if sps.ProfileIdc >= highProfile {
		fields = append(fields, []byte{0xFD, 0xF8, 0xF8, 0}) // 4:2:0 and 8 bits
	}
	d.size, d.decoder = image.Pt(sps.Width(), sps.Height()), box("avcC", fields...)
	return nil
}

// movie returns the header of an ordinary file or, if the index is empty, that of a fragmented one.
func (d *description) movie(x *index) []byte {
	const (
		enabled      = 3
		noLanguage   = 0x55C4
		dotsPerInch  = 72 << 16
		colourDepth  = 24
		inThisFile   = 1
		normalSpeed  = 1 << 16
		normalVolume = 1 << 8
	)
	var aspect, fragmented []byte
	shownWidth := int64(d.size.X) << 16
	if d.aspect.X != d.aspect.Y {
		aspect = box("pasp", uint32(d.aspect.X), uint32(d.aspect.Y))
		shownWidth = min(shownWidth*int64(d.aspect.X)/int64(d.aspect.Y), math.MaxInt32)
	}
	if x.sizes == nil {
		fragmented = box("mvex", box("trex", [6]uint32{1: track, 2: 1}))
	}
	entry := box("avc1", [6]byte{}, uint16(1), [16]byte{}, uint16(d.size.X), uint16(d.size.Y), [3]uint32{dotsPerInch, dotsPerInch},
		uint16(1), [32]byte{}, [2]int16{colourDepth, -1}, d.decoder, aspect)
	tables, duration := x.tables()
	return box("moov",
		timedBox("mvhd", 0, uint32(ticksPerSecond), duration, uint32(normalSpeed), uint16(normalVolume), [10]byte{}, identity, [24]byte{}, uint32(track+1)),
		box("trak",
			timedBox("tkhd", enabled, [2]uint32{track}, duration, [16]byte{}, identity, uint32(shownWidth), uint32(d.size.Y<<16)),
			box("mdia",
				timedBox("mdhd", 0, uint32(ticksPerSecond), duration, [2]uint16{noLanguage}),
				box("hdlr", [2]uint32{}, []byte("vide"), [12]byte{}, []byte("VideoHandler\x00")),
				box("minf",
					box("vmhd", [3]uint32{1}),
					box("dinf", box("dref", [2]uint32{0, 1}, box("url ", uint32(inThisFile)))),
					box("stbl", append([]any{box("stsd", [2]uint32{0, 1}, entry)}, tables...)...)))),
		fragmented)
}
