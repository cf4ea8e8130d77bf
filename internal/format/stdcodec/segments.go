package stdcodec

import (
	"encoding/binary"
	"regexp"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// jpegSegments is what the standard library does not tell of the segments before a JPEG file's first scan.
type jpegSegments struct{ subsampledProgressive, restarts, turned bool }

// turnedEntry is Exif's entry for the orientation, in either byte order, with any value but upright.
// A regexp reads bytes under 0x80 as themselves.
var turnedEntry = regexp.MustCompile(`\x01\x12\x00\x03\x00\x00\x00\x01\x00[\x02-\x08]|\x12\x01\x03\x00\x01\x00\x00\x00[\x02-\x08]\x00`)

// segmentsBeforeScan stops at anything amiss, which is for the decoder to judge.
func segmentsBeforeScan(f raster.File) (found jpegSegments) {
	const progressiveFrame, scan, restartInterval, exif = 0xc2, 0xda, 0xdd, 0xe1
	var buffer [256]byte // enough for the start of Exif's first directory, whose entries are sorted
	for at := int64(2); ; at += 2 + int64(binary.BigEndian.Uint16(buffer[2:])) {
		n, _ := f.ReadAt(buffer[:], at)
		if n < 4 || buffer[0] != 0xff || buffer[1] == scan {
			return found
		}
		switch marker, body := buffer[1], buffer[4:n]; {
		case marker == progressiveFrame && len(body) > 7:
			components, lumaSampling := body[5], body[7]
			found.subsampledProgressive = components > 1 && lumaSampling != 0x11
		case marker == restartInterval && len(body) >= 2:
			found.restarts = binary.BigEndian.Uint16(body) != 0
		case marker == exif:
			found.turned = found.turned || turnedEntry.Match(body)
		}
	}
}
