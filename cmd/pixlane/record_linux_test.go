package main

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/xproto"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
)

// A desktop is a black screen of the test's own, with red, green and blue patches along the top and a white one below.
type desktop struct {
	*shell
	conn        *xgb.Conn
	root, mover xproto.Window
}

func newDesktop(t *testing.T) *desktop {
	s := &desktop{shell: newVideoShell(t)}
	display := xvfb.Start(t, "320x200x24", "-br").Display
	t.Setenv("DISPLAY", display)
	var err error
	s.conn, err = xgb.NewConnDisplay(display)
	s.must(err)
	t.Cleanup(s.conn.Close)
	s.root = xproto.Setup(s.conn).DefaultScreen(s.conn).Root
	for i, color := range []uint32{0xFF0000, 0x00FF00, 0x0000FF} {
		s.patch(int16(32*i), 0, color)
	}
	s.mover = s.patch(0, 48, 0xFFFFFF)
	return s
}

func (s *desktop) patch(x, y int16, color uint32) xproto.Window {
	window, err := xproto.NewWindowId(s.conn)
	s.must(err)
	xproto.CreateWindow(s.conn, 0, window, s.root, x, y, 32, 32, 0, xproto.WindowClassInputOutput, 0, xproto.CwBackPixel, []uint32{color})
	s.must(xproto.MapWindowChecked(s.conn, window).Check())
	return window
}

func (s *desktop) move(x int) {
	s.must(xproto.ConfigureWindowChecked(s.conn, s.mover, xproto.ConfigWindowX, []uint32{uint32(x)}).Check())
}

func (s *desktop) resize(width, height uint16) {
	extension, err := xproto.QueryExtension(s.conn, 5, "RANDR").Reply()
	s.must(err)
	s.conn.Extensions["RANDR"] = extension.MajorOpcode
	resources, err := randr.GetScreenResources(s.conn, s.root).Reply()
	s.must(err)
	_, err = randr.SetCrtcConfig(s.conn, resources.Crtcs[0], 0, resources.ConfigTimestamp, 0, 0, 0, randr.RotationRotate0, nil).Reply()
	s.must(err)
	s.must(randr.SetScreenSizeChecked(s.conn, s.root, width, height, 100, 100).Check())
}

// moverIn returns where the white patch begins.
func moverIn(p ffmpegtest.Picture) int {
	for x := range 320 {
		if p.At(x, 64)[0] > 128 {
			return x
		}
	}
	return -1
}

// awaitVideo waits until the frames that have reached a growing file are enough.
func (s *shell) awaitVideo(name string, enough func([]ffmpegtest.Picture) bool) {
	s.Helper()
	copied := filepath.Join(s.TempDir(), "copy.mp4")
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(200 * time.Millisecond) {
		content, _ := os.ReadFile(name) // it may not be there yet
		whole := 0
		for at := 0; at+8 <= len(content); {
			kind := string(content[at+4 : at+8])
			if at += int(binary.BigEndian.Uint32(content[at:])); kind == "mdat" && at <= len(content) {
				whole = at
			}
		}
		if s.put(copied, content[:whole]); whole > 0 && enough(ffmpegtest.Probe(s, copied).Decode(s)) {
			return
		}
	}
	s.Fatalf("%s never showed what was wanted", name)
}

// startInGroup starts the command as a shell does, so that a signal to its group is a Ctrl-C.
func (s *shell) startInGroup(line string) *running {
	cmd := s.process(line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return s.launch(cmd)
}

func TestRecordAMovingPicture(t *testing.T) {
	s := newDesktop(t)
	r := s.startInGroup("record -o out.mp4 --hide-cursor --quality 10")
	places := []int{0, 64, 128}
	for i, x := range places {
		if i == 2 {
			s.resize(200, 100)
		}
		s.move(x)
		s.awaitVideo("out.mp4", func(p []ffmpegtest.Picture) bool { return moverIn(p[len(p)-1]) == x })
	}
	s.must(syscall.Kill(-r.Process.Pid, syscall.SIGINT))
	got := r.finish()
	v := ffmpegtest.Probe(t, "out.mp4")
	s.equal([]int{got.status, v.Width, v.Height}, []int{0, 320, 200})
	s.contains(got.stderr, "encoding with x264", "from 320x200 to 200x100", "wrote "+count(len(v.Times), "frame"))
	var seen []int
	for _, p := range v.Decode(t) {
		for i, want := range [][3]int{ffmpegtest.Red, ffmpegtest.Green, ffmpegtest.Blue, ffmpegtest.Black} {
			s.color(p, 32*i+16, 16, want)
		}
		x := moverIn(p)
		s.color(p, x+16, 64, ffmpegtest.White)
		if len(seen) == 0 || seen[len(seen)-1] != x {
			seen = append(seen, x)
		}
	}
	s.equal(seen, places)
}

func TestRecordARegionForADuration(t *testing.T) {
	s := newDesktop(t)
	s.run("record screen:0 -o out.mp4 --region 32,0,63,31 --duration 0.5s --fps 20")
	v := ffmpegtest.Probe(t, "out.mp4")
	s.equal([]any{v.Width, v.Height, v.Duration, len(v.Times) <= 10}, []any{64, 32, 0.5, true})
	for _, p := range v.Decode(t) {
		s.color(p, 16, 16, ffmpegtest.Green)
		s.color(p, 63, 31, ffmpegtest.Blue)
	}
	s.fails(1, "record screen:1 -o other.mp4", "screen:1", "the last is screen:0")
	s.fails(1, "record -o other.mp4 --region 300,0,64,64", "320x200")
	t.Setenv("DISPLAY", "")
	s.fails(1, "record -o other.mp4", "pixlane: cannot capture the screen: DISPLAY")
}

func TestScreenIsAnInputLikeAnyOther(t *testing.T) {
	s := newDesktop(t)
	s.run("run screen --region 16,16,48,48 --frames :1 -o button.png")
	results := s.results("match screen --pattern button.png --threshold 0.999 --frames :2")
	s.equal(len(results), 2)
	for _, r := range results {
		s.equal([]any{r.Source, r.Format, r.corners()}, []any{"screen:0", "bgrx8", [][2]int{{16, 16}}})
	}
	s.equal(s.results("match button.png --pattern screen --region 16,16,48,48")[0].Matches[0].Score, 1.0)
}

// startCamera sends ten frames, waits until they are all in the file, and stalls.
func (s *shell) startCamera() *running {
	r := s.startInGroup("run - --raw 16x16:gray8 -o out.mp4")
	for n := 1; n <= 10; n += 9 { // the first alone, so that none can be dropped while the encoder starts
		_, err := r.stdin.Write(make([]byte, 256*max(1, n-1)))
		s.must(err)
		s.awaitVideo("out.mp4", func(p []ffmpegtest.Picture) bool { return len(p) == n })
	}
	return r
}

// childOf returns the one process that the command has started.
func (s *shell) childOf(r *running) int { return ffmpegtest.Children(r.Process.Pid)[0] }

func TestKilledRecordingPlays(t *testing.T) {
	s := newVideoShell(t)
	r := s.startCamera()
	s.must(r.Process.Kill())
	r.finish()
	s.equal(len(ffmpegtest.Probe(t, "out.mp4").Decode(t)), 10)
	s.equal(len(s.snapshot()), 1)
}

func TestKilledFFmpegIsAnError(t *testing.T) {
	s := newVideoShell(t)
	r := s.startCamera()
	s.must(syscall.Kill(s.childOf(r), syscall.SIGKILL))
	for err := error(nil); err == nil; {
		_, err = r.stdin.Write(make([]byte, 256))
	}
	got := r.finish()
	s.equal(got.status, 1)
	s.contains(got.stderr, "out.mp4: ffmpeg ended early (signal: killed)")
	s.equal(len(ffmpegtest.Probe(t, "out.mp4").Decode(t)), 10)
}

func TestCtrlCEndsARecordingWhoseFFmpegIsStopped(t *testing.T) {
	s := newVideoShell(t)
	r := s.startCamera()
	s.must(syscall.Kill(s.childOf(r), syscall.SIGSTOP))
	for range 4 { // which is more than an encoder may hold back, and more than the pipe to the command does
		_, err := r.stdin.Write(make([]byte, 64<<10))
		s.must(err)
	}
	s.must(syscall.Kill(-r.Process.Pid, syscall.SIGINT))
	got := r.finish()
	s.equal(got.status, 1)
	s.contains(got.stderr, "out.mp4: ffmpeg has not answered for 1s")
	s.equal(len(ffmpegtest.Probe(t, "out.mp4").Decode(t)), 10)
}

func TestVideoOnAFullDiskPlays(t *testing.T) {
	s := newVideoShell(t)
	noise := make([]byte, 64*64*300)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	s.put("noise.raw", noise)
	cmd := s.process("run noise.raw --raw 64x64:gray8 --bit-rate 400k -o out.mp4")
	// This leaves room for 4 s at that rate.
	limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 400 && exec "$@"`, "sh"}, cmd.Args...)...)
	limited.Env = cmd.Env
	got := s.launch(limited).finish()
	s.equal(got.status, 1)
	s.contains(got.stderr, "out.mp4: file too large\n")
	s.equal(len(ffmpegtest.Probe(t, "out.mp4").Decode(t)) > 60, true)
	if unused := 400*512 - len(s.bytes("out.mp4")); unused > 400e3/8 {
		t.Errorf("%d bytes, which is over a second, were lost", unused)
	}
}

func TestOnePictureOfTheScreen(t *testing.T) {
	s := newDesktop(t)
	s.fails(statusFailed, "run screen -o shot.png", "the screen gives many", "--frames :1")
	s.run("run screen --frames :1 -o shot.png")
	s.equal(s.load("shot.png")[0].Row(0)[:3], []byte{255, 0, 0})
}
