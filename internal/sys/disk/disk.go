// Package disk makes files outlast a loss of power: a file's data goes to the disk before its name, and the name afterwards.
package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// Sync waits until a file is on the disk, if its file system can tell.
func Sync(f *os.File) error {
	if err := f.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

func syncPath(path string, flag int) error {
	f, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return cmp.Or(Sync(f), f.Close())
}

// SyncFiles is [Sync] for closed files in a folder. Calls that wait at the same time share the disk's flushes.
func SyncFiles(folder string, names []string) error {
	const many = 256 // fewer are not worth waiting for other programs' files too
	if len(names) >= many {
		if err := syncFileSystem(folder); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	var calls errgroup.Group
	calls.SetLimit(32)
	for _, name := range names {
		calls.Go(func() error { return syncPath(folder+string(os.PathSeparator)+name, syncAccess) })
	}
	return calls.Wait()
}

// linkNew is [MoveNew] for a system that has no call for it.
func linkNew(from, to string) error {
	if os.Link(from, to) == nil {
		return os.Remove(from)
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to) // there are no links here either
}
