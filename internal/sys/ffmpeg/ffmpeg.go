// Package ffmpeg runs FFmpeg's programs, and turns their failures into errors.
package ffmpeg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/pixlane/pixlane/internal/fault"
)

// HowToInstall is the advice for those who have no FFmpeg, or one that lacks a part.
const HowToInstall = "install FFmpeg with 'sudo apt install ffmpeg' or 'winget install Gyan.FFmpeg', " +
	"or from https://ffmpeg.org/download.html"

// Options say how a program is listened to. All may be left out.
type Options struct {
	// Hear sees each line of the log, and reports whether it is no complaint.
	Hear func(Line) bool
	// Warnings adds those to the log. It needs FFmpeg 4.
	Warnings bool
	// Idle reports whether the program has been given nothing to do, so that its silence is no hang.
	Idle func() bool
	// Interrupt is closed when the user no longer wants to wait for a program that does nothing.
	Interrupt <-chan struct{}
}

// A Process is a running program, with pipes to its stdin and from its stdout. It ends when they close, as they do if
// this process dies. Ctrl-C at a terminal does not reach it, so that its user can finish in good order.
// One that keeps a call waiting past the [Deadlines] is killed.
type Process struct {
	program      string
	process      *os.Process
	in, out, log *os.File

	reading, waiting atomic.Int32 // the calls that wait for its output, and for anything else
	answers          atomic.Int64 // counts the waits that have ended

	killed context.Context // its cause is what Wait reports
	kill   context.CancelCauseFunc

	done       chan struct{}
	ended      chan struct{} // closed once it has exited and its log has been read; the rest are final then
	exit       error
	complaints []string
}

// Start runs "ffmpeg" or "ffprobe".
func Start(program string, args []string, opts Options) (*Process, error) {
	path, err := find(program)
	if err != nil {
		return nil, err
	}
	level := "repeat+error"
	if opts.Warnings {
		level = "repeat+level+warning"
	}
	cmd := exec.Command(path, slices.Concat([]string{"-hide_banner", "-loglevel", level}, args)...)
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
	if err = errors.Join(errIn, errOut, errLog); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(in, out, log)
		return nil, fmt.Errorf("starting %s: %s", program, err.Error()) // not wrapped, or it would pass for the video file's
	}
	p := &Process{program: program, process: cmd.Process, in: in, out: out, log: log, done: make(chan struct{}), ended: make(chan struct{})}
	p.killed, p.kill = context.WithCancelCause(context.Background())
	go func() {
		defer close(p.ended)
		p.readLog(opts.Hear)
		// In a host that ignores SIGCHLD, or reaps every child, the status is lost. Callers judge by the output too.
		if err := cmd.Wait(); !errors.Is(err, syscall.ECHILD) {
			p.exit = err
		}
	}()
	go p.watch(Deadlines, opts)
	return p, nil
}

// find looks on the PATH, but never in the current folder, where a download might have left anything.
func find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err == nil {
		return path, nil
	}
	if !errors.Is(err, exec.ErrDot) {
		return "", fault.New(fault.ErrUnavailable, "the program %s is not on the PATH; %s", program, HowToInstall)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", fault.New(fault.ErrUnavailable,
		"the program %s is not on the PATH; to use %s, add the full name of its folder to the PATH", program, path)
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// Read reads the program's stdout.
func (p *Process) Read(b []byte) (int, error) {
	defer p.count(&p.reading)()
	return p.out.Read(b)
}

// Send writes b to the program's stdin, with as little copying as the system allows. Its deadline is that of a Read
// beside it, since a program whose output is not taken cannot take more input.
func (p *Process) Send(b []byte) error {
	_, err := p.in.Write(lend(p.in, b))
	return err
}

// Feed sends all of r, or as much as the program takes, and ends its input.
func (p *Process) Feed(r io.Reader) {
	_, _ = io.Copy(p.in, r) // the program's output shows how far it got
	p.EndInput()
}

// EndInput closes the program's stdin. The program does not notice while a fork of this process holds the pipe too.
func (p *Process) EndInput() { p.in.Close() }

// Await starts the deadlines for a wait of the caller's own, which must end when the program does. Call done after it.
func (p *Process) Await() (done func()) { return p.count(&p.waiting) }

func (p *Process) count(calls *atomic.Int32) (done func()) {
	calls.Add(1)
	return func() {
		p.answers.Add(1)
		calls.Add(-1)
	}
}

// ErrFailed is wrapped by the error of a program that gave up by itself, and said why.
var ErrFailed = errors.New("failed")

// Wait waits for the program's end, closes the pipes, and reports a failure. It may be called any number of times.
func (p *Process) Wait() error {
	defer p.Await()()
	defer closeAll(p.in, p.out)
	<-p.done
	switch {
	case p.killed.Err() != nil:
		return context.Cause(p.killed)
	case p.exit == nil:
		return nil
	case p.complaints == nil || signalled(p.exit):
		return fmt.Errorf("%s ended early (%w)", p.program, p.exit)
	}
	return fmt.Errorf("%s %w: %s", p.program, ErrFailed, p.Complaint())
}

func signalled(exit error) bool {
	status, ok := errors.AsType[*exec.ExitError](exit)
	return ok && !status.Exited()
}

// Done is closed once the program has gone and the last line of its log has been heard, or it has been given up.
func (p *Process) Done() <-chan struct{} { return p.done }

// Complaint returns the start of what a program that has ended reported, which it may also do and succeed.
func (p *Process) Complaint() string {
	select {
	case <-p.ended:
		return strings.Join(p.complaints, "; ")
	default:
		return ""
	}
}

// Kill ends the program, and any call that is waiting on its pipes. Wait must still be called.
func (p *Process) Kill() { p.killFor(fmt.Errorf("%s was ended early", p.program)) }

func (p *Process) killFor(reason error) {
	p.kill(reason)
	_ = p.process.Kill() // it may have ended already
	closeAll(p.in, p.out, p.log)
}
