package media

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
)

// A staging is a hidden folder in which files are written under their final names, to be moved up when they are whole.
// The file system keeps the list, so memory does not grow with it, and knows which names are the same to it.
type staging struct {
	naming
	guard  guard
	hidden string
	made   []string // the folders that were made for it, innermost first
}

func newStaging(n naming, g guard) (*staging, error) {
	s := &staging{naming: n, guard: g, hidden: n.path(".pixlane-" + rand.Text())}
	for folder := filepath.Clean(n.folder); !isFolder(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
			s.made = append(s.made, folder)
		}
	}
	if err := os.MkdirAll(s.hidden, 0o777); err != nil {
		s.removeFolders()
		return nil, about("cannot write in "+cmp.Or(n.folder, "the current folder"), err)
	}
	return s, nil
}

// A stagedFile is one that is being written.
type stagedFile struct {
	name, path string // path is where it will end up
	file       *os.File
	writer     *imageio.Writer
}

func (s *staging) create(name string) (*stagedFile, error) {
	path := s.path(name)
	old, err := s.guard.check(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(join(s.hidden, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, collision(path, "two inputs")
	} else if err != nil {
		return nil, about(path, err)
	}
	kind, _ := imageio.KindOf(name)
	var to io.Writer = file
	if old == nil { // ext4 flushes a file before it replaces another, but not if its space was reserved
		to = reserving(file)
	}
	writer, err := imageio.NewWriter(to, kind)
	if err != nil {
		file.Close()
		return nil, about(path, err)
	}
	return &stagedFile{name, path, file, writer}, nil
}

func collision(path, inputs string) error {
	return fault.New(fs.ErrInvalid, "%s would both be written to %s; use a numbered name such as out/%%04d.tif", inputs, path)
}

// publish moves a finished file to its place. One that it replaces hands on its permissions.
func (s *staging) publish(name string) error {
	staged, path := join(s.hidden, name), s.path(name)
	old, err := s.guard.check(path)
	if err != nil {
		return err
	}
	if old != nil {
		_ = os.Chmod(staged, old.Mode().Perm()) // not every file system has permissions
	}
	return about(path, os.Rename(staged, path))
}

func (s *staging) publishAll() error {
	// Whether a listing skips entries while others are moved away is up to the system, so each batch starts afresh.
	for {
		folder, err := os.Open(s.hidden)
		if err != nil {
			return err
		}
		names, err := folder.Readdirnames(4096)
		folder.Close()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, name := range names {
			if err := s.publish(name); err != nil {
				return err
			}
		}
	}
}

// remove drops all that has not been published.
func (s *staging) remove() error {
	defer s.removeFolders()
	return os.RemoveAll(s.hidden)
}

func (s *staging) removeFolders() {
	for _, folder := range s.made {
		_ = os.Remove(folder) // it stays if it holds anything
	}
}
