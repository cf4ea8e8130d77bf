// Package rawvideo reads the uncompressed video of scientific cameras: Phantom's Cine, and astronomers' SER.
// FFmpeg reads both, but changes their samples.
package rawvideo

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// A Video describes a file, which it does not hold open.
type Video struct {
	Width, Height int
	Format        pixel.Format
	White         float64
	// Declared is the number of frames that the file should have, and Whole that of those that it does have.
	Declared, Whole int
	// FPS is 0 if the file does not say. Times, if not nil, has one for each whole frame, counted from the first.
	FPS   float64
	Times []time.Duration
	Notes []string

	encoding raster.Encoding
	bottomUp bool
	// locate returns where a frame's rows start, and the distance from one to the next.
	locate func(f raster.File, index int) (offset, stride int64, err error)
}

const mosaicNote = "the frames are a colour sensor's mosaic (%s); they are read as they are stored, as grey"

var le = binary.LittleEndian

// Parse describes a Cine or SER file. For any other it returns nil.
func Parse(f raster.File) (*Video, error) {
	start := make([]byte, 14)
	switch _, _ = f.ReadAt(start, 0); { // what is missing stays zero
	case bytes.HasPrefix(start, []byte("CI\x2C\x00")):
		return parseCine(f)
	case bytes.Contains(start, []byte("-RECORDER")): // after LUCAM, or the capture program's own name
		return parseSER(f)
	}
	return nil, nil
}

// newVideo starts the description of frames of which the lower bits of each sample are in use.
func newVideo(width, height int, encoding raster.Encoding, bits int) (*Video, error) {
	frame, err := encoding.Frame(width, height)
	v := &Video{Width: width, Height: height, Format: frame.Format, White: frame.White, encoding: encoding}
	if bits > 8 && bits < encoding.Bits {
		v.White = float64(int(1)<<bits - 1)
	}
	return v, err
}

// blueFirst makes an encoding one of blue, green and red.
func blueFirst(e *raster.Encoding) { e.Samples, e.Pick = 3, []int{2, 1, 0} }

// Read fills dst with one of the whole frames of f.
func (v *Video) Read(dst pixel.Image, f raster.File, index int) error {
	offset, stride, err := v.locate(f, index)
	if err != nil {
		return err
	}
	if !v.bottomUp && stride == int64(v.encoding.RowSize(v.Width)) {
		return v.encoding.Read(dst, f.From(offset))
	}
	return raster.EachRow(f.From(offset), int(stride), v.Height, func(y int, row []byte) {
		if v.bottomUp {
			y = v.Height - 1 - y
		}
		v.encoding.Convert(dst.Row(y), row)
	})
}

// readTimes takes the frames' times from 64-bit counts of a clock's ticks, if they are there and never go back.
func (v *Video) readTimes(f raster.File, offset int64, ticksPerSecond float64) {
	if v.Whole < 2 || !f.Holds(offset, 8*int64(v.Whole)) {
		return
	}
	stamps, times := make([]byte, 8*v.Whole), make([]time.Duration, v.Whole)
	if f.Fill(stamps, offset) != nil {
		return
	}
	for i := 1; i < v.Whole; i++ {
		const century = 100 * 365 * 24 * 3600
		seconds := float64(le.Uint64(stamps[8*i:])-le.Uint64(stamps)) / ticksPerSecond
		if times[i] = time.Duration(seconds*1e9 + 0.5); seconds > century || times[i] < times[i-1] {
			return
		}
	}
	if span := times[v.Whole-1]; span > 0 {
		if v.Times = times; v.FPS == 0 {
			v.FPS = float64(v.Whole-1) / span.Seconds()
		}
	}
}
