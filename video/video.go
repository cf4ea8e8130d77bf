// Package video encodes frames as H.264, writes them to MP4 files, and reads video files.
//
// An [Encoder] yields access units for streaming, a [Writer] makes a file of them, and a [Reader] is a
// [pixlane.Source]. Video that is written is 4:2:0, limited-range BT.709 and tagged so, with no frames reordered.
//
// The encoders nvenc, on a GPU's video chip, and cuda, on its cores, work from the GPU's memory. x264, and reading all
// but Cine and SER files, need the ffmpeg and ffprobe programs on the PATH, of version 3.4 or later. One that neither answers
// nor works for 10 s is ended, and that is an [os.ErrDeadlineExceeded].
// Errors about something that this machine lacks wrap [pixlane.ErrUnavailable].
package video

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/codec/h264"
	"github.com/pixlane/pixlane/internal/fault"
)

// Options say how to encode. The zero value is good for frames from files.
type Options struct {
	// Encoder is one of [Encoders], which never falls back to another, or "auto", the default, for the first that works.
	Encoder string
	// Profile is "high", or "baseline" for Constrained Baseline, which every decoder plays but which takes more bits.
	// The default is "high", except with x264 or cuda at the preset "fast", and for an [Encoder] that names cuda.
	Profile string
	// Preset is "small", or "fast", which spends less time and more bits. The default is "small", except for live frames
	// with x264. It makes no difference to nvenc.
	Preset string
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
	// MaxDelay is how long a live frame may wait for the encoder, or for a slow receiver of its packets. After that it is
	// dropped if a newer one has come. The default is 0.4 s. A packet is older by at most the time that two take.
	MaxDelay time.Duration
	// PixelAspect is the width and the height of a pixel as a player is to show it, such as (4, 3), each up to 65,535.
	// The zero value is square. It is stored in an MP4 file, and not in an [Encoder]'s packets.
	PixelAspect image.Point
	// Interrupt, such as a context's Done, is closed when the user wants to stop. The video can still be finished,
	// but an FFmpeg that does nothing is then given up after 1 s in place of 10 s.
	Interrupt <-chan struct{}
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
	case !slices.Contains([]string{"", h264.Baseline, h264.High}, o.Profile):
		err = invalid("unknown profile %q: use baseline or high", o.Profile)
	case !slices.Contains([]string{"", h264.Small, h264.Fast}, o.Preset):
		err = invalid("unknown preset %q: use small or fast", o.Preset)
	case !(fps >= 0.001 && fps <= 1000):
		err = invalid("the frame rate is %v; it must be from 0.001 to 1000", fps)
	case o.Quality < 0 || o.Quality > 51:
		err = invalid("the quality is %d; it must be from 1, the best, to 51", o.Quality)
	case o.BitRate != 0 && h264.CheckBitRate(o.BitRate) != nil:
		err = h264.CheckBitRate(o.BitRate)
	case o.MaxDelay < 0:
		err = invalid("the longest delay is %v, which is negative", o.MaxDelay)
	case o.MaxDelay > 0 && !o.Live:
		err = invalid("only live frames have a longest delay, since no others are dropped")
	case o.BitRate != 0 && o.Quality != 0:
		err = invalid("a video has either a quality or a bit rate, not both")
	case o.KeyInterval < 0 || o.KeyInterval > math.MaxInt32:
		err = invalid("the keyframe interval is %d frames", o.KeyInterval)
	case o.PixelAspect != image.Point{} && !o.PixelAspect.In(image.Rect(1, 1, 1<<16, 1<<16)):
		err = invalid("the pixel aspect is %d:%d; both must be from 1 to 65,535", o.PixelAspect.X, o.PixelAspect.Y)
	}
	return h264.Settings{
		Width: width + width%2, Height: height + height%2, FPS: fps, BitRate: o.BitRate, Quantizer: cmp.Or(o.Quality, 20),
		KeyInterval: cmp.Or(o.KeyInterval, max(1, int(math.Round(2*fps)))), Profile: o.Profile, Preset: o.Preset,
		Live: o.Live, Interrupt: o.Interrupt,
	}, err
}

func invalid(format string, args ...any) error { return fault.Invalid(format, args...) }
