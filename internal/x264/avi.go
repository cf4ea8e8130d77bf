package x264

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// eachUnit yields the video chunks of an AVI stream. A bare H.264 stream shows where a frame ends only when the next
// begins, and AVI is the simplest container that gives the length first and leaves the bytes as they are.
func eachUnit(stream io.Reader, yield func(unit []byte) bool) error {
	const largest = 1 << 30
	r := bufio.NewReaderSize(stream, 64<<10)
	var header [8]byte
	var chunk []byte
	for {
		if _, err := io.ReadFull(r, header[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading from ffmpeg: %w", err)
		}
		kind, size := string(header[:4]), int(binary.LittleEndian.Uint32(header[4:]))
		if kind == "RIFF" || kind == "LIST" {
			size = 4 // the list's name, which its chunks follow
		}
		if size > largest {
			return errors.New("ffmpeg's output is not the AVI that was asked for")
		}
		chunk = slices.Grow(chunk[:0], size+1)[:size+size%2]
		if _, err := io.ReadFull(r, chunk); err != nil {
			return fmt.Errorf("reading from ffmpeg: %w", err)
		}
		if kind == "00dc" && size > 0 && !yield(chunk[:size]) {
			return nil
		}
	}
}
