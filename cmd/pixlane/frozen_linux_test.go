package main

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane/internal/sys/x11"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
)

func TestAFrozenXServerIsAnError(t *testing.T) {
	s := newShell(t)
	server := xvfb.Start(t, "64x48x24")
	t.Setenv("DISPLAY", server.Display)
	server.Freeze(t)

	for _, line := range []string{"stats screen", "doctor"} {
		ctx, interrupt := context.WithTimeout(t.Context(), 50*time.Millisecond)
		s.equal(execute(ctx, strings.Fields(line), nil, io.Discard, io.Discard), statusInterrupted)
		interrupt()
	}

	defer x11.Hurry(100 * time.Millisecond)()
	s.fails(statusFailed, "run screen -o out.tif", server.Display+" has not answered")
	got := s.try("doctor")
	s.equal(got.status, statusFailed)
	s.contains(got.stdout, server.Display+" has not answered")
}

func TestAStoppedFFmpegIsAnError(t *testing.T) {
	s := newVideoShell(t)
	t.Setenv("DISPLAY", "")
	s.makeClip("clip.dat")
	ffmpegtest.Hurry(t, 300*time.Millisecond, time.Second)
	ffmpegtest.StopAtStart(t, "ffmpeg")
	s.fails(statusFailed, "run clip.dat -o out.tif", "clip.dat", "ffmpeg has not answered")
	s.fails(statusFailed, "run pattern.png -o out.mp4 --encoder x264", "out.mp4: ffmpeg has not answered")
	ffmpegtest.StopAtStart(t, "ffprobe")
	s.fails(statusFailed, "stats clip.dat", "clip.dat: ffprobe has not answered")
	got := s.try("doctor")
	s.equal(got.status, statusFailed)
	s.contains(got.stdout, "reading video           no: ffprobe has not answered", "encoder x264          no: ffmpeg has not answered")
}
