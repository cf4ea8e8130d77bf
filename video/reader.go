package video

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"os"
	"slices"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/internal/format/rawvideo"
	"github.com/pixlane/pixlane/pixel"
)

// Info describes a video file's frames.
type Info struct {
	// Width and Height are as a player shows the frames, after any rotation that the file asks for.
	Width, Height int
	// Format is gray, rgb or rgba, with 16 bits if the file has more than 8, or float32 if it has floats.
	Format pixel.Format
	// Frames is the number that the file holds. An interlaced or damaged one may yield fewer.
	Frames int
	// FPS is the average rate, and Duration the whole length. Either is zero if the file does not say.
	FPS      float64
	Duration time.Duration
	// PixelAspect is as in [Options]. The frames are not stretched by it.
	PixelAspect image.Point
}

// A Reader is a [pixlane.Source] of a video file's frames, each exactly once. A frame's Name is the file's path, and
// its Time counts from the first frame. Only one goroutine may use it at a time.
type Reader struct {
	path    string
	info    Info
	decoder decoder

	frames        int
	first, latest time.Duration
	err           error
}

// A decoder yields the frames of one kind of file. It holds nothing open before the first.
type decoder interface {
	// next fills in.Image, and returns the time that the file gives it. After the last frame it returns the bare [io.EOF].
	next(ctx context.Context, in *pixlane.Input) (time.Duration, error)
	notes() []string
	close()
}

// Open reads what a video file says of itself. One that cannot be read is an
// [github.com/pixlane/pixlane/imageio.ErrCorrupt].
func Open(ctx context.Context, path string) (*Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, invalid("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, content := &Reader{path: path}, raster.NewFile(file, info.Size())
	switch raw, err := rawvideo.Parse(content); {
	case err != nil:
		r.err = err
	case raw != nil:
		r.decoder, r.info, r.err = newRawDecoder(path, raw)
	default:
		r.decoder, r.info, r.err = probe(ctx, path, content)
	}
	if r.err != nil {
		return nil, raster.About(path, r.err)
	}
	return r, nil
}

// Info describes the video.
func (r *Reader) Info() Info { return r.info }

// Notes returns what the user might not expect of the video, such as frames that cannot be shown. Some are known only
// once Next has come to the end.
func (r *Reader) Notes() []string { return slices.Clone(r.decoder.notes()) }

// Next implements [pixlane.Source], and fills in.Image at once. Of a file that is cut off or damaged, it yields the frames
// that it can, and then an [github.com/pixlane/pixlane/imageio.ErrCorrupt] in place of [io.EOF].
// After an error, Next keeps returning that error.
func (r *Reader) Next(ctx context.Context, in *pixlane.Input) error {
	if r.err = cmp.Or(r.err, context.Cause(ctx)); r.err != nil {
		return r.err
	}
	var t time.Duration
	if t, r.err = r.decoder.next(ctx, in); r.err != nil {
		return r.err
	}
	if r.frames++; r.frames == 1 {
		r.first = t
	} else if t-r.first > r.latest {
		r.latest = t - r.first
	} else { // the file gives no time, or its clock went back
		r.latest += time.Duration(float64(time.Second) / cmp.Or(r.info.FPS, defaultFPS))
		r.first = t - r.latest
	}
	in.Name, in.Time = r.path, r.latest
	return nil
}

// Close stops the decoding. Closing again does nothing.
func (r *Reader) Close() error {
	r.decoder.close()
	r.err = fmt.Errorf("the video reader was %w", pixlane.ErrClosed)
	return nil
}
