package media

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// files is the sink for image files.
type files struct {
	*staging
	prompt bool // each file is published as soon as it is whole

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
	if err := f.open.write(img, from.Meta); err != nil {
		return err
	}
	if f.scheme == numbered {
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
		if err := file.write(own, nil); err != nil {
			file.file.Close()
			return err
		}
		return f.finish(file)
	})
	return nil
}

func (f *files) finish(file *stagedFile) error {
	if err := file.close(); err != nil || !f.prompt {
		return err
	}
	return f.publish(file.name)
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
