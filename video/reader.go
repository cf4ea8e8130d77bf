package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
)

// A Reader is a [pixlane.Source] of a video file's frames, each exactly once. A frame's Name is the file's path, and
// its Time counts from the first frame. Only one goroutine may use it at a time.
type Reader struct {
	path     string
	info     Info
	decodeAs string // FFmpeg's name for info.Format
	white    float64

	process *ffmpeg.Process // started by the first Next
	times   chan time.Duration
	closing chan struct{}

	frames        int
	first, latest time.Duration
	err           error
}

// Open reads what a video file says of itself. One that FFmpeg cannot read is an [imageio.ErrCorrupt].
func Open(ctx context.Context, path string) (*Reader, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, invalid("%s is not a file", path)
	}
	file, err := os.Open(path) // for a better message than ffprobe's
	if err != nil {
		return nil, err
	}
	file.Close()
	r := &Reader{path: path}
	if err := r.probe(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Info describes the video.
func (r *Reader) Info() Info { return r.info }

// start has ffmpeg send bare frames to stdout, each after a line on stderr that gives its time.
func (r *Reader) start() (err error) {
	filters := []string{
		// The quick conversion to RGB is out by several levels. The size holds even if the stream's changes.
		fmt.Sprintf("scale=%d:%d:flags=bilinear+accurate_rnd+full_chroma_int", r.info.Width, r.info.Height),
		"format=" + r.decodeAs,
		"settb=AVTB", "metadata=mode=add:key=pixlane:value=1", `metadata=mode=print:key=pixlane:direct=1:file='pipe\:2'`,
		// At one frame a second, in and out, no version of ffmpeg finds a frame to repeat or drop.
		"setpts=N/TB",
	}
	args := slices.Concat([]string{"-nostdin", "-reinit_filter", "0"}, inputArguments(r.path),
		[]string{"-map", "0:" + firstVideo, "-vf", strings.Join(filters, ","), "-r", "1", "-f", "rawvideo", "-flush_packets", "1", "pipe:1"})
	r.times, r.closing = make(chan time.Duration, 256), make(chan struct{})
	r.process, err = ffmpeg.Start("ffmpeg", args, func(line string) bool {
		var frame, microseconds int64
		n, _ := fmt.Sscanf(line, "frame:%d pts:%d", &frame, &microseconds)
		if n > 0 {
			select {
			case r.times <- time.Duration(microseconds) * time.Microsecond:
			case <-r.closing:
			}
		}
		return n > 0 || line == "pixlane=1"
	})
	if err == nil {
		go func() {
			r.process.Complaint()
			close(r.times)
		}()
	}
	return err
}

// Next implements [pixlane.Source], and fills in.Image at once. If FFmpeg finds damage, it yields the frames that it
// can, and then an [imageio.ErrCorrupt] in place of [io.EOF]. After an error, Next keeps returning that error.
func (r *Reader) Next(ctx context.Context, in *pixlane.Input) error {
	if r.err == nil {
		r.err = r.next(ctx, in)
	}
	return r.err
}

func (r *Reader) next(ctx context.Context, in *pixlane.Input) error {
	if r.process == nil {
		if err := r.start(); err != nil {
			return fmt.Errorf("%s: %w", r.path, err)
		}
	}
	defer context.AfterFunc(ctx, r.process.Kill)()
	t, more := <-r.times
	if !more || ctx.Err() != nil {
		return r.ending(ctx)
	}
	if err := in.Allocate(r.info.Width, r.info.Height, r.info.Format); err != nil {
		return err
	}
	if _, err := io.ReadFull(r.process.Out, in.Image.Pix); err != nil {
		return r.ending(ctx)
	}
	if r.frames++; r.frames == 1 {
		r.first = t
	} else if t-r.first > r.latest {
		r.latest = t - r.first
	} else { // the file gives no time, or its clock went back
		r.latest += time.Duration(float64(time.Second) / cmp.Or(r.info.FPS, defaultFPS))
		r.first = t - r.latest
	}
	in.Name, in.Time, in.Image.White = r.path, r.latest, r.white
	return nil
}

// ending says why there are no more frames.
func (r *Reader) ending(ctx context.Context) error {
	for more := true; more; { // times that nobody takes would hold up the log
		_, more = <-r.times
	}
	switch err := r.process.Wait(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case r.process.Complaint() != "":
		return fault.New(imageio.ErrCorrupt, "%s: FFmpeg read %d of the %d frames, and reported: %s",
			r.path, r.frames, r.info.Frames, r.process.Complaint())
	case err != nil:
		return fmt.Errorf("%s (frame %d): %w", r.path, r.frames, err)
	}
	return io.EOF
}

// Close stops the decoding. Closing again does nothing.
func (r *Reader) Close() error {
	if r.process != nil && !errors.Is(r.err, pixlane.ErrClosed) {
		close(r.closing)
		r.process.Kill()
		_ = r.process.Wait() // it was killed
	}
	r.err = fmt.Errorf("the video reader was %w", pixlane.ErrClosed)
	return nil
}
