package wayland

import (
	"strings"
	"testing"
)

// Any event is read as far as it goes, and a name is text that it holds.
func FuzzMonitorEvents(f *testing.F) {
	f.Add(uint8(0), append(make([]byte, 24), "\x05\x00\x00\x00DP-1\x00\x00\x00\x00\x01\x00\x00\x00"...))
	f.Add(uint8(3), []byte("\xff\xff\xff\x7fDP"))
	f.Fuzz(func(t *testing.T, event uint8, body []byte) {
		var m Monitor
		for _, handle := range []Handler{m.outputEvent, m.layoutEvent} {
			handle(int(event), new(Args(body)))
			if !strings.Contains(string(body), m.Name) || strings.Contains(m.Name, "\x00") {
				t.Errorf("%q gives the name %q", body, m.Name)
			}
		}
	})
}
