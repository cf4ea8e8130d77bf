package video

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/codec/h264"
)

// A restarter gets a keyframe from an encoder that takes no requests, by starting a new stream.
type restarter struct {
	current   h264.Encoder // nil if it could not be started again
	open      func() (h264.Encoder, error)
	used, key bool
}

// keyerOf opens an encoder, and sees to it that it takes requests for keyframes.
func keyerOf(open func() (h264.Encoder, error)) (h264.Keyer, error) {
	encoder, err := open()
	if keyer, ok := encoder.(h264.Keyer); ok || err != nil {
		return keyer, err
	}
	return &restarter{current: encoder, open: open}, nil
}

func (r *restarter) RequestKey() { r.key = r.used }

func (r *restarter) Encode(nv12 backend.Surface) (err error) {
	if r.key {
		if err = r.Close(); err != nil {
			return err
		}
		if r.current, err = r.open(); err != nil {
			return err
		}
	}
	r.used, r.key = true, false
	return r.current.Encode(nv12)
}

func (r *restarter) Close() (err error) {
	if r.current != nil {
		err, r.current = r.current.Close(), nil
	}
	return err
}
