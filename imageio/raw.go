package imageio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// NewRawReader reads headerless little-endian frames from a stream. A partial last frame is an [ErrCorrupt].
func NewRawReader(r io.Reader, width, height int, format pixel.Format) (*Reader, error) {
	if err := pixel.CheckSize(width, height, format); err != nil {
		return nil, err
	}
	size := width * height * format.Size()
	// Decoding a page returns its buffer. The garbage collector takes those of the pages that are passed over.
	buffers := sync.Pool{New: func() any { return new(make([]byte, size)) }}
	next := func(int) (raster.Frame, error) {
		buffer := buffers.Get().(*[]byte)
		if n, err := io.ReadFull(r, *buffer); errors.Is(err, io.ErrUnexpectedEOF) {
			return raster.Frame{}, raster.Corruptf("the stream ends after %d of the %d bytes in a frame of %dx%d %v; check the size and format",
				n, size, width, height, format)
		} else if err != nil {
			return raster.Frame{}, err
		}
		var decoded atomic.Bool
		return raster.Frame{Width: width, Height: height, Format: format, Decode: func(dst pixel.Image) error {
			if decoded.Swap(true) {
				return fmt.Errorf("%w: a page of a stream can be decoded only once", pixel.ErrInvalid)
			}
			defer buffers.Put(buffer)
			return pixel.Copy(dst, pixel.Image{Pix: *buffer, Width: width, Height: height, Stride: size / height, Format: format})
		}}, nil
	}
	return &Reader{stack: raster.Stack{Len: -1, Frame: next}}, nil
}

// OpenRaw opens a file of headerless little-endian frames, and refuses one that is no whole number of them.
// A named pipe or a device is read as a stream.
func OpenRaw(path string, width, height int, format pixel.Format) (*Reader, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := openRaw(f, width, height, format)
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.name, r.file = path, f
	return r, nil
}

func openRaw(f *os.File, width, height int, format pixel.Format) (*Reader, error) {
	if err := pixel.CheckSize(width, height, format); err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return NewRawReader(f, width, height, format)
	}
	file, size := raster.NewFile(f, info.Size()), int64(width*height*format.Size())
	if file.Size() == 0 {
		return nil, raster.Corruptf("the file is empty")
	}
	if file.Size()%size != 0 {
		return nil, raster.Corruptf("%d bytes is no whole number of %dx%d %v frames, which take %d each; check the size and format",
			file.Size(), width, height, format, size)
	}
	return &Reader{stack: raster.Stack{Len: int(file.Size() / size), Frame: func(i int) (raster.Frame, error) {
		return raster.Frame{Width: width, Height: height, Format: format, Decode: func(dst pixel.Image) error {
			return raster.ReadVerbatim(dst, file.From(int64(i)*size))
		}}, nil
	}}}, nil
}
