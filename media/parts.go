package media

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/format/fits"
	"github.com/pixlane/pixlane/internal/relay"
	"github.com/pixlane/pixlane/video"
)

// A part is one file, stream, screen or camera of an input.
type part struct {
	name   string
	path   string // empty unless it is a file or a named pipe
	frames int    // -1 if that is not known
	open   func(context.Context, *Input) (partSource, error)

	realTime bool // a frame's time is when it arrives
	timed    bool // frames bring their own times
	// These are zero unless it has a rate or a length of its own.
	fps    float64
	length time.Duration
}

func (p part) stream() bool { return p.frames < 0 }

// captured is true of a screen and a camera, which never end, and whose frames may change their size.
func (p part) captured() bool { return p.realTime && p.timed }

// A partSource yields the frames of one part. Close leaves those in flight valid.
type partSource interface {
	pixlane.Source
	io.Closer
}

func imagePart(name string, frames int) part {
	path, _ := fits.Cut(name)
	return part{name: name, path: path, frames: frames, open: func(_ context.Context, in *Input) (partSource, error) {
		reader, err := imageio.Open(name)
		if err != nil {
			return nil, err
		}
		return &imageFile{path: name, sharedFile: sharedFile{file: reader}, input: in, reader: reader}, nil
	}}
}

func videoPart(path string, reader *video.Reader) part {
	info := reader.Info()
	return part{
		name: path, path: path, frames: info.Frames, timed: true, fps: info.FPS, length: info.Duration,
		open: func(_ context.Context, in *Input) (partSource, error) {
			return &videoFile{Reader: reader, path: path, input: in}, nil
		},
	}
}

// A videoFile passes on its reader's notes, some of which come only at the end.
type videoFile struct {
	*video.Reader
	path  string
	input *Input
}

func (f *videoFile) Next(ctx context.Context, frame *pixlane.Input) error {
	err := f.Reader.Next(ctx, frame)
	f.input.note(f.path, f.Notes())
	return err
}

// A sharedFile stays open while the input or any frame in flight uses it.
type sharedFile struct {
	file    io.Closer
	sharers atomic.Int32
}

func (f *sharedFile) share() (release func()) {
	f.sharers.Add(1)
	return func() { f.Close() }
}

func (f *sharedFile) Close() error {
	if f.sharers.Add(-1) >= 0 {
		return nil
	}
	return f.file.Close()
}

type imageFile struct {
	sharedFile
	path   string
	input  *Input
	reader *imageio.Reader
}

// Next tags the frame with its [imageio.Page].
func (f *imageFile) Next(_ context.Context, frame *pixlane.Input) error {
	page, err := f.reader.Next()
	if err != nil {
		return err
	}
	if f.input.frame >= f.input.opts.First {
		f.input.note(f.path, page.Notes) // here, so that it names the first file that it is true of
	}
	frame.Tag, frame.Release = page, f.share()
	frame.Load = func() error {
		if err := frame.Allocate(page.Width, page.Height, page.Format); err != nil {
			return about(f.path, err)
		}
		err := page.Decode(frame.Image)
		frame.Image.White = page.White
		f.input.note(f.path, page.Notes)
		return err
	}
	return nil
}

// note tells each of a file's notes, unless an earlier file had it too.
func (in *Input) note(name string, notes []string) {
	in.noting.Lock()
	defer in.noting.Unlock()
	for _, text := range notes {
		if !in.noted[text] {
			in.noted[text] = true
			in.opts.Note(name + ": " + text)
		}
	}
}

// await makes a call that may wait for ever if the part is a stream, and abandons it when ctx ends.
func await[T any](ctx context.Context, p part, call func() (T, error)) (T, error) {
	if !p.stream() {
		return call()
	}
	return relay.Call(ctx, call)
}
