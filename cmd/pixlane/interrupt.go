package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"
)

// patience is how long the reader of stdout may take over a write after an interruption.
const patience = 3 * time.Second

// A pipe is stdout, whose reader counts as gone if it would keep an interrupted run from ending.
type pipe struct {
	stdout, stderr io.Writer
	interrupted    <-chan struct{}
	abandoned      bool
}

// abandonable returns stdout, as a [pipe] if another program reads it. The end of ctx is the user's interruption.
func abandonable(ctx context.Context, stdout *os.File, stderr io.Writer) io.Writer {
	if info, err := stdout.Stat(); err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return stdout
	}
	return &pipe{stdout: stdout, stderr: stderr, interrupted: ctx.Done()}
}

func (p *pipe) Write(b []byte) (int, error) {
	if p.abandoned {
		return 0, errReaderLeft
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = p.stdout.Write(b)
		done <- err
	}()
	interrupted, late := p.interrupted, (<-chan time.Time)(nil)
	for {
		select {
		case err := <-done:
			return n, err
		case <-interrupted:
			interrupted, late = nil, time.After(patience)
		case <-late:
			p.abandoned = true
			fmt.Fprintf(p.stderr, "pixlane: stdout has not been read for %v since the interruption, so the rest is not sent\n", patience)
			return 0, errReaderLeft
		}
	}
}
