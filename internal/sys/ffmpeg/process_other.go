//go:build !linux && !windows

package ffmpeg

import (
	"os"
	"syscall"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func framePipe() (r, w *os.File, err error) { return os.Pipe() }

func lend(_ *os.File, b []byte) (rest []byte) { return b }

func processorTime(int) int64 { return 0 }
