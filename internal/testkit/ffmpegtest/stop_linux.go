package ffmpegtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
)

// Hurry shortens the deadlines for a program that does nothing, until the test's end.
func Hurry(t testing.TB, still, interrupted time.Duration) {
	usual := ffmpeg.Deadlines
	t.Cleanup(func() { ffmpeg.Deadlines = usual })
	ffmpeg.Deadlines.Still, ffmpeg.Deadlines.Interrupted = still, interrupted
}

// StopAtStart puts a program on the PATH that is stopped before it has done anything.
func StopAtStart(t testing.TB, program string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, program), []byte("#!/bin/sh\nkill -STOP $$\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

// Children returns the processes that one has started.
func Children(parent int) (pids []int) {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		var pid int
		status, _ := os.ReadFile(path) // it may have ended
		if _, err := fmt.Sscanf(path, "/proc/%d/status", &pid); err == nil && strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", parent)) {
			pids = append(pids, pid)
		}
	}
	return pids
}
