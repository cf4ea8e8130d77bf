package media

import (
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/pixlane/pixlane/internal/sys/disk"
)

// pieceSize is small enough that new pages are still in the processor's cache when the kernel has cleared them.
const pieceSize = 256 << 10

// A reserver claims the disk space for a large write at once, which ext4 would otherwise account for block by block.
type reserver struct{ *os.File }

// reserving returns the quickest way to write to a new file. Other file systems may not compress what is reserved.
func reserving(file *os.File) io.Writer {
	var system unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &system) != nil || system.Type != unix.EXT4_SUPER_MAGIC {
		return file
	}
	return reserver{file}
}

func (r reserver) Write(b []byte) (written int, err error) {
	if len(b) <= pieceSize {
		return r.File.Write(b)
	}
	at, err := r.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	_ = unix.Fallocate(int(r.Fd()), unix.FALLOC_FL_KEEP_SIZE, at, int64(len(b))) // the writes report a full disk
	for written < len(b) && err == nil {
		var n int
		n, err = r.File.Write(b[written:min(len(b), written+pieceSize-(int(at)+written)%pieceSize)])
		written += n
	}
	disk.StartSync(r.File) // so that the disk works while the next frame is made, and not only at the end
	return written, err
}
