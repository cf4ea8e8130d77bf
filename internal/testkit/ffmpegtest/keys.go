package ffmpegtest

import (
	"bytes"
	"regexp"
	"testing"
)

var sliceStart = regexp.MustCompile(`first_mb_in_slice +[01]+ = (\d+)(?:.*\n){4}.* idr_pic_id +[01]+ = (\d+)`)

// WantKeysApart wants a bare H.264 stream to be so many keyframes, each with one idr_pic_id that is not its neighbour's.
func WantKeysApart(t testing.TB, stream []byte, keys int) {
	t.Helper()
	cmd := command("ffmpeg", "-nostats -f h264 -i - -c copy -bsf:v trace_headers -f null -")
	cmd.Stdin = bytes.NewReader(stream)
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, trace)
	}
	var last string
	found := 0
	for _, m := range sliceStart.FindAllStringSubmatch(string(trace), -1) {
		first, id := m[1] == "0", m[2]
		if first {
			found++
		}
		if first == (id == last) {
			t.Errorf("in keyframe %d, the slice at macroblock %s has the idr_pic_id %s, after %s", found-1, m[1], id, last)
		}
		last = id
	}
	if found != keys {
		t.Errorf("there are %d keyframes, want %d", found, keys)
	}
}
