package media

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/disk"
)

// A staging is a hidden folder in which files are written under their final names, to be moved up when they are whole.
// The file system keeps the list, so memory does not grow with it, and knows which names are the same to it.
type staging struct{ *place }

func (s staging) staged(name string) string { return join(s.at(s.hidden), name) }

// A stagedFile is one that is being written.
type stagedFile struct {
	name, path string // path is where it will end up
	file       *os.File
	writer     *imageio.Writer
}

func (s staging) create(name string) (*stagedFile, error) {
	path := s.path(name)
	if !s.live { // live frames are written whatever stands in their way
		if _, err := s.check(name); err != nil {
			return nil, err
		}
	}
	create := func() (*os.File, error) { return os.OpenFile(s.staged(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) }
	file, err := create()
	if errors.Is(err, fs.ErrNotExist) && s.live { // the hidden folder was taken for litter
		if errors.Is(os.Mkdir(s.at(s.hidden), 0o777), fs.ErrNotExist) {
			return nil, fault.New(fs.ErrNotExist, "the folder of %s was deleted during the run, with the frames before it", path)
		}
		file, err = create()
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, collision(path, "two inputs")
	} else if err != nil {
		return nil, about(path, err)
	}
	writer, err := newWriter(reserving(file), name)
	if err != nil {
		file.Close()
		return nil, about(path, err)
	}
	return &stagedFile{name, path, file, writer}, nil
}

func collision(path, inputs string) error {
	return fault.New(fs.ErrInvalid, "%s would both be written to %s; use a numbered name such as out/%%04d.tif", inputs, path)
}

// end closes a file, and removes it unless it is whole.
func (s staging) end(f *stagedFile) error {
	s.noteLoss(f.name, f.writer)
	err := cmp.Or(f.writer.Close(), f.file.Close())
	if err != nil {
		_ = os.Remove(f.file.Name())
	}
	return about(f.path, err)
}

// batch is how many files are dealt with at a time.
const batch = 4096

func (s staging) sync(names []string) error {
	return about(s.path(names[0]), disk.SyncFiles(s.at(s.hidden), names))
}

// prepareAll puts the files on the disk, and makes sure that nothing stands in their way.
func (s staging) prepareAll() error {
	folder, err := os.Open(s.at(s.hidden))
	if err != nil {
		return about(s.path(s.hidden), err)
	}
	defer folder.Close()
	for {
		names, err := folder.Readdirnames(batch)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return about(s.path(s.hidden), err)
		}
		if err := s.sync(names); err != nil {
			return err
		}
		for _, name := range names {
			if _, err := s.check(name); err != nil {
				return err
			}
		}
	}
}

func (s staging) publishAll() error {
	// Whether a listing skips entries while others are moved away is up to the system, so each batch starts afresh.
	for {
		folder, err := os.Open(s.at(s.hidden))
		if err != nil {
			return about(s.path(s.hidden), err)
		}
		names, err := folder.Readdirnames(batch)
		folder.Close()
		if errors.Is(err, io.EOF) {
			return s.settle("")
		} else if err != nil {
			return about(s.path(s.hidden), err)
		}
		for _, name := range names {
			if err := s.publish(s.staged(name), name, true); err != nil {
				return err
			}
		}
	}
}
