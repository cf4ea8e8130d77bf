package framing

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
)

// Package video checks the reports on real files. On any others, each walk must end, and count no more frames than there are bytes.
func FuzzInspect(f *testing.F) {
	containers := slices.Sorted(maps.Keys(inspectors))
	starts := map[string]string{
		"avi":          "RIFF\x00\x00\x00\x00AVI strh\x00\x00\x00\x0000dc\x01\x00\x00\x00x",
		"flv":          "FLV\x01\x01\x00\x00\x00\x09\x00\x00\x00\x00\x09\x00\x00\x01\x00\x08filesize\x00",
		"gif":          "GIF89a\x01\x00\x01\x00\x00\x00\x00\x21\xF9\x00\x2C",
		"matroska":     "\x18\x53\x80\x67\xFF\x1F\x43\xB6\x75\x81\x00\x1C\x53\xBB\x6B\x80",
		"mov":          "\x00\x00\x00\x08moof\x00\x00\x00\x01mdat",
		"mpeg":         "\x00\x00\x01\xBA\x44" + strings.Repeat("\x00", 11) + "\x01\xE0",
		"mpegts":       strings.Repeat("\x47\x40\x01\x30"+strings.Repeat("\xFF", packet-4), 6),
		"mxf":          "\x06\x0E\x2B\x34\x02\x05\x01\x01\x0D\x01\x02\x01\x01\x02\x00\x00\x83",
		"ogg":          "OggS\x00\x04",
		"yuv4mpegpipe": "YUV4MPEG2\nFRAME\nx",
	}
	for i, container := range containers {
		f.Add(uint8(i), uint8(1), uint16(1), []byte(starts[container]))
	}
	f.Fuzz(func(t *testing.T, kind, id uint8, frameSize uint16, content []byte) {
		s := Stream{Container: containers[int(kind)%len(containers)], ID: int(id), FirstSize: int64(frameSize)}
		r, err := Inspect(t.Context(), bytes.NewReader(content), int64(len(content)), s)
		if err != nil || min(r.Whole, r.Declared, r.Empty) < 0 || r.Whole+r.Empty > len(content) {
			t.Errorf("%d bytes of %s give %+v and %v", len(content), s.Container, r, err)
		}
	})
}
