package ffmpeg

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached also keeps a console window from opening beside a program that has none.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// framePipe returns a pipe that passes a frame in a few turns of the two processes, where the usual one takes hundreds.
func framePipe() (r, w *os.File, err error) {
	var read, write windows.Handle
	if err := windows.CreatePipe(&read, &write, nil, 4<<20); err != nil {
		return nil, nil, os.NewSyscallError("CreatePipe", err)
	}
	return os.NewFile(uintptr(read), "|0"), os.NewFile(uintptr(write), "|1"), nil
}

func lend(_ *os.File, b []byte) (rest []byte) { return b }

// processorTime returns a number that grows while a process works, or 0 if the system does not say.
func processorTime(pid int) int64 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it was only read
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(process, &created, &exited, &kernel, &user) // they stay 0
	return int64(kernel.LowDateTime) + int64(user.LowDateTime)
}
