//go:build !linux

package disk

import (
	"cmp"
	"errors"
	"os"
)

// syncAccess allows writing, without which Windows flushes nothing.
const syncAccess = os.O_WRONLY

// SyncFolder waits until the names in a folder are on the disk. "" is the current one.
func SyncFolder(path string) error {
	const backupSemantics = 0x02000000                          // with which Windows opens a folder
	_ = syncPath(cmp.Or(path, "."), syncAccess|backupSemantics) // not every file system can
	return nil
}

func syncFileSystem(string) error { return errors.ErrUnsupported }

// MoveNew renames a file, unless the new name is taken, which is an [os.ErrExist].
func MoveNew(from, to string) error { return linkNew(from, to) }

// Follow returns the folder, which Windows does not move while a file in it is open.
func Follow(folder string) (path string, release func()) { return folder, func() {} }
