package media

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/disk"
)

// A place is the folder of an output, and gives its files their names.
type place struct {
	naming
	guard  guard
	source *Input // takes the notes; it may be nil
	live   bool   // the frames cannot be had again
	hidden string // the name of a folder inside, for this output alone

	here    string // leads to the folder even after that has been moved
	release func()
	made    []string // the folders that were made for it, innermost first

	earlier         fs.FileInfo // what had the name of the one file at the start
	began, diskTime time.Time   // the start, by our clock and by the file system's
}

func newPlace(n naming, g guard, live bool) (*place, error) {
	p := &place{naming: n, guard: g, live: live, hidden: ".pixlane-" + rand.Text(), began: time.Now()}
	if err := p.makeFolders(n.path(p.hidden)); err != nil {
		p.removeFolders()
		return nil, about("cannot write in "+cmp.Or(n.folder, "the current folder"), err)
	}
	p.here, p.release = disk.Follow(n.folder)
	if info, err := os.Stat(p.at(p.hidden)); err == nil {
		p.diskTime = info.ModTime()
	}
	if n.scheme == oneFile {
		p.earlier, _ = os.Stat(p.at(n.name(Origin{}))) // there may be none
	}
	return p, nil
}

// makeFolders makes the place, as far down as innermost.
func (p *place) makeFolders(innermost string) error {
	for folder := filepath.Clean(p.folder); !isFolder(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
			p.made = append(p.made, folder)
		}
	}
	if err := os.MkdirAll(innermost, 0o777); err != nil {
		return err
	}
	for _, folder := range p.made {
		_ = disk.SyncFolder(filepath.Dir(folder)) // a disk that fails here fails for the files too
	}
	return nil
}

// at returns the path by which to reach a file, and where the one to show for it.
func (p *place) at(name string) string { return join(p.here, name) }

func (p *place) where(name string) string { return join(cmp.Or(p.movedTo(), p.folder), name) }

// movedTo returns the folder's new path, if the old one no longer leads to it.
func (p *place) movedTo() string {
	if sameFolder(p.folder, p.here) {
		return ""
	}
	path, _ := filepath.EvalSymlinks(p.here)
	return path
}

func sameFolder(a, b string) bool {
	first, err := os.Stat(cmp.Or(a, "."))
	return err == nil && leadsTo(cmp.Or(b, "."), first)
}

func leadsTo(path string, file fs.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

// check reports why a name may not be taken, if so. It returns the file that has it, or nil.
func (p *place) check(name string) (fs.FileInfo, error) {
	old, err := p.guard.checkAt(p.at(name), p.path(name))
	if old != nil && p.live && p.isNew(old) { // it may hold another run's live frames, which nobody asked to replace
		return nil, fault.New(fs.ErrExist, "%s was written by something else during the run", p.path(name))
	}
	return old, err
}

// isNew reports whether a file has been made or changed since the start.
func (p *place) isNew(file fs.FileInfo) bool {
	if p.scheme == oneFile {
		return p.earlier == nil || !os.SameFile(file, p.earlier) || fingerprintOf(file) != fingerprintOf(p.earlier)
	}
	age := file.ModTime().Sub(p.diskTime)
	return age > 0 && age < time.Since(p.began)+time.Minute // a later one comes from a wrong clock
}

// publish gives a file that is on the disk its name. One that it replaces hands on its permissions.
func (p *place) publish(from, name string, replace bool) error {
	if err := disk.MoveNew(from, p.at(name)); !errors.Is(err, fs.ErrExist) {
		return about(p.path(name), err)
	}
	old, err := p.check(name)
	switch {
	case err != nil:
		return err
	case old == nil:
	case !replace:
		return fmt.Errorf("%s is left as it was, since the run failed", p.path(name))
	default:
		_ = os.Chmod(from, old.Mode().Perm()) // not every file system has permissions
	}
	return about(p.path(name), os.Rename(from, p.at(name)))
}

// settle puts the names on the disk. If the folder has been moved, it says where a file, or with "" all of them, went.
func (p *place) settle(name string) error {
	if err := disk.SyncFolder(p.here); err != nil {
		return about(p.path(name), err)
	}
	if p.movedTo() != "" {
		return fmt.Errorf("the folder %s was moved during the run; the frames are in %s", p.folder, p.where(name))
	}
	return nil
}

var fullEnding = regexp.MustCompile(`(?i)(\.ome)?\.[^.]*$`)

// spare calls take with run.live.tif, run.live-2.tif and so on for run.tif, until it finds a name that is free.
func spare(name string, take func(name string) error) (string, error) {
	ending := fullEnding.FindString(name)
	stem := name[:len(name)-len(ending)] + ".live"
	name = stem + ending
	for n := 2; ; n++ {
		if err := take(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
}

// leave drops all that is still hidden, unless that is live frames.
func (p *place) leave() error {
	defer p.removeFolders()
	defer p.release()
	if p.live {
		_ = os.Remove(p.at(p.hidden))
		return nil
	}
	return about(p.path(p.hidden), os.RemoveAll(p.at(p.hidden)))
}

func (p *place) removeFolders() {
	for _, folder := range p.made {
		_ = os.Remove(folder) // it stays if it holds anything
	}
}

// both joins two errors into one line. Either may be nil.
func both(first, second error) error {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	return fmt.Errorf("%w; %w", first, second)
}
