// Package nvenc encodes H.264 on the video chip of an NVIDIA GPU, through the driver's library and without cgo.
package nvenc

import (
	"fmt"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/h264"
)

// New opens an encoder for pictures on d. Where NVENC cannot make the stream, the error wraps backend.ErrUnavailable.
func New(_ *core.Device, _ h264.Settings, _ h264.Emit) (h264.Encoder, error) {
	return nil, fmt.Errorf("%w: this build cannot load NVENC", backend.ErrUnavailable)
}
