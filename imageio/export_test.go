package imageio

import (
	"bytes"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// OpenBytes is Open without the file system, which would slow down fuzzing.
func OpenBytes(content []byte) (*Reader, error) {
	r := new(Reader)
	return r, r.open(raster.NewFile(bytes.NewReader(content), int64(len(content))))
}
