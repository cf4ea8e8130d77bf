package mp4

import (
	"bytes"
	"testing"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
)

// Splitting a unit loses nothing but start codes and zeros, and leaves no start code inside a part.
// IsKey, which does not split it, goes by the same first slice.
func FuzzNALUnits(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01\x67sps\x00\x00\x01\x68pps\x00\x00\x00\x01\x65idr"))
	f.Add([]byte("\x00\x00\x01\x00\x00\x01\x41\x00"))
	f.Fuzz(func(t *testing.T, unit []byte) {
		start, kept := []byte{0, 0, 1}, 0
		for _, nal := range nalUnits(unit) {
			if bytes.Contains(nal, start) {
				t.Fatalf("%q holds a start code", nal)
			}
			kept += len(nal) - bytes.Count(nal, []byte{0})
		}
		if want := len(unit) - bytes.Count(unit, []byte{0}) - bytes.Count(unit, start); kept != want {
			t.Errorf("%d bytes other than zero are left of %d", kept, want)
		}
		unit = append(start, unit...)
		key := false
		for kind := range nalUnits(unit) {
			if key = kind == 5; key || kind == 1 {
				break
			}
		}
		if IsKey(unit) != key {
			t.Errorf("IsKey(%q) is not %t", unit, key)
		}
	})
}

func TestIsKey(t *testing.T) {
	for unit, want := range map[string]bool{
		"\x00\x00\x00\x01\x67sps\x00\x00\x01\x68pps\x00\x00\x00\x01\x65idr": true,
		"\x00\x00\x01\x00\x00\x01\x65":                                      true,
		"\x00\x00\x01\x06sei\x00\x00\x01\x41p\x00\x00\x01\x65":              false,
		"\x00\x00\x01\x67sps\x00\x00\x01":                                   false,
		"":                                                                  false,
	} {
		if IsKey([]byte(unit)) != want {
			t.Errorf("IsKey(%q) is not %t", unit, want)
		}
	}
}

func TestPreventEmulation(t *testing.T) {
	for _, nal := range []string{"e\x00\x00\x03\x00\x00\x03\x01x\x00\x00\x04", "e\x00\x00\x03\x03\x80\x00\x00\x03\x00\x00\x03"} {
		if got := PreventEmulation(h264.EmulationPreventionRemove([]byte(nal))); string(got) != nal {
			t.Errorf("got %q, want %q", got, nal)
		}
	}
}
