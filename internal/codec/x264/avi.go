package x264

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// eachUnit yields the video chunks of an AVI stream. A bare H.264 stream shows where a frame ends only when the next
// begins, and AVI is the simplest container that gives the length first and leaves the bytes as they are.
func eachUnit(stream io.Reader, yield func(unit []byte) bool) error {
	r := bufio.NewReaderSize(stream, 64<<10)
	var header [8]byte
	var chunk bytes.Buffer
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
		// The buffer grows with what arrives, not with what the header claims.
		chunk.Reset()
		if _, err := io.CopyN(&chunk, r, int64(size+size%2)); err != nil {
			return fmt.Errorf("reading from ffmpeg: %w", err)
		}
		if kind == "00dc" && size > 0 && !yield(chunk.Bytes()[:size]) {
			return nil
		}
	}
}
