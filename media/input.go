package media

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sync/atomic"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// InputOptions say how to read an input.
type InputOptions struct {
	// Raw, if set, describes headerless little-endian frames: those of streams, of files that end in .raw,
	// and of other files whose content is in no known format.
	Raw Shape
	// First and End choose frames First to End−1, counted from 0 through all the names. An End of 0 means to the last.
	First, End int
	// White, if set, replaces the white level that the files declare.
	White float64
	// Stdin is what "-" reads. The default is [os.Stdin].
	Stdin io.Reader
	// Note, if set, is told once about each thing that the user might not expect, such as a loss of precision.
	Note func(text string)
}

// Info is what is known of an [Input] before its frames are read.
type Info struct {
	// Files are the paths that the names stand for, in order.
	Files []string
	// Frames is their number. For live input it is the most that will be read, or -1 if there is no limit.
	Frames int
	// Largest is the largest of the files' first frames.
	Largest Shape
	// Live is set if some of the frames come from a stream, and so cannot be read again.
	Live bool
	// Raw is set if some of the frames are read as [InputOptions.Raw] says.
	Raw bool
}

// An Input is a [pixlane.Source] of the frames in some files and streams. Each frame's Name is its file's path, or
// "stdin", and its Tag is an [Origin]. Frames are decoded in parallel, and a file is open only while its are in flight.
type Input struct {
	survey
	noted map[string]bool

	file     *openFile
	nextPart int
	frame    int // the number of the next one
	err      error
}

// Open opens an input. Each name is a file, a folder, a glob, a named pipe, or "-" for stdin.
//
// Folders and globs go in natural order, img2 before img10, and pass over hidden files and those that are not images.
// A name that exists is never taken for a glob.
func Open(ctx context.Context, names []string, opts InputOptions) (*Input, error) {
	if err := opts.check(names); err != nil {
		return nil, err
	}
	if opts.Stdin == nil {
		opts.Stdin = os.Stdin
	}
	if opts.Note == nil {
		opts.Note = func(string) {}
	}
	in := &Input{survey: survey{opts: opts}, noted: map[string]bool{}}
	for _, name := range names {
		if err := cmp.Or(context.Cause(ctx), in.add(ctx, name)); err != nil {
			return nil, err
		}
	}
	if err := in.finish(); err != nil {
		return nil, err
	}
	return in, nil
}

func (o InputOptions) check(names []string) error {
	switch {
	case len(names) == 0 || slices.Contains(names, ""):
		return refuse(pixel.ErrInvalid, "an input's name is empty")
	case o.First < 0 || o.End != 0 && o.End <= o.First:
		return refuse(pixel.ErrInvalid, "the range %d:%d holds no frames", o.First, o.End)
	case o.Raw != (Shape{}):
		return pixel.CheckSize(o.Raw.Width, o.Raw.Height, o.Raw.Format)
	}
	return nil
}

// Info describes the input.
func (in *Input) Info() Info {
	info := in.info
	info.Files = slices.Clone(info.Files)
	return info
}

// Next implements [pixlane.Source]. Outside a pipeline, call frame.Load and then frame.Release.
// After an error, it keeps returning that error.
func (in *Input) Next(ctx context.Context, frame *pixlane.Input) error {
	var page *imageio.Page
	var from Origin
	for in.err == nil && (page == nil || from.Frame < in.opts.First) {
		page, from, in.err = in.nextPage(ctx)
	}
	if in.err != nil {
		return in.err
	}
	file := in.file
	file.users.Add(1)
	in.note(file.name(), page)
	frame.Name, frame.Tag, frame.Release = file.name(), from, file.release
	frame.Load = func() error {
		if err := frame.Allocate(page.Width, page.Height, page.Format); err != nil {
			return about(file.name(), err)
		}
		if err := page.Decode(frame.Image); err != nil {
			return err
		}
		frame.Image.White = cmp.Or(in.opts.White, page.White)
		return nil
	}
	return nil
}

// nextPage returns no page where it only moved on from one part to the next.
func (in *Input) nextPage(ctx context.Context) (*imageio.Page, Origin, error) {
	switch {
	case ctx.Err() != nil:
		return nil, Origin{}, context.Cause(ctx)
	case in.opts.End > 0 && in.frame >= in.opts.End:
		return nil, Origin{}, io.EOF
	case in.file == nil:
		return nil, Origin{}, in.openNext(ctx)
	}
	file := in.file
	page, err := await(ctx, file.part, file.reader.Next)
	switch {
	case err == io.EOF: //nolint:errorlint // only the bare io.EOF is the end
		in.leaveFile()
		return nil, Origin{}, nil
	case err != nil && file.path == "" && ctx.Err() == nil:
		return nil, Origin{}, fmt.Errorf("%s: %w", file.name(), err)
	case err != nil:
		return nil, Origin{}, err
	}
	from := Origin{Frame: in.frame, Path: file.path, Page: file.page, Pages: file.frames, Meta: page.Meta}
	in.frame++
	file.page++
	return page, from, nil
}

func (in *Input) openNext(ctx context.Context) error {
	if in.nextPart == len(in.parts) {
		if in.frame <= in.opts.First {
			return tooFew(in.opts.First, in.frame)
		}
		return io.EOF
	}
	p := in.parts[in.nextPart]
	in.nextPart++
	if !p.stream() && in.frame+p.frames <= in.opts.First {
		in.frame += p.frames
		return nil
	}
	reader, err := await(ctx, p, func() (*imageio.Reader, error) { return in.open(p) })
	if err != nil {
		return err
	}
	in.file = &openFile{part: p, reader: reader}
	in.file.users.Add(1)
	return nil
}

func (in *Input) leaveFile() {
	if in.file != nil {
		in.file.release()
		in.file = nil
	}
}

func (in *Input) note(name string, page *imageio.Page) {
	notes := page.Notes
	if page.Channels > 1 {
		notes = append(slices.Clip(notes), "the stack declares several channels, whose pages are all treated alike")
	}
	for _, text := range notes {
		if !in.noted[text] {
			in.noted[text] = true
			in.opts.Note(name + ": " + text)
		}
	}
}

// Close releases the file that is being read, and leaves stdin open. Call it when the pipeline has returned.
func (in *Input) Close() error {
	in.leaveFile()
	in.err = fs.ErrClosed
	return nil
}

// origins foretells the frames, as far as the first that comes from a stream.
func (in *Input) origins() iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		frame := 0
		for _, p := range in.parts {
			if p.stream() {
				yield(Origin{Frame: max(frame, in.opts.First), Path: p.path, Pages: -1})
				return
			}
			for page := max(0, in.opts.First-frame); page < p.frames; page++ {
				if in.opts.End > 0 && frame+page >= in.opts.End || !yield(Origin{Frame: frame + page, Path: p.path, Page: page, Pages: p.frames}) {
					return
				}
			}
			frame += p.frames
		}
	}
}

// An openFile stays open while the input or any frame in flight uses it.
type openFile struct {
	part
	reader *imageio.Reader
	page   int
	users  atomic.Int32
}

func (f *openFile) release() {
	if f.users.Add(-1) == 0 {
		_ = f.reader.Close() // it was only read
	}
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
