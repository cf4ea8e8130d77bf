package ffmpeg

import (
	"os"
	"time"

	"github.com/pixlane/pixlane/internal/fault"
)

// Limits say how long a program may keep a call waiting.
type Limits struct {
	// Still is for one that uses no processor time either, and Interrupted takes its place on the user's wish.
	Still, Interrupted time.Duration
	// Busy is for one that does, since a slow machine may take long over a large frame.
	Busy time.Duration
}

// Deadlines are the limits of the programs that are started from now on. Only tests change them.
var Deadlines = Limits{Still: 10 * time.Second, Interrupted: time.Second, Busy: 5 * time.Minute}

// watch kills the program if it hangs. It counts ticks in place of reading the clock, so that the time for which this
// process was itself stopped or asleep is not held against the other.
func (p *Process) watch(limits Limits, opts Options) {
	defer close(p.done)
	const tick = 100 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var silent, still time.Duration
	var answers, work int64
	for {
		select {
		case <-p.ended:
			return
		case <-p.killed.Done():
			select {
			case <-p.ended:
			case <-time.After(time.Second): // a process that waits for a lost disk cannot even be killed
			}
			return
		case <-opts.Interrupt:
			limits.Still, opts.Interrupt = limits.Interrupted, nil
			continue
		case <-ticker.C:
		}
		awaited := p.waiting.Load() > 0 || p.reading.Load() > 0 && (opts.Idle == nil || !opts.Idle())
		if now := p.answers.Load(); now != answers || !awaited {
			answers, silent, still = now, 0, 0
			continue
		}
		silent, still = silent+tick, still+tick
		if now := processorTime(p.process.Pid); now != work {
			work, still = now, 0
		}
		if still >= limits.Still {
			p.giveUp(limits.Still, "something has stopped it, or its disk does not answer")
		} else if silent >= limits.Busy {
			p.giveUp(limits.Busy, "it was busy all that time")
		}
	}
}

func (p *Process) giveUp(after time.Duration, why string) {
	p.killFor(fault.New(os.ErrDeadlineExceeded, "%s has not answered for %v, and was ended; %s", p.program, after, why))
}
