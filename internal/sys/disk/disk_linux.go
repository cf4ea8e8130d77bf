package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const syncAccess = os.O_RDONLY

// SyncFolder waits until the names in a folder are on the disk. "" is the current one.
func SyncFolder(path string) error {
	if err := syncPath(cmp.Or(path, "."), os.O_RDONLY); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil // one that may be written in but not read cannot be asked
}

// syncFileSystem syncs all the files on a folder's file system, if it is of a kind that is known to do so.
func syncFileSystem(folder string) error {
	f, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer f.Close()
	var system unix.Statfs_t
	if err := unix.Fstatfs(int(f.Fd()), &system); err != nil {
		return err
	}
	switch system.Type {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC:
		return unix.Syncfs(int(f.Fd()))
	}
	return errors.ErrUnsupported
}

// StartSync sends what a file holds so far on its way to the disk, and does not wait for it.
func StartSync(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // Sync reports what fails
}

// MoveNew renames a file, unless the new name is taken, which is an [fs.ErrExist].
func MoveNew(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return linkNew(from, to)
}

// Follow returns a path that leads to a folder wherever that is moved, until release is called.
func Follow(folder string) (path string, release func()) {
	fd, err := unix.Open(cmp.Or(folder, "."), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return folder, func() {}
	}
	path = fmt.Sprintf("/proc/self/fd/%d/", fd)
	if _, err := os.Stat(path); err != nil {
		path = folder
	}
	return path, func() { _ = unix.Close(fd) }
}
