package media

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/screen"
	"github.com/pixlane/pixlane/video"
)

// A part is one file, stream or screen of an input.
type part struct {
	path     string // empty for stdin and the screen
	frames   int    // -1 for a stream or the screen
	raw      bool
	realTime bool // a frame's time is when it arrives

	video  *video.Reader
	screen *screen.Options
}

func (p part) stream() bool { return p.frames < 0 }

func (p part) name() string {
	if p.screen != nil {
		return fmt.Sprintf("screen:%d", p.screen.Monitor)
	}
	return cmp.Or(p.path, "stdin")
}

// A partSource yields the frames of one part. Close leaves those in flight valid.
type partSource interface {
	pixlane.Source
	io.Closer
}

func (in *Input) openPart(ctx context.Context, p part) (partSource, error) {
	switch {
	case p.video != nil:
		return &videoFile{Reader: p.video, path: p.path, input: in}, nil
	case p.screen != nil:
		return in.openScreen(*p.screen)
	}
	reader, err := await(ctx, p, func() (*imageio.Reader, error) { return in.open(p) })
	if err != nil {
		return nil, err
	}
	file := &imageFile{part: p, input: in, reader: reader}
	file.users.Add(1)
	return file, nil
}

func (in *Input) openScreen(opts screen.Options) (partSource, error) {
	device, err := in.device.get()
	if err != nil {
		return nil, err
	}
	capture, err := screen.Open(device, opts)
	if err != nil {
		return nil, err
	}
	in.captures = append(in.captures, capture)
	return capture, nil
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

// An imageFile stays open while the input or any frame in flight uses it.
type imageFile struct {
	part
	input  *Input
	reader *imageio.Reader
	users  atomic.Int32
}

// Next tags the frame with its [imageio.Page].
func (f *imageFile) Next(ctx context.Context, frame *pixlane.Input) error {
	page, err := await(ctx, f.part, f.reader.Next)
	if err != nil && err != io.EOF && f.path == "" && ctx.Err() == nil { //nolint:errorlint // only the bare io.EOF is the end
		return fmt.Errorf("%s: %w", f.name(), err)
	} else if err != nil {
		return err
	}
	f.users.Add(1)
	if f.input.frame >= f.input.opts.First {
		f.input.note(f.name(), page.Notes) // here, so that it names the first file that it is true of
	}
	frame.Tag, frame.Release = page, func() { f.Close() }
	frame.Load = func() error {
		if err := frame.Allocate(page.Width, page.Height, page.Format); err != nil {
			return about(f.name(), err)
		}
		err := page.Decode(frame.Image)
		frame.Image.White = page.White
		f.input.note(f.name(), page.Notes)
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

func (f *imageFile) Close() error {
	if f.users.Add(-1) > 0 {
		return nil
	}
	return f.reader.Close()
}

// await makes a call that may wait for ever if the part is a stream, and abandons it when ctx ends.
func await[T any](ctx context.Context, p part, call func() (*T, error)) (*T, error) {
	if !p.stream() {
		return call()
	}
	var result *T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
