package media

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/pixlane/pixlane/internal/sys/disk"
)

// A growing file is an output's only one, and is of use before it is finished, so it is not written in the hidden folder.
type growing struct {
	*place
	final   string
	current string   // its name for now, and empty if there is no file to see to
	file    *os.File // nil once it is sealed
}

func newGrowing(p *place) *growing {
	_ = os.Remove(p.at(p.hidden)) // it has shown that the folder can be written in
	return &growing{place: p, final: p.name(Origin{})}
}

func (g *growing) about(err error) error { return about(g.path(g.final), err) }

// claim makes the file, under a name that nothing has.
func (g *growing) claim(name string) error {
	create := func() (*os.File, error) { return os.OpenFile(g.at(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666) }
	file, err := create()
	if errors.Is(err, fs.ErrNotExist) && g.makeFolders(g.folder) == nil { // the folder has been deleted
		g.here = g.folder
		file, err = create()
	}
	if err == nil {
		g.current, g.file = name, file
	}
	return err
}

func (g *growing) claimSpare() error {
	_, err := spare(g.final, g.claim)
	return err
}

// seal puts the finished file on the disk and closes it. An empty one is dropped.
func (g *growing) seal() error {
	file := g.file
	if file == nil {
		return nil
	}
	defer func() { g.file = nil }()
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.Size() == 0:
		file.Close()
		g.drop()
		return nil
	case g.live && !leadsTo(g.at(g.current), info):
		err = g.restore(io.NewSectionReader(file, 0, info.Size()))
	default:
		err = disk.Sync(file)
	}
	return g.about(cmp.Or(err, file.Close()))
}

// restore saves the frames of a file that has been deleted, moved or replaced while it was open.
func (g *growing) restore(content io.Reader) error {
	g.current = ""
	if err := g.claimSpare(); err != nil {
		return err
	}
	_, err := io.Copy(g.file, content)
	return cmp.Or(err, disk.Sync(g.file), g.file.Close())
}

func (g *growing) drop() {
	if g.current != "" {
		_ = os.Remove(g.at(g.current)) // there is nothing of value in it
	}
	g.current = ""
}

// ready reports why the sealed file cannot have its name, unless it holds live frames, which are kept in any case.
func (g *growing) ready() (err error) {
	if !g.live && g.current != g.final {
		_, err = g.check(g.final)
	}
	return err
}

// keep gives the sealed file its name. If it cannot, live frames stay where they are, and the error says where that is.
func (g *growing) keep(replace bool) (err error) {
	if g.current == "" {
		return nil
	}
	if g.current != g.final {
		err = g.publish(g.at(g.current), g.final, replace)
	}
	switch {
	case err == nil:
		err = g.settle(g.final)
	case g.live:
		err = both(fmt.Errorf("%w; the frames are kept in %s", err, g.where(g.current)), g.about(disk.SyncFolder(g.here)))
	default:
		g.drop()
	}
	g.current = ""
	return err
}

// close keeps a sealed file that was not committed only if it holds live frames, or has its name already.
func (g *growing) close() error {
	if !g.live && g.current != g.final {
		g.drop()
	}
	return both(g.keep(false), g.leave())
}
