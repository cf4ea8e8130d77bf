package x264

import (
	"errors"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/codec/h264"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

// A failing GPU counts its pins, and can download nothing.
type failing struct {
	backend.Device
	pins int
}

func (*failing) Info() backend.Info                          { return backend.Info{} }
func (*failing) Download(pixel.Image, backend.Surface) error { return fault.ErrOutOfMemory }

func (f *failing) Pin([]byte) (func() error, error) {
	f.pins++
	return func() error { f.pins--; return nil }, nil
}

func TestNothingStaysPinnedIfTheFirstPictureFails(t *testing.T) {
	ffmpegtest.Require(t)
	gpu := new(failing)
	e, err := New(core.NewDevice(gpu), h264.Settings{Width: 16, Height: 16, FPS: 30, Quantizer: 20, KeyInterval: 1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	picture := backend.Surface{Image: pixel.Image{Width: 16, Height: 24, Stride: 16, Format: pixel.Gray8}, Addr: 1}
	if err := errors.Join(e.Encode(picture), e.Close()); !errors.Is(err, fault.ErrOutOfMemory) || gpu.pins != 0 {
		t.Errorf("got %v, and %d pins are left", err, gpu.pins)
	}
}
