// Package ffmpeg runs FFmpeg's programs, and turns their failures into errors.
package ffmpeg

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pixlane/pixlane/internal/fault"
)

// HowToInstall is the advice for those who have no FFmpeg, or one that lacks a part.
const HowToInstall = "install FFmpeg with 'sudo apt install ffmpeg' or 'winget install Gyan.FFmpeg', " +
	"or from https://ffmpeg.org/download.html"

// A Process is a running program, with pipes to its stdin and from its stdout. It ends when they close, as they do if
// this process dies. Ctrl-C at a terminal does not reach it, so that its user can finish in good order.
type Process struct {
	In, Out *os.File

	program string
	cmd     *exec.Cmd
	wait    func() error

	logged     chan struct{} // closed at the end of stderr
	complaints []string
}

// Start runs "ffmpeg" or "ffprobe". claim, if set, sees each line of stderr, and reports whether it is no complaint.
func Start(program string, args []string, claim func(line string) bool) (*Process, error) {
	cmd := exec.Command(program, slices.Concat([]string{"-hide_banner", "-loglevel", "error"}, args)...)
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		return nil, fault.New(fault.ErrUnavailable, "the program %s is not on the PATH; %s", program, HowToInstall)
	}
	cmd.SysProcAttr = detached()
	// These would add colours to the log, and leave a report file behind.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "AV_LOG_FORCE_") || strings.HasPrefix(v, "FFREPORT=")
	})
	stdin, in, errIn := framePipe()
	out, stdout, errOut := framePipe()
	log, stderr, errLog := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	err := errors.Join(errIn, errOut, errLog)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(in, out, log)
		return nil, fmt.Errorf("starting %s: %s", program, err.Error()) // not wrapped, or it would pass for the video file's
	}
	p := &Process{In: in, Out: out, program: program, cmd: cmd, logged: make(chan struct{})}
	p.wait = sync.OnceValue(p.reap)
	go p.readLog(log, claim)
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// speaker is the start of a line such as "[h264 @ 0x55d0c8] no frame!".
var speaker = regexp.MustCompile(`^(\[[^\]]* @ \w+\] *)+`)

// readLog keeps the first few complaints, since the later ones follow from them.
func (p *Process) readLog(log *os.File, claim func(string) bool) {
	defer close(p.logged)
	defer log.Close()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := strings.TrimSpace(speaker.ReplaceAllString(lines.Text(), ""))
		if line != "" && (claim == nil || !claim(line)) && len(p.complaints) < 2 {
			p.complaints = append(p.complaints, strings.TrimSuffix(line, "."))
		}
	}
	_, _ = io.Copy(io.Discard, log) // what follows a line too long to scan must not block the program
}

// Send writes b to the program's stdin, with as little copying as the system allows.
func (p *Process) Send(b []byte) error {
	_, err := p.In.Write(lend(p.In, b))
	return err
}

// Wait waits for the program's end, closes the pipes, and reports a failure. It may be called any number of times.
func (p *Process) Wait() error { return p.wait() }

func (p *Process) reap() error {
	err := p.cmd.Wait()
	closeAll(p.In, p.Out)
	switch complaint := p.Complaint(); {
	case err == nil:
		return nil
	case complaint == "":
		return fmt.Errorf("%s ended early (%w)", p.program, err)
	default:
		return fmt.Errorf("%s failed: %s", p.program, complaint)
	}
}

// Complaint waits for the program's end, and returns the start of what it reported, which it may also do and succeed.
func (p *Process) Complaint() string {
	<-p.logged
	return strings.Join(p.complaints, "; ")
}

// Kill ends the program, and any call that is waiting on its pipes. Wait must still be called.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	closeAll(p.In, p.Out)
}
