package rtsp

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/bluenviron/gortsplib/v5/pkg/format"
	"github.com/pion/rtp"
)

func FuzzNoPasswordIsShown(f *testing.F) {
	f.Add("p@ss/", "?#%zz", "/live?channel=1")
	f.Add("", "", "")
	f.Fuzz(func(t *testing.T, before, after, path string) {
		const secret = "s3cret"
		a, err := parseAddress("rtsp://user:" + before + secret + after + "@camera:554/" + path)
		if said := fmt.Sprint(a.shown, err); strings.Contains(said, secret) && !strings.Contains(before+after+path, secret) {
			t.Error(said)
		}
	})
}

// The packets are parted by "|". The first byte of each gives its marker, and its steps in time and in sequence.
func FuzzPackets(f *testing.F) {
	f.Add(uint8(0), []byte("\x00\x18\x00\x02\x67\x42\x00\x02\x68\xce|\x00\x7c\x85\x88\x01|\x01\x7c\x45\x02|\x03\x06\x06\x01\x80"))
	f.Add(uint8(1), []byte("\x00\x62\x01\x93\x80|\x01\x62\x01\x53\x01"))
	f.Add(uint8(2), []byte("\x01\x00\x00\x00\x00\x41\x32\x02\x02\x00\x01\xff\xff\x01\x02\x03"))
	f.Fuzz(func(t *testing.T, kind uint8, packets []byte) {
		video := []format.Format{&format.H264{PacketizationMode: 1}, &format.H265{}, &format.MJPEG{}}[kind%3]
		a := assembler{codec: codecOf(video), format: video}
		a.unpack, _ = newUnpacker(video)
		a.emit = func(u unit) {
			if u.damage == "" && a.codec.decoder != "" && len(u.parts) == 0 {
				t.Error("an empty frame counts as whole")
			}
			for _, part := range u.parts {
				if a.codec.entry != nil {
					a.codec.entry(part)
				}
			}
		}
		var header rtp.Header
		for p := range bytes.SplitSeq(packets, []byte("|")) {
			if len(p) > 0 {
				header.Marker = p[0]&1 != 0
				header.Timestamp += 3000 * uint32(p[0]>>1&1)
				header.SequenceNumber += 1 + uint16(p[0]>>2&1)
				a.add(&rtp.Packet{Header: header, Payload: p[1:]})
			}
		}
		a.finish()
	})
}

// Whatever a camera calls its parameters and its slices, a keyframe needs no frame before it.
func FuzzNumbering(f *testing.F) {
	f.Add([]byte("\x67\x64\x00\x0a\xac\xd9\x5e\xc0\x44\x00\x00\x03\x00\x04\x00\x00\x03\x00\xc8\x3c\x48\x96\x58"), []byte("\x41\x9a\x20"), []byte("\x88\x84"))
	f.Fuzz(func(t *testing.T, sps, before, key []byte) {
		var n numbering
		if len(before) > 0 && !n.follows([][]byte{sps}, [][]byte{before}) {
			t.Error("a frame is said to be missing before the first")
		}
		if !n.follows([][]byte{sps}, [][]byte{append([]byte{0x65}, key...)}) {
			t.Error("a frame is said to be missing before a keyframe")
		}
	})
}
