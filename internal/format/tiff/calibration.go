package tiff

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

const calibrationNote = "ImageJ's calibration of the values, such as the offset of a signed 16-bit image, is not applied; " +
	"it is kept only in a TIFF of the same samples, so corrected frames and those made float lose it"

// A calibration is ImageJ's function from one page's samples to a quantity. It is false of any other samples, and the
// writer is not told what has been done to a frame, so it goes with a digest of those that were decoded.
type calibration struct {
	lines  string
	digest atomic.Uint64
}

// calibrate gives a frame a calibration. That is nil if the samples are not read as they are stored.
func calibrate(f *raster.Frame, e raster.Encoding, lines string) *calibration {
	f.Notes = append(f.Notes, calibrationNote)
	if !e.Verbatim() {
		return nil
	}
	c, decode := &calibration{lines: lines}, f.Decode
	f.Decode = func(dst pixel.Image) error {
		err := decode(dst)
		c.digest.Store(digest(dst))
		return err
	}
	return c
}

// of returns the lines of a description that are true of img. c may be nil.
func (c *calibration) of(img pixel.Image) string {
	if c == nil || c.digest.Load() != digest(img) {
		return ""
	}
	return c.lines
}

var digestSeed = maphash.MakeSeed()

func digest(img pixel.Image) uint64 {
	var h maphash.Hash
	h.SetSeed(digestSeed)
	maphash.WriteComparable(&h, img.Format)
	for y := range img.Height {
		_, _ = h.Write(img.Row(y)) // it never fails
	}
	return h.Sum64()
}
