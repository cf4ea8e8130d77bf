package pixlane

import (
	"image"

	"github.com/pixlane/pixlane/internal/packing"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/pixel"
)

// upload returns the input on the device, which may be the source's own pixels.
func (s *slot) upload() (*Frame, error) {
	switch raw, err := s.input.Raw, s.input.Bayer.check(); {
	case err != nil:
		return nil, err
	case s.input.Frame != nil:
		return s.take(s.input.Frame)
	case raw.Format == "":
		return s.uploadImage(s.input.Image)
	case packing.Of(raw.Format, raw.Shift).Scheme == packing.Whole:
		host, err := raw.Image()
		if err != nil {
			return nil, err
		}
		return s.uploadImage(host)
	default:
		return s.unpack(raw)
	}
}

func (s *slot) uploadImage(host pixel.Image) (*Frame, error) {
	if err := host.Check(); err != nil {
		return nil, err
	}
	if f, ok := s.Device.core.HostFrame(host); ok {
		(*Frame)(f).mark(host.White, s.input.mosaic(host))
		return (*Frame)(f), nil
	}
	f, dst, err := s.uploaded.use(&s.queue, host, s.input.mosaic(host))
	if err != nil {
		return nil, err
	}
	return f, s.queue.Upload(dst, host)
}

func (s *slot) unpack(raw pixel.Raw) (*Frame, error) {
	like, err := unpacked(raw)
	if err != nil {
		return nil, err
	}
	f, dst, err := s.uploaded.use(&s.queue, like, s.input.mosaic(like))
	if err != nil {
		return nil, err
	}
	return f, stage.UploadRaw(&s.queue, dst, raw)
}

// take starts from a frame that is on the device already.
func (s *slot) take(input *Frame) (*Frame, error) {
	src, err := input.use(&s.queue, "the pipeline")
	if err != nil || input.Bounds().Min == (image.Point{}) {
		return input, err
	}
	// A region would keep its own coordinates only until a step wrote it, so it loses them at once.
	f, dst, err := s.uploaded.use(&s.queue, src.Image, input.Bayer())
	if err != nil {
		return nil, err
	}
	return f, s.queue.Copy(dst, src)
}
