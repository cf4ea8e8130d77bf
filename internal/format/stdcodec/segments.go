package stdcodec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"regexp"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// The markers that start a JPEG file's segments, each after a byte of 0xff.
const (
	baselineFrame    = 0xc0
	progressiveFrame = 0xc2
	huffmanTables    = 0xc4
	firstRestart     = 0xd0
	lastRestart      = 0xd7
	scan             = 0xda
	quantization     = 0xdb
	restartInterval  = 0xdd
	exif             = 0xe1
)

const imageStart, imageEnd = "\xff\xd8", "\xff\xd9"

var be = binary.BigEndian

type segment struct {
	marker byte
	body   []byte
	coded  []byte // what follows a scan's header, with its restart markers
}

func (s segment) appendTo(b []byte) []byte {
	return append(append(be.AppendUint16(append(b, 0xff, s.marker), uint16(2+len(s.body))), s.body...), s.coded...)
}

func (s segment) isFrame() bool { return s.marker >= baselineFrame && s.marker <= progressiveFrame }

func (s segment) isRestartInterval() bool { return s.marker == restartInterval && len(s.body) == 2 }

// split returns an image's segments. Like other decoders, it passes over stray bytes between them.
func split(data []byte) (segments []segment, err error) {
	for data = data[min(len(data), len(imageStart)):]; ; {
		data = data[nextMarker(data):]
		if bytes.HasPrefix(data, []byte(imageEnd)) {
			return segments, nil
		}
		if len(data) < 4 || be.Uint16(data[2:]) < 2 || int(be.Uint16(data[2:])) > len(data)-2 {
			return nil, raster.Corruptf("the data ends early")
		}
		end := 2 + int(be.Uint16(data[2:]))
		s := segment{marker: data[1], body: data[4:end]}
		if data = data[end:]; s.marker == scan {
			s.coded = data[:nextMarker(data)]
			data = data[len(s.coded):]
		}
		segments = append(segments, s)
	}
}

// nextMarker returns where the next segment starts, or the length of data.
func nextMarker(data []byte) int {
	for at := 0; ; at++ {
		skip := bytes.IndexByte(data[at:], 0xff)
		if at += skip; skip < 0 || at+1 == len(data) {
			return len(data)
		}
		if next := data[at+1]; next != 0 && next != 0xff && !isRestart(next) {
			return at
		}
	}
}

func isRestart(marker byte) bool { return marker >= firstRestart && marker <= lastRestart }

// standardTables returns the Huffman tables of the standard's annex K, which webcams leave out of their frames.
// They are the ones that the standard library writes.
var standardTables = sync.OnceValue(func() segment {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // a buffer takes every write
	segments, _ := split(file.Bytes())
	return segments[slices.IndexFunc(segments, func(s segment) bool { return s.marker == huffmanTables })]
})

// turnedEntry is Exif's entry for the orientation, in either byte order, with any value but upright.
// A regexp reads bytes under 0x80 as themselves.
var turnedEntry = regexp.MustCompile(`\x01\x12\x00\x03\x00\x00\x00\x01\x00[\x02-\x08]|\x12\x01\x03\x00\x01\x00\x00\x00[\x02-\x08]\x00`)

// asksToBeTurned reads only the file's header. It stops at anything amiss, which is for the decoder to judge.
func asksToBeTurned(f raster.File) bool {
	var buffer [256]byte // enough for the start of Exif's first directory, whose entries are sorted
	for at := int64(len(imageStart)); ; at += 2 + int64(be.Uint16(buffer[2:])) {
		n, _ := f.ReadAt(buffer[:], at)
		if n < 4 || buffer[0] != 0xff || buffer[1] == scan {
			return false
		}
		if buffer[1] == exif && turnedEntry.Match(buffer[4:n]) {
			return true
		}
	}
}
