package ffmpeg

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

func TestABufferMayBeReusedOnceItIsSent(t *testing.T) {
	const size, frames = 3<<20 + 123, 8
	r, w, err := framePipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	sent := make(chan error, 1)
	go func() {
		var err error
		for i, frame := 0, make([]byte, size); i < frames && err == nil; i++ {
			copy(frame, bytes.Repeat([]byte{byte(i)}, size))
			err = (&Process{in: w}).Send(frame)
			clear(frame)
		}
		sent <- errors.Join(err, w.Close())
	}()
	// Small reads keep the pipe full.
	piece := make([]byte, 123)
	for i := range frames {
		for left := size; left > 0; left -= len(piece) {
			got := piece[:min(left, len(piece))]
			if _, err := io.ReadFull(r, got); err != nil || bytes.Count(got, []byte{byte(i)}) != len(got) {
				t.Fatalf("frame %d has %v, %d bytes from its end: %v", i, got, left, err)
			}
		}
	}
	if err := <-sent; err != nil {
		t.Fatal(err)
	}
}
