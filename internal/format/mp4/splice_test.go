package mp4

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
)

// The slices' IDs start at different bits. The options give CAVLC and CABAC, each also with raw macroblocks, which are aligned.
func TestSplicedKeyframesDifferAndDecodeAsBefore(t *testing.T) {
	ffmpegtest.Require(t)
	decode := func(stream []byte) []byte {
		path := filepath.Join(t.TempDir(), "a.h264")
		if err := os.WriteFile(path, stream, 0o666); err != nil {
			t.Fatal(err)
		}
		return ffmpegtest.Run(t, "-err_detect +explode -i "+path+" -f rawvideo -")
	}
	for _, options := range []string{"-coder cavlc", "-coder cabac", "-coder cavlc -qp 1", "-coder cabac -qp 1"} {
		stream := ffmpegtest.Run(t, "-f lavfi -i testsrc=64x144,noise=alls=100,format=yuv420p -frames:v 2 -c:v libx264 -psy 0 -g 1 -slices 9 "+options+" -f h264 -")
		second := bytes.LastIndex(stream, []byte{0, 0, 0, 1, 0x67})
		for _, unit := range [][]byte{stream[:second], stream[second:]} {
			var s Splicer
			kept := slices.Clone(unit)
			units := [][]byte{s.Next(unit), s.Next(unit), s.Next(unit)}
			if !bytes.Equal(units[0], kept) || !bytes.Equal(units[2], kept) {
				t.Errorf("%s: a keyframe has changed with no need", options)
			}
			spliced := slices.Concat(units...)
			ffmpegtest.WantKeysApart(t, spliced, 3)
			if !bytes.Equal(decode(spliced), bytes.Repeat(decode(kept), 3)) {
				t.Errorf("%s: the pictures have changed", options)
			}
		}
	}
}

func FuzzSplicer(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01\x67\x64\x00\x0a\xac\xd9\x5e\xc0\x44\x00\x00\x03\x00\x04\x00\x00\x03\x00\xc8\x3c\x48\x96\x58\x00\x00\x00\x01\x68\xeb\xe3\xcb\x22\xc0\x00\x00\x01\x65\x88\x84\x00\x2b\xff\xfe\xf6\x73\x7c\x0a\x6b\x6d\xb1\x81"))
	f.Fuzz(func(t *testing.T, unit []byte) {
		var s Splicer
		kept := slices.Clone(unit)
		first, second := keyIDOf(s.Next(unit)), keyIDOf(s.Next(unit))
		if first != 0 && first == second || !bytes.Equal(unit, kept) {
			t.Errorf("%q has the IDs %d and %d, and is now %q", kept, first, second, unit)
		}
	})
}
