package ffmpeg

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/internal/fault"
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

// Windows looks in the current folder first, whatever the PATH says.
func TestAProgramInTheCurrentFolderIsPassedOver(t *testing.T) {
	here, installed, name := t.TempDir(), t.TempDir(), "ffmpeg"
	if t.Chdir(here); runtime.GOOS == "windows" {
		name += ".exe"
	}
	for _, folder := range []string{here, installed} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", "."+string(os.PathListSeparator)+installed)
	if got, err := find("ffmpeg"); got != filepath.Join(installed, name) {
		t.Errorf("got %q, %v", got, err)
	}
	t.Setenv("PATH", ".")
	if _, err := find("ffmpeg"); !errors.Is(err, fault.ErrUnavailable) || !strings.Contains(err.Error(), "full name of its folder") {
		t.Errorf("got %v", err)
	}
}
