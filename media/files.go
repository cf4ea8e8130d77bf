package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// files is the sink for image files.
type files struct {
	*staging
	live bool // the frames cannot be had again

	open     *stagedFile // the one that may take more frames
	previous Origin
	err      error // a file that could not be finished

	encoders *errgroup.Group
	failed   context.Context // ends with the encoders' first error
}

func (f *files) write(img pixel.Image, from Origin) error {
	if f.scheme == byInput && from.Path == "" {
		return nameless(f.folder)
	}
	if f.open != nil && !f.together(f.previous, from) {
		f.finishOpen()
	}
	if f.err != nil {
		return f.err
	}
	if f.open == nil {
		name := f.name(from)
		if kind, _ := imageio.KindOf(name); f.scheme != oneFile && !kind.Stack() {
			return f.encodeLater(name, img)
		}
		var err error
		if f.open, err = f.create(name); err != nil {
			return err
		}
	}
	f.previous = from
	err := f.open.writer.Write(img, from.Meta)
	// A frame that is refused leaves the file as it was. After the system's error, it can take no more.
	if _, broken := errors.AsType[*fs.PathError](err); err != nil && !broken {
		return about(f.open.path, err)
	}
	if err != nil || f.scheme == numbered {
		f.finishOpen()
	}
	return f.err
}

// encodeLater hands a copy of the frame to another core, since compressing it takes far longer than any stage.
func (f *files) encodeLater(name string, img pixel.Image) error {
	own, err := pixel.New(img.Width, img.Height, img.Format)
	if err != nil {
		return err
	}
	if f.encoders == nil {
		const memory = 128 << 20
		f.encoders, f.failed = errgroup.WithContext(context.Background())
		f.encoders.SetLimit(max(1, min(runtime.GOMAXPROCS(0), memory/len(own.Pix))))
	}
	own.White = img.White
	if err := cmp.Or(context.Cause(f.failed), pixel.Copy(own, img)); err != nil {
		return err
	}
	file, err := f.create(name)
	if err != nil {
		return err
	}
	f.encoders.Go(func() error {
		if err := file.writer.Write(own, nil); err != nil {
			file.file.Close()
			return about(file.path, err)
		}
		return f.finish(file)
	})
	return nil
}

func (f *files) finish(file *stagedFile) error {
	err := file.writer.Close()
	if err != nil && f.live && f.scheme == oneFile {
		return f.salvage(file, about(file.path, err))
	}
	// Numbered files of live frames appear as soon as they are whole.
	if err = about(file.path, cmp.Or(err, file.file.Close())); err != nil || !f.live || f.scheme != numbered {
		return err
	}
	return f.publish(file.name)
}

// salvage keeps what it can of a stack that could not be finished, and adds that to the failure.
func (f *files) salvage(file *stagedFile, failure error) error {
	frames, err := file.writer.Salvage()
	if cmp.Or(err, file.file.Close()) != nil || frames == 0 || f.publish(file.name) != nil {
		return failure
	}
	return fmt.Errorf("%w; the file keeps the first %d of its frames", failure, frames)
}

func (f *files) finishOpen() {
	if f.open != nil {
		f.err, f.open = f.finish(f.open), nil
	}
}

func (f *files) wait() error {
	if f.encoders == nil {
		return nil
	}
	return f.encoders.Wait()
}

func (f *files) commit() error {
	f.finishOpen()
	if err := cmp.Or(f.err, f.wait()); err != nil {
		return err
	}
	return f.publishAll()
}

func (f *files) close() error {
	_ = f.wait() // their files are dropped
	if f.open != nil {
		f.open.file.Close()
	}
	return f.remove()
}
