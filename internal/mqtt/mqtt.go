// Package mqtt publishes lines of text to an MQTT 5 broker: in order, at least once, and without ever keeping the caller waiting.
package mqtt

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	// The oldest lines are dropped while more than this is waiting.
	queueLines = 100_000
	queueBytes = 32 << 20
	// window is the most lines that have been sent and not acknowledged.
	window = 64

	retryEvery = 500 * time.Millisecond
	// farewell is how long Close waits for a broker that takes nothing.
	farewell = 3 * time.Second
)

// A Publisher sends lines in the background, and connects again whenever it must. Its methods may be called from any goroutine.
type Publisher struct {
	broker address
	note   func(string)
	stop   context.CancelFunc
	ended  chan struct{}

	mu      sync.Mutex
	lines   [][]byte // the first few have been sent
	sent    int
	bytes   int
	stats   Stats
	trouble string        // the last that was noted
	changed chan struct{} // closed and replaced whenever lines changes
}

// Stats count what has become of the lines.
type Stats struct {
	// Published lines were acknowledged. Dropped ones found no room, were refused, or were still waiting at the end.
	Published, Dropped int
	Connected          bool
}

// Open starts publishing to an address such as mqtts://user:password@host/topic. Only a bad address is an error.
// note is told, on another goroutine, when the broker fails and when it is back.
func Open(address string, note func(string)) (*Publisher, error) {
	broker, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Publisher{broker: broker, note: note, stop: stop, ended: make(chan struct{}), changed: make(chan struct{})}
	go p.run(ctx)
	return p, nil
}

// Write queues a copy of each whole line as one message, without its newline. It never waits, and never fails.
func (p *Publisher) Write(text []byte) (int, error) {
	p.update(func() {
		for line := range bytes.Lines(text) {
			line = bytes.Clone(bytes.TrimSuffix(line, []byte("\n")))
			p.lines, p.bytes = append(p.lines, line), p.bytes+len(line)
		}
		for len(p.lines) > p.sent && (len(p.lines) > queueLines || p.bytes > queueBytes) {
			p.remove(p.sent, &p.stats.Dropped)
		}
	})
	return len(text), nil
}

// remove takes out a line near the front, and counts it.
func (p *Publisher) remove(i int, count *int) {
	p.bytes -= len(p.lines[i])
	copy(p.lines[1:], p.lines[:i])
	p.lines[0], p.lines = nil, p.lines[1:]
	*count++
}

// Stats returns the counts so far.
func (p *Publisher) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats
}

// Close sends what is waiting, for as long as the broker keeps taking it, and drops the rest. Once ctx has ended it waits a few seconds at most.
func (p *Publisher) Close(ctx context.Context) {
	patience := time.NewTimer(farewell)
	defer patience.Stop()
	for waiting := true; waiting; {
		p.mu.Lock()
		left, published, changed := len(p.lines), p.stats.Published, p.changed
		p.mu.Unlock()
		if left == 0 {
			break
		}
		select {
		case <-changed:
			if p.Stats().Published > published && ctx.Err() == nil {
				patience.Reset(farewell)
			}
		case <-patience.C:
			waiting = false
		case <-p.ended:
			waiting = false
		}
	}
	p.stop()
	<-p.ended
	p.update(func() { p.stats.Dropped, p.lines, p.bytes = p.stats.Dropped+len(p.lines), nil, 0 })
}

func (p *Publisher) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Publisher) run(ctx context.Context) {
	defer close(p.ended)
	for {
		err := p.converse(ctx)
		p.update(func() { p.sent, p.stats.Connected = 0, false })
		if ctx.Err() != nil {
			return
		}
		p.report(away, fmt.Sprintf("does not accept results (%v); they are kept, and pixlane tries again", err))
		select {
		case <-time.After(retryEvery):
		case <-ctx.Done():
			return
		}
	}
}

// The kinds of trouble.
const (
	none     = ""
	away     = "away"
	refusing = "refusing"
)

// report notes a change for the worse, or the end of an absence. Lines that are refused now and then are noted only once.
func (p *Publisher) report(trouble, text string) {
	p.mu.Lock()
	news := trouble != p.trouble && (trouble != none || p.trouble == away)
	if news {
		p.trouble = trouble
	}
	p.mu.Unlock()
	if news {
		p.note(fmt.Sprintf("the broker %s %s", p.broker.shown, text))
	}
}
