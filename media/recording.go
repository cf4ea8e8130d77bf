package media

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/sys/disk"
	"github.com/pixlane/pixlane/pixel"
)

// A recording is the sink for one image file of live frames. It can be read at every moment, under a spare name until it is finished.
type recording struct {
	*growing
	synced *disk.Recording
	writer *imageio.Writer // set from the first frame until the file is finished
	err    error
}

func (r *recording) write(img pixel.Image, from Origin) error {
	if r.err == nil && r.writer == nil {
		r.err = r.about(r.start())
	}
	if r.err != nil {
		return r.err
	}
	err := r.writer.Write(img, from.Meta)
	if isBroken(err) {
		return r.finish()
	}
	return r.about(err)
}

// isBroken tells the system's error, after which a file can take no more, from a refused frame, which leaves it as it was.
func isBroken(err error) bool {
	_, broken := errors.AsType[*fs.PathError](err)
	return broken
}

func (r *recording) start() (err error) {
	if err := r.claimSpare(); err != nil {
		return err
	}
	r.synced = disk.Record(r.file, r.here)
	if r.writer, err = newWriter(r.synced, r.final); err != nil {
		_ = r.synced.Settle() // nothing was written
	}
	return err
}

func (r *recording) finish() error {
	if r.writer == nil {
		return both(r.err, r.seal())
	}
	r.noteLoss(r.final, r.writer)
	if err := r.writer.Close(); isBroken(err) {
		r.err = r.salvage(r.about(err))
	} else { // any other says that there is no frame
		r.err = both(r.about(r.synced.Settle()), r.seal())
	}
	r.writer = nil
	return r.err
}

// salvage keeps what it can of a file that could not be finished, and adds that to the failure.
func (r *recording) salvage(failure error) error {
	frames, err := r.writer.Salvage()
	_, _ = r.synced.Settle(), r.seal() // they would only repeat the failure
	switch {
	case err == nil && frames > 0:
		failure = fmt.Errorf("%w; the file keeps the first %d of its frames", failure, frames)
	case !isBroken(err): // there is no whole frame
		r.drop()
	}
	return both(failure, r.keep(false))
}

func (r *recording) commit() error { return r.keep(true) }

func (r *recording) close() (err error) {
	if r.err == nil {
		err = r.finish()
	} else {
		_ = r.seal() // the failure has been reported
	}
	return both(err, r.growing.close())
}
