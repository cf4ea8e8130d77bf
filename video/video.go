// Package video encodes frames as H.264, writes them to MP4 files, and reads video files.
//
// An [Encoder] yields access units for streaming, a [Writer] makes a file of them, and a [Reader] is a
// [pixlane.Source]. Video that is written is 4:2:0, limited-range BT.709 and tagged so, with no frames reordered.
//
// The encoders nvenc, on a GPU's video chip, and cuda, on its cores, work from the GPU's memory. x264 and reading need
// the ffmpeg and ffprobe programs on the PATH. Errors about something that this machine lacks wrap [pixlane.ErrUnavailable].
package video

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/h264"
	"github.com/pixlane/pixlane/internal/h264/cudaenc"
	"github.com/pixlane/pixlane/internal/nvenc"
	"github.com/pixlane/pixlane/internal/refusal"
	"github.com/pixlane/pixlane/internal/x264"
	"github.com/pixlane/pixlane/pixel"
)

// Options say how to encode. The zero value is good for frames from files.
type Options struct {
	// Encoder is one of [Encoders], which never falls back to another, or "auto", the default, for the first that works.
	Encoder string
	// FPS is the usual rate of the frames, from 0.001 to 1000; the default is 30. The bit rate is spread over it,
	// but each frame is shown at its own time.
	FPS float64
	// Quality is a constant quality on the scale of H.264's quantiser, from 1, the best, to 51. The default is 20.
	Quality int
	// BitRate, in bits a second, is a target that takes the place of Quality. It is from 1,000 to 2,000,000,000.
	BitRate int
	// KeyInterval is the most frames from one keyframe to the next. The default is two seconds' worth.
	KeyInterval int
	// Live is for frames that come in real time. The caller is then never held up: frames that the encoder has no time
	// for are dropped and counted. Otherwise no frame is ever dropped.
	Live bool
	// Note, if set, is told once about each thing that the user might not expect, such as the encoder that "auto" took.
	Note func(text string)
}

const defaultFPS = 30

// maxSide is the most that x264 takes, and more than any other encoder does.
const maxSide = 16384

func (o Options) settings(width, height int) (h264.Settings, error) {
	fps := cmp.Or(o.FPS, defaultFPS)
	var err error
	switch {
	case width < 1 || height < 1:
		err = invalid("a video cannot be %dx%d", width, height)
	case width > maxSide || height > maxSide:
		err = fmt.Errorf("%w: the frames are %dx%d, but a video has at most %d pixels a side", pixlane.ErrTooLarge, width, height, maxSide)
	case o.Encoder != "" && o.Encoder != "auto" && !slices.Contains(Encoders(), o.Encoder):
		err = invalid("unknown encoder %q: use auto, %s", o.Encoder, strings.Join(Encoders(), ", "))
	case !(fps >= 0.001 && fps <= 1000):
		err = invalid("the frame rate is %v; it must be from 0.001 to 1000", fps)
	case o.Quality < 0 || o.Quality > 51:
		err = invalid("the quality is %d; it must be from 1, the best, to 51", o.Quality)
	case o.BitRate != 0 && (o.BitRate < 1000 || o.BitRate > 2e9):
		err = invalid("the bit rate is %d; it must be from 1,000 to 2,000,000,000 bits a second", o.BitRate)
	case o.BitRate != 0 && o.Quality != 0:
		err = invalid("a video has either a quality or a bit rate, not both")
	case o.KeyInterval < 0 || o.KeyInterval > math.MaxInt32:
		err = invalid("the keyframe interval is %d frames", o.KeyInterval)
	}
	return h264.Settings{
		Width: width + width%2, Height: height + height%2, FPS: fps, BitRate: o.BitRate, Quantizer: cmp.Or(o.Quality, 20),
		KeyInterval: cmp.Or(o.KeyInterval, max(1, int(math.Round(2*fps)))),
	}, err
}

// A codec is one of the ways to encode.
type codec struct {
	name string
	open func(d *core.Device, s h264.Settings, live bool, emit h264.Emit) (h264.Encoder, error)
}

var codecs = []codec{
	{"nvenc", func(d *core.Device, s h264.Settings, _ bool, emit h264.Emit) (h264.Encoder, error) {
		return nvenc.New(d, s, emit)
	}},
	{"cuda", func(d *core.Device, s h264.Settings, _ bool, emit h264.Emit) (h264.Encoder, error) {
		return cudaenc.New(d, s, emit)
	}},
	{"x264", x264.New},
}

// refusal says that the codec cannot be used, and why. Its own error may have said the first part already.
func (c codec) refusal(err error) string {
	const cannot = " cannot be used"
	why := strings.TrimPrefix(err.Error(), pixlane.ErrUnavailable.Error()+": ")
	if where, said := strings.CutPrefix(why, strings.ToUpper(c.name)+cannot); said {
		return c.name + cannot + where
	}
	return c.name + cannot + ": " + why
}

// Encoders returns the encoders' names, in the order in which "auto" tries them.
func Encoders() []string {
	var names []string
	for _, c := range codecs {
		names = append(names, c.name)
	}
	return names
}

// openCodec opens the encoder that the options ask for, and returns its name.
func openCodec(d *core.Device, s h264.Settings, opts Options, emit h264.Emit) (h264.Keyer, string, error) {
	auto := cmp.Or(opts.Encoder, "auto") == "auto"
	var reasons []string
	var previous string
	for _, c := range codecs {
		if !auto && c.name != opts.Encoder {
			continue
		}
		encoder, err := keyerOf(func() (h264.Encoder, error) { return c.open(d, s, opts.Live, emit) })
		if err == nil {
			if auto {
				opts.Note(strings.Join(append([]string{"encoding with " + c.name}, reasons...), "; "))
			}
			return encoder, c.name, nil
		}
		if !auto && !errors.Is(err, pixlane.ErrUnavailable) || errors.Is(err, pixlane.ErrDeviceLost) {
			return nil, "", err
		}
		reason := c.refusal(err)
		if last := len(reasons) - 1; last >= 0 && strings.HasSuffix(reasons[last], strings.TrimPrefix(reason, c.name)) {
			// A reason that two share is given once.
			reason, reasons = previous+" and "+reason, reasons[:last]
		}
		reasons, previous = append(reasons, reason), c.name
	}
	return nil, "", refusal.New(pixlane.ErrUnavailable, "%s", strings.Join(reasons, "; "))
}

// Check encodes two frames on d with the named encoder. It returns nil if that works, and otherwise says why not.
func Check(d *pixlane.Device, encoder string) error {
	const side = 256 // NVENC refuses small frames
	e, err := NewEncoder(d, side, side, Options{Encoder: encoder}, func(Packet) error { return nil })
	if err != nil {
		return err
	}
	frame, err := d.NewFrame(side, side, pixel.Gray8)
	if err != nil {
		return cmp.Or(err, e.Close())
	}
	return cmp.Or(e.Encode(frame, 0), e.Encode(frame, 1), e.Close(), frame.Close())
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", pixlane.ErrInvalid, fmt.Sprintf(format, args...))
}
