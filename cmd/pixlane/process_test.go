//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A running command has pipes on stdin and stdout.
type running struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	lines  *bufio.Reader
	stderr strings.Builder
}

func (s *shell) start(line string) *running { return s.launch(s.process(line)) }

func (s *shell) launch(cmd *exec.Cmd) *running {
	r := &running{Cmd: cmd}
	var err error
	r.stdin, err = r.StdinPipe()
	s.must(err)
	r.stdout, err = r.StdoutPipe()
	s.must(err)
	r.Stderr, r.lines = &r.stderr, bufio.NewReader(r.stdout)
	s.must(r.Start())
	return r
}

func (s *shell) awaitLine(r *running) {
	s.Helper()
	_, err := r.lines.ReadString('\n')
	s.must(err)
}

func (r *running) finish() outcome {
	rest, _ := io.ReadAll(r.lines)
	_ = r.Wait() // the status says it
	return outcome{r.ProcessState.ExitCode(), string(rest), r.stderr.String()}
}

func TestInterruptEndsLiveInputNormally(t *testing.T) {
	for name, interrupt := range map[string]func(*running) error{
		"stalled camera": func(r *running) error { return r.Process.Signal(os.Interrupt) },
		"terminated":     func(r *running) error { return r.Process.Signal(syscall.SIGTERM) },
		"terminal closed": func(r *running) error {
			if signal.Ignored(syscall.SIGHUP) { // the tests run under nohup, and so does the command
				return r.Process.Signal(os.Interrupt)
			}
			return r.Process.Signal(syscall.SIGHUP)
		},
		"camera stops first": func(r *running) error {
			r.stdin.Close()
			return r.Process.Signal(os.Interrupt)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			r := s.start("run - --raw 2x1:gray8 --json -o out.tif")
			_, err := r.stdin.Write([]byte{1, 2, 3, 4, 5})
			s.must(err)
			s.awaitLine(r)
			s.awaitLine(r)
			s.must(interrupt(r))
			s.equal(r.finish(), outcome{0, "", "pixlane: wrote 2 frames to out.tif\n"})
			s.equal(s.run("run out.tif -o -").stdout, "\x01\x02\x03\x04")
			s.equal(len(s.snapshot()), 1)
		})
	}
}

func TestNohupOutlivesItsTerminal(t *testing.T) {
	s := newShell(t)
	cmd := s.process("run - --raw 1x1:gray8 --json")
	immune := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `trap '' HUP && exec "$@"`, "sh"}, cmd.Args...)...)
	immune.Env = cmd.Env
	r := s.launch(immune)
	for range 20 {
		_, err := r.stdin.Write([]byte{1})
		s.must(err)
		s.awaitLine(r)
		s.must(r.Process.Signal(syscall.SIGHUP))
	}
	r.stdin.Close()
	s.equal(r.finish(), outcome{})
}

func TestInterruptAlsoStopsTheReader(t *testing.T) {
	s := newShell(t)
	r := s.start("run - --raw 1x1:gray8 --json -o out.tif")
	_, err := r.stdin.Write(make([]byte, 4000)) // whose results overfill the pipe
	s.must(err)
	s.awaitLine(r)
	s.must(r.Process.Signal(os.Interrupt))
	r.stdout.Close()
	got := r.finish()
	s.equal([]any{got.status, got.stderr}, []any{0, "pixlane: wrote " + count(len(s.load("out.tif")), "frame") + " to out.tif\n"})
}

func TestInterruptAlsoStopsTheReaderOfFrames(t *testing.T) {
	s := newShell(t)
	r := s.start("run - --raw 1024x1024:gray8 -o -")
	_, err := r.stdin.Write(make([]byte, 2<<20)) // two frames, of which the second is left to overfill the pipe
	s.must(err)
	_, err = io.CopyN(io.Discard, r.lines, 1<<20+1)
	s.must(err)
	s.must(r.Process.Signal(os.Interrupt))
	r.stdout.Close()
	got := r.finish()
	s.equal([]any{got.status, got.stderr}, []any{0, ""})
}

func TestInterruptGivesUpOnAReaderThatStalls(t *testing.T) {
	s := newShell(t)
	s.put("many.raw", make([]byte, 1<<20))
	live, files := s.start("run - --raw 1x1:gray8 --json -o live.tif"), s.start("run many.raw --raw 1024x1:gray8 -o -")
	_, err := live.stdin.Write(make([]byte, 4000)) // whose results overfill the pipe
	s.must(err)
	s.awaitLine(live)
	_, err = files.lines.ReadByte()
	s.must(err)
	time.Sleep(time.Second) // for the pipes to fill
	s.must(errors.Join(live.Process.Signal(os.Interrupt), files.Process.Signal(os.Interrupt)))
	_, _ = live.Wait(), files.Wait() // nothing more is read; the statuses say it
	s.equal([]int{live.ProcessState.ExitCode(), files.ProcessState.ExitCode()}, []int{0, 130})
	s.contains(live.stderr.String(), "wrote "+count(len(s.load("live.tif")), "frame"))
}

// Their results overfill a pipe many times, so the command cannot finish before the test has read them.
const manyFrames = "many.raw --raw 1x1:gray8 --json"

func TestInterruptDropsUnfinishedFiles(t *testing.T) {
	s := newShell(t)
	s.put("many.raw", make([]byte, 1<<20))
	s.put("out.npy", []byte("earlier"))
	before := s.snapshot()
	r := s.start("run " + manyFrames + " -o out.npy --force")
	s.awaitLine(r)
	s.must(r.Process.Signal(os.Interrupt))
	got := r.finish()
	s.equal([]any{got.status, got.stderr}, []any{130, "pixlane: interrupted\n"})
	s.equal(s.snapshot(), before)
}

func TestClosedPipe(t *testing.T) {
	s := newShell(t)
	s.put("many.raw", []byte(strings.Repeat("\n", 1<<20)))
	for line, want := range map[string]string{
		"stats " + manyFrames:               "",
		"run -o out.tif " + manyFrames:      "before out.tif was complete",
		"run many.raw --raw 1x1:gray8 -o -": "stdout: broken pipe",
	} {
		r := s.start(line)
		s.awaitLine(r)
		r.stdout.Close()
		got := r.finish()
		s.equal([]any{got.status, got.stderr == ""}, []any{1, want == ""})
		s.contains(got.stderr, want)
		s.equal(len(s.snapshot()), 1)
	}
}

func TestNamedPipeIsLiveInput(t *testing.T) {
	s := newShell(t)
	s.must(syscall.Mkfifo("camera", 0o600))
	r := s.start("run camera --raw 2x1:gray8 -o -")
	s.must(os.WriteFile("camera", []byte("abcd"), 0))
	s.equal(r.finish(), outcome{0, "abcd", ""})
}

func TestFullDiskLosesNothing(t *testing.T) {
	s := newShell(t)
	s.save("big.tif", texture(1000, 1000), texture(1000, 1000))
	s.put("0.bmp", []byte("earlier"))
	s.put("out.tif", []byte("earlier"))
	before := s.snapshot()
	for _, output := range []string{"out.tif", "%d.bmp"} {
		cmd := s.process("run big.tif --force -o " + output)
		limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 100 && exec "$@"`, "sh"}, cmd.Args...)...)
		limited.Env = cmd.Env
		message, _ := limited.CombinedOutput()
		s.equal(limited.ProcessState.ExitCode(), 1)
		s.contains(string(message), filepath.Ext(output)+": file too large\n")
		s.equal(s.snapshot(), before)
	}
}

func TestFullDiskKeepsLiveFrames(t *testing.T) {
	s := newShell(t)
	const side, room = 40, 100 * 512
	stream := make([]byte, 2*room)
	for i := range stream {
		stream[i] = byte(i * 37 % 251)
	}
	// A TIFF file has 128 bytes before its frames, and a directory of 210 for each.
	// With 31 frames, a TIFF file has room for the pixels, and fails only on its directories.
	for _, c := range []struct {
		output      string
		given, kept int
	}{{"a.raw", 64, 32}, {"a.npy", 64, 31}, {"a.tif", 64, 28}, {"b.tif", 31, 28}} {
		cmd := s.process("run - --raw 40x40:gray8 -o " + c.output)
		limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 100 && exec "$@"`, "sh"}, cmd.Args...)...)
		limited.Env, limited.Stdin = cmd.Env, bytes.NewReader(stream[:c.given*side*side])
		message, _ := limited.CombinedOutput()
		s.equal(limited.ProcessState.ExitCode(), 1)
		s.contains(string(message), fmt.Sprintf("%s: file too large; the file keeps the first %d of its frames\n", c.output, c.kept))
		read := "run " + c.output + " -o -"
		if c.output == "a.raw" {
			read += " --raw 40x40:gray8"
		}
		s.equal(s.run(read).stdout == string(stream[:c.kept*side*side]), true)
	}
}

func TestRedirectedInputIsNotOverwritten(t *testing.T) {
	s := newShell(t)
	s.put("a.raw", []byte{1, 2})
	f, err := os.Open("a.raw")
	s.must(err)
	defer f.Close()
	s.stdin = f
	s.fails(1, "run - --raw 1x1:gray8 -o a.raw --force", "also an input")
}

func TestDemoLineReproducesTheResult(t *testing.T) {
	s := newShell(t)
	self, err := os.Executable()
	s.must(err)
	bin := t.TempDir()
	s.must(os.Symlink(self, filepath.Join(bin, "pixlane")))

	const folder = `-my demo's $HOME [1] 100%d`
	printed := s.run("demo --", folder).stdout
	want := s.snapshot()
	for _, name := range []string{"corrected.tif", "overlay.tif", "plot.png"} {
		s.must(os.Remove(filepath.Join(folder, name)))
	}
	sh := exec.CommandContext(t.Context(), "sh", "-c", printed[strings.LastIndex(printed, "\npixlane run "):])
	sh.Env = append(os.Environ(), beCommand+"=1", "PATH="+bin)
	if out, err := sh.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	got := s.snapshot()
	s.equal(len(got), len(want))
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s is not what the demo made", name)
		}
	}
}
