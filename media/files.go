package media

import (
	"cmp"
	"context"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// files is the sink for image files, but for a [recording].
type files struct {
	staging
	publisher *publisher // set while there are live frames to come

	open     *stagedFile // the one that may take more frames
	previous Origin
	err      error // a file that could not be finished

	encoders *errgroup.Group
	failed   context.Context // ends with the encoders' first error
}

func newFiles(p *place) *files {
	f := &files{staging: staging{p}}
	if p.live {
		f.publisher = newPublisher(f.staging)
	}
	return f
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
	if err != nil && !isBroken(err) {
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
			_ = f.end(file) // it is not whole
			return about(file.path, err)
		}
		return f.finishFile(file)
	})
	return nil
}

func (f *files) finishFile(file *stagedFile) error {
	err := f.end(file)
	if err == nil && f.live {
		f.publisher.whole <- file.name
	}
	return err
}

func (f *files) finishOpen() {
	if f.open != nil {
		f.err, f.open = f.finishFile(f.open), nil
	}
}

func (f *files) wait() error {
	if f.encoders == nil {
		return nil
	}
	return f.encoders.Wait()
}

func (f *files) finish() error {
	f.finishOpen()
	err := cmp.Or(f.err, f.wait())
	switch {
	case f.live:
		defer func() { f.publisher = nil }()
		return both(err, f.publisher.finish())
	case err != nil:
		return err
	}
	return f.prepareAll()
}

func (f *files) commit() error {
	if f.live {
		return nil // they are in place
	}
	return f.publishAll()
}

func (f *files) close() (err error) {
	_ = f.wait() // a file that failed is dropped
	if f.open != nil {
		_ = f.open.file.Close()
		_ = os.Remove(f.open.file.Name())
	}
	if f.publisher != nil {
		err = f.publisher.finish()
	}
	return both(err, f.leave())
}
