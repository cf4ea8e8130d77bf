package stream

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/format/mp4"
	"github.com/pixlane/pixlane/video"
)

const (
	// A viewer whose next packet has waited longer than patience skips to the newest keyframe.
	patience = 500 * time.Millisecond
	// A keyframe is asked for once the packets since the last are so many, or so large. That bounds every queue.
	groupPackets = 300
	groupBytes   = 8 << 20
)

// A packet is shared by all viewers, and never changes.
type packet struct {
	video.Packet
	made time.Time
}

// An audience hands each packet to the viewers.
type audience struct {
	mu      sync.Mutex
	viewers map[*Viewer]struct{}
	group   []*packet // since the newest keyframe: what a new viewer needs to reach the present
	bytes   int       // in group
	asked   bool      // for a keyframe to end group
	skipped int
	ended   error
}

// A Viewer is one receiver's queue of packets. Its methods may be called from any goroutine.
type Viewer struct {
	stream *Stream
	joined time.Time
	ready  chan struct{} // holds a token if there may be something for Next

	// These belong to the audience's lock.
	queue   []*packet
	splicer mp4.Splicer // for gaps and changes of size
	skipped int
	err     error
}

// Watch adds a viewer, which must be closed. It starts with the packets from the newest keyframe on, so it has a
// picture at once, even if the source is still, and costs the other viewers nothing.
func (s *Stream) Watch() *Viewer {
	a := &s.audience
	a.mu.Lock()
	defer a.mu.Unlock()
	v := &Viewer{stream: s, joined: time.Now(), ready: make(chan struct{}, 1), err: a.ended}
	if v.err == nil {
		v.queue, a.viewers[v] = slices.Clone(a.group), struct{}{}
		signal(s.wake)
	}
	return v
}

// Next waits for the viewer's next packet. Its Data stays valid, and must not be changed.
//
// The packets always decode: the first is a keyframe, and so is the first after a gap or a change of size. While no
// frames come, the last picture is repeated with the same Time. The error is io.EOF once the stream has been closed.
// If the encoder has failed, it is that failure, and a new viewer starts the encoder again.
func (v *Viewer) Next(ctx context.Context) (video.Packet, error) {
	p, err := v.next(ctx)
	if err != nil {
		return video.Packet{}, err
	}
	return p.Packet, nil
}

func (v *Viewer) next(ctx context.Context) (*packet, error) {
	for ctx.Err() == nil {
		if p, err := v.pop(); p != nil || err != nil {
			signal(v.ready) // for any other caller
			return p, err
		}
		select {
		case <-v.ready:
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

func (v *Viewer) pop() (p *packet, err error) {
	v.stream.audience.mu.Lock()
	defer v.stream.audience.mu.Unlock()
	if v.catchUp(); len(v.queue) == 0 {
		return nil, v.err
	}
	p, v.queue[0], v.queue = v.queue[0], nil, v.queue[1:]
	own := *p
	own.Data = v.splicer.Next(p.Data)
	return &own, nil
}

// catchUp skips to the newest keyframe, if the viewer has fallen behind.
func (v *Viewer) catchUp() {
	a := &v.stream.audience
	behind := len(v.queue) - len(a.group)
	if v.err != nil || len(a.group) == 0 || behind <= 0 || time.Since(v.due(v.queue[0])) <= patience {
		return
	}
	v.queue = slices.Clone(a.group)
	v.skipped += behind
	a.skipped += behind
}

// due returns when a packet became the viewer's.
func (v *Viewer) due(p *packet) time.Time {
	if p.made.Before(v.joined) {
		return v.joined
	}
	return p.made
}

// Skipped returns the number of packets that the viewer has missed by falling behind.
func (v *Viewer) Skipped() int {
	v.stream.audience.mu.Lock()
	defer v.stream.audience.mu.Unlock()
	return v.skipped
}

// Close removes the viewer, and ends a call of Next. Closing again does nothing.
func (v *Viewer) Close() {
	a := &v.stream.audience
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.viewers, v)
	v.queue, v.err = nil, fmt.Errorf("the viewer was %w", pixlane.ErrClosed)
	signal(v.ready)
	signal(v.stream.wake)
}

func (a *audience) publish(p video.Packet) error {
	p.Data = bytes.Clone(p.Data)
	shared := &packet{p, time.Now()}
	a.mu.Lock()
	defer a.mu.Unlock()
	if p.Key {
		a.group, a.bytes, a.asked = nil, 0, false
	} else {
		a.bytes += len(p.Data)
	}
	a.group = append(a.group, shared)
	for v := range a.viewers {
		v.queue = append(v.queue, shared)
		v.catchUp()
		signal(v.ready)
	}
	return nil
}

// needsKey reports, once, that the group has grown too long.
func (a *audience) needsKey() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	needs := !a.asked && (len(a.group) >= groupPackets || a.bytes >= groupBytes)
	a.asked = a.asked || needs
	return needs
}

// forget is for when the encoder has stopped, since its last picture will soon be out of date.
func (a *audience) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.group, a.bytes = nil, 0
}

// dismiss ends the present viewers with err and, if it is final, all later ones.
func (a *audience) dismiss(err error, final bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for v := range a.viewers {
		v.err = err
		signal(v.ready)
	}
	if clear(a.viewers); final {
		a.ended = err
	}
}

func (a *audience) count() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.viewers)
}
