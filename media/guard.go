package media

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/fault"
)

// A guard knows which files may be written.
type guard struct {
	force bool
	// inputs are grouped by what every name of one file shares, so that a check need not look at all of them.
	inputs func() map[fingerprint][]fs.FileInfo
}

type fingerprint struct{ size, modified int64 }

func fingerprintOf(info fs.FileInfo) fingerprint {
	return fingerprint{info.Size(), info.ModTime().UnixNano()}
}

func newGuard(opts OutputOptions) guard {
	return guard{opts.Force, sync.OnceValue(func() map[fingerprint][]fs.FileInfo {
		inputs := map[fingerprint][]fs.FileInfo{}
		add := func(info fs.FileInfo, err error) {
			if err == nil {
				inputs[fingerprintOf(info)] = append(inputs[fingerprintOf(info)], info)
			}
		}
		for _, in := range append([]*Input{opts.Source}, opts.Protect...) {
			if in == nil {
				continue
			}
			for _, path := range in.info.Files {
				add(os.Stat(path))
			}
			if f, ok := in.opts.Stdin.(*os.File); ok && in.info.Live {
				add(f.Stat())
			}
		}
		return inputs
	})}
}

// check reports why path may not be written, if so. It returns the file that is there, or nil.
func (g guard) check(path string) (fs.FileInfo, error) { return g.checkAt(path, path) }

// checkAt is check for a file that is reached by another path than the one to show.
func (g guard) checkAt(at, path string) (fs.FileInfo, error) {
	info, err := os.Stat(at)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, about(path, err)
	case !info.Mode().IsRegular():
		return nil, fault.New(fs.ErrInvalid, "%s is a folder, a pipe or a device; choose another name", path)
	case g.isInput(info):
		return nil, overwritesInput(path)
	case !g.force:
		return nil, fault.New(fs.ErrExist, "%s exists already", path)
	}
	return info, nil
}

func (g guard) isInput(info fs.FileInfo) bool {
	return info.Mode().IsRegular() &&
		slices.ContainsFunc(g.inputs()[fingerprintOf(info)], func(input fs.FileInfo) bool { return os.SameFile(info, input) })
}

func overwritesInput(name string) error {
	return fault.New(fs.ErrPermission, "%s is also an input, and inputs are never overwritten; write somewhere else", name)
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
