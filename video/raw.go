package video

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/internal/format/rawvideo"
)

// A rawDecoder reads a Cine or SER file.
type rawDecoder struct {
	*rawvideo.Video
	path   string
	file   *os.File
	frames int
}

func newRawDecoder(path string, v *rawvideo.Video) (decoder, Info, error) {
	d := &rawDecoder{Video: v, path: path}
	switch {
	case v.Declared == 0:
		return nil, Info{}, errNoFrames
	case v.Whole == 0:
		return nil, Info{}, d.cutOff()
	}
	info := Info{Width: v.Width, Height: v.Height, Format: v.Format, Frames: v.Whole, FPS: v.FPS}
	if v.FPS > 0 {
		info.Duration = d.timeOf(v.Whole-1) + seconds(1/v.FPS)
	}
	return d, info, nil
}

func seconds(s float64) time.Duration { return time.Duration(math.Round(s * float64(time.Second))) }

func (d *rawDecoder) timeOf(frame int) time.Duration {
	switch {
	case d.Times != nil:
		return d.Times[frame]
	case d.FPS > 0:
		return seconds(float64(frame) / d.FPS)
	}
	return seconds(float64(frame) / defaultFPS)
}

func (d *rawDecoder) cutOff() error {
	return fault.New(imageio.ErrCorrupt, "it is cut off: %s", tally(d.frames, d.Declared, true))
}

func (d *rawDecoder) next(_ context.Context, in *pixlane.Input) (_ time.Duration, err error) {
	switch {
	case d.frames == d.Declared:
		d.close()
		return 0, io.EOF
	case d.frames == d.Whole:
		return 0, raster.About(d.path, d.cutOff())
	case d.file == nil:
		if d.file, err = os.Open(d.path); err != nil {
			return 0, err
		}
	}
	if err := in.Allocate(d.Width, d.Height, d.Format); err != nil {
		return 0, err
	}
	if err := d.Read(in.Image, raster.NewFile(d.file, math.MaxInt64), d.frames); err != nil {
		return 0, raster.About(fmt.Sprintf("%s (frame %d)", d.path, d.frames), err)
	}
	in.Image.White = d.White
	d.frames++
	return d.timeOf(d.frames - 1), nil
}

func (d *rawDecoder) notes() []string { return d.Notes }

func (d *rawDecoder) close() {
	if d.file != nil {
		d.file.Close()
	}
}
