package bmp

import (
	"bufio"
	"io"

	"golang.org/x/image/bmp"

	"github.com/pixlane/pixlane/pixel"
)

// Write writes an image with 8-bit samples and no alpha.
func Write(w io.Writer, img pixel.Image) error {
	m, err := img.ToImage()
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := bmp.Encode(buffered, m); err != nil {
		return err
	}
	return buffered.Flush()
}
