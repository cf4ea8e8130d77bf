package ffmpeg

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const pipeBytes = 512 << 10

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// framePipe returns a pipe that passes a frame in a few turns of the two processes, where the usual one takes dozens.
func framePipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	if conn, err := w.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeBytes) // a small pipe is only slower
		})
	}
	return r, w, nil
}

// lend puts the start of b in a pipe by reference, which saves a copy, and returns the rest. That is enough to fill the
// pipe, so once it has been written the reader has finished with b. Whatever goes wrong is left for that write to find.
func lend(pipe *os.File, b []byte) (rest []byte) {
	conn, err := pipe.SyscallConn()
	if err != nil {
		return b
	}
	_ = conn.Write(func(fd uintptr) (done bool) {
		capacity, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0)
		for err == nil && len(b) > capacity {
			span := unix.Iovec{Base: &b[0]}
			span.SetLen(len(b) - capacity)
			var n int
			if n, err = unix.Vmsplice(int(fd), []unix.Iovec{span}, unix.SPLICE_F_NONBLOCK); err == nil {
				b = b[n:]
			}
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return b
}

// processorTime returns a number that grows while a process works, or 0 if the system does not say.
func processorTime(pid int) (ticks int64) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The times in user and kernel mode are the 12th and 13th fields after the name, which may hold anything.
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 12 {
		for _, field := range fields[11:13] {
			n, _ := strconv.ParseInt(field, 10, 64)
			ticks += n
		}
	}
	return ticks
}
