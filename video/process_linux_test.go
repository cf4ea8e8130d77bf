package video

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
)

// A stall is a way in which one of FFmpeg's programs comes to be stopped, and the call that then waits for it.
type stall struct {
	program string
	atStart bool
	wait    func(ctx context.Context, t *testing.T, d *pixlane.Device, started func()) error
}

func child() int { return ffmpegtest.Children(os.Getpid())[0] }

func readAll(ctx context.Context, _ *testing.T, _ *pixlane.Device, started func()) error {
	r, err := Open(ctx, "long.mp4")
	if err != nil {
		return err
	}
	defer r.Close()
	if err = r.Next(ctx, new(pixlane.Input)); err == nil && started != nil {
		started()
	}
	for err == nil {
		err = r.Next(ctx, new(pixlane.Input))
	}
	return err
}

// encodeSome sends frames until the last is in ffmpeg's pipe, or until that is full.
func encodeSome(frames, side int, live bool) func(context.Context, *testing.T, *pixlane.Device, func()) error {
	return func(ctx context.Context, t *testing.T, d *pixlane.Device, started func()) error {
		came := make(chan struct{}, frames+1)
		e, err := NewEncoder(d, side, side, Options{Encoder: "x264", Live: live, Interrupt: ctx.Done()}, func(Packet) error {
			came <- struct{}{}
			return nil
		})
		check(t, err)
		frame := plain(t, d, side, side, 0)
		check(t, e.Encode(frame, 0))
		if started != nil {
			select {
			case <-came:
				started()
			case <-e.queue.failed.Done():
			}
		}
		for i := 0; i < frames && err == nil; i++ {
			err = e.Encode(frame, 0)
		}
		return e.Close()
	}
}

var stalls = map[string]stall{
	"opening":             {"ffprobe", true, readAll},
	"the first frame":     {"ffmpeg", true, readAll},
	"a later frame":       {"ffmpeg", false, readAll},
	"starting to encode":  {"ffmpeg", true, encodeSome(1, 16, false)},
	"the last packet":     {"ffmpeg", false, encodeSome(1, 16, false)},
	"room in the pipe":    {"ffmpeg", false, encodeSome(20, 512, false)},
	"closing a live file": {"ffmpeg", false, encodeSome(20, 512, true)},
}

func TestAStoppedFFmpegIsGivenUp(t *testing.T) {
	d := studio(t)
	ffmpegtest.Run(t, "-f lavfi -i color=s=256x256:d=2 -c libx264 -preset ultrafast long.mp4")
	interrupted := errors.New("interrupted")
	for name, s := range stalls {
		for _, how := range []string{"deadline", "interruption"} {
			t.Run(name+" "+how, func(t *testing.T) {
				ctx, interrupt := context.WithCancelCause(t.Context())
				defer interrupt(nil)
				patience := 500 * time.Millisecond
				if how == "interruption" {
					patience = time.Hour
				}
				ffmpegtest.Hurry(t, patience, 200*time.Millisecond)
				stopped := func() {
					if how == "interruption" {
						time.AfterFunc(100*time.Millisecond, func() { interrupt(interrupted) })
					}
				}
				started := func() {
					check(t, syscall.Kill(child(), syscall.SIGSTOP))
					stopped()
				}
				if s.atStart {
					ffmpegtest.StopAtStart(t, s.program)
					stopped()
					started = nil
				}
				if err := s.wait(ctx, t, d, started); !errors.Is(err, interrupted) {
					wantError(t, err, os.ErrDeadlineExceeded, s.program+" has not answered")
				}
				equal(t, ffmpegtest.Children(os.Getpid()), []int(nil))
			})
		}
	}
}

func TestAPauseOfOurOwnIsNoHang(t *testing.T) {
	d := studio(t)
	ffmpegtest.Hurry(t, time.Second, time.Second)
	w, err := Create(d, "long.mp4", 512, 512, Options{Encoder: "x264"})
	check(t, err)
	for i, frame := 0, plain(t, d, 512, 512, 0); i < 10; i++ {
		if check(t, w.Write(frame, time.Duration(i)*time.Second)); i == 5 {
			time.Sleep(1500 * time.Millisecond)
		}
	}
	check(t, w.Close())
	equal(t, readAll(t.Context(), t, d, func() { time.Sleep(1500 * time.Millisecond) }), io.EOF)
}

// A fork of the host would hold the pipe to ffmpeg open, as the test does here.
func TestCloseDoesNotWaitForAFork(t *testing.T) {
	d := studio(t)
	w, err := Create(d, "out.mp4", 16, 16, Options{Encoder: "x264"})
	check(t, err)
	pipe, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/0", child()), os.O_WRONLY, 0)
	check(t, err)
	defer pipe.Close()
	for i := range 5 {
		check(t, w.Write(plain(t, d, 16, 16, 0), time.Duration(i)*time.Second))
	}
	check(t, w.Close())
	equal(t, len(ffmpegtest.Probe(t, "out.mp4").Decode(t)), 5)
}

func TestAHostThatIgnoresSIGCHLD(t *testing.T) {
	d := studio(t)
	if os.Getenv("IGNORE_SIGCHLD") == "" {
		self, err := os.Executable()
		check(t, err)
		cmd := exec.Command(self, "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "IGNORE_SIGCHLD=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	signal.Ignore(syscall.SIGCHLD)
	wantError(t, exec.Command("true").Run(), syscall.ECHILD)
	w, err := Create(d, "long.mp4", 512, 512, Options{Encoder: "x264"})
	check(t, err)
	for i, frame := 0, plain(t, d, 512, 512, 0); i < 10; i++ {
		check(t, w.Write(frame, time.Duration(i)*time.Second))
	}
	check(t, w.Close())
	got := read(t, "long.mp4")
	equal(t, []any{len(got.times), got.err}, []any{10, io.EOF})

	// Failures are still found, though no status tells of them.
	_, err = Open(t.Context(), save(t, "junk.mp4", []byte("junk")))
	wantError(t, err, imageio.ErrCorrupt)
	err = readAll(t.Context(), t, d, func() { check(t, syscall.Kill(child(), syscall.SIGKILL)) })
	wantError(t, err, nil, "ffmpeg ended early")
}
