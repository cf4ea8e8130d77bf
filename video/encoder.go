package video

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/codec/h264"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/format/mp4"
	"github.com/pixlane/pixlane/pixel"
)

// A Packet is one frame of H.264.
type Packet struct {
	// Data is the access unit in Annex B form. It is valid until the function that it was given to returns.
	Data []byte
	// Time is the one that the frame was encoded with.
	Time time.Duration
	// Key is set if decoding can start here. Data then begins with the SPS and the PPS.
	Key bool
}

// An Encoder turns frames into H.264, in the background. Its methods may be called from any goroutine, except from
// the function that receives its packets. Close it before its device.
type Encoder struct {
	name   string
	device *core.Device
	size   image.Point
	queue  *queue
	fed    chan struct{} // closed once the codec has been closed

	mu     sync.Mutex // held throughout Encode and Close
	closed bool
	latest time.Duration
	note   func(string)
	noted  map[string]bool

	timesMu sync.Mutex
	times   []time.Duration // of the frames inside the codec
}

// NewEncoder starts a stream of frames of the given size. An odd side is padded by one pixel.
//
// emit receives each frame's packet in order, one at a time, on another goroutine. If it fails, the stream ends with
// its error.
func NewEncoder(d *pixlane.Device, width, height int, opts Options, emit func(Packet) error) (*Encoder, error) {
	if opts.Encoder == "cuda" { // the program's viewers may play nothing else
		opts.Profile = cmp.Or(opts.Profile, h264.Baseline)
	}
	return newEncoder(d, width, height, opts, opts.Live, emit)
}

func newEncoder(d *pixlane.Device, width, height int, opts Options, prompt bool, emit func(Packet) error) (*Encoder, error) {
	if d == nil || emit == nil {
		return nil, invalid("an encoder needs a device and a function for its packets")
	}
	s, err := opts.settings(width, height)
	if err != nil {
		return nil, err
	}
	if opts.Note == nil {
		opts.Note = func(string) {}
	}
	s.Prompt = prompt
	q, err := newQueue(d, s, cmp.Or(opts.MaxDelay, defaultDelay))
	if err != nil {
		return nil, err
	}
	e := &Encoder{
		device: q.device(), size: image.Pt(width, height), queue: q, fed: make(chan struct{}),
		latest: math.MinInt64, note: opts.Note, noted: map[string]bool{},
	}
	var splicer mp4.Splicer // the codec may be started again
	codec, name, err := openCodec(e.device, s, opts, func(unit []byte) error {
		return q.fail(emit(Packet{splicer.Next(unit), e.popTime(), mp4.IsKey(unit)}))
	})
	if err != nil {
		q.free()
		return nil, err
	}
	e.name = name
	if s.Width != width || s.Height != height {
		e.note(fmt.Sprintf("the frames are %dx%d; the video is padded to %dx%d, since its sides must be even", width, height, s.Width, s.Height))
	}
	go e.feed(codec)
	return e, nil
}

// Name returns the encoder in use, which is one of [Encoders].
func (e *Encoder) Name() string { return e.name }

// Dropped returns the number of live frames that the encoder has had no time for.
func (e *Encoder) Dropped() int { return int(e.queue.dropped.Load()) }

// RequestKey makes a keyframe of the next frame given to Encode or, if that is dropped, of the next that is not. Call it
// when a viewer joins, or has lost packets.
func (e *Encoder) RequestKey() { e.queue.keyRequests.Add(1) }

// SetBitRate changes Options.BitRate, in the place of any Quality, from the next frame given to Encode.
// x264 is started again for it, which costs a keyframe and a moment. The others seldom are.
func (e *Encoder) SetBitRate(bitsPerSecond int) error {
	err := h264.CheckBitRate(bitsPerSecond)
	if err == nil {
		e.queue.bitRate.Store(int64(bitsPerSecond))
	}
	return err
}

// Encode adds a frame that is shown from time t, which is not before the previous frame's. The frame may be reused as
// soon as Encode returns. A failure to encode it is reported by a later call, or by Close.
//
// The frame may have any format. Alpha is ignored, and samples of more than 8 bits are scaled from 0 to the white level,
// or to 1 if there is none. A frame of another size keeps its top-left corner, and is cropped or padded with black.
func (e *Encoder) Encode(f *pixlane.Frame, t time.Duration) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.closed:
		return fmt.Errorf("the encoder was %w", pixlane.ErrClosed)
	case f == nil:
		return invalid("the frame is nil")
	case t < e.latest:
		return invalid("the frame's time is %v, which is before the previous frame's %v", t, e.latest)
	}
	src := (*core.Frame)(f)
	if err := src.Enter(); err != nil {
		return err
	}
	defer src.Life().Leave()
	if src.Device() != e.device {
		return fmt.Errorf("%w: the frame and the encoder were made on different devices; make both on one", pixlane.ErrMismatch)
	}
	e.noteChanges(f)
	err := e.queue.put(t, func(nv12 backend.Surface) error {
		return backend.Do(e.device.Backend, &backend.ToNV12{Dst: nv12, Src: src.Surface()})
	})
	if err == nil {
		e.latest = t
	}
	return err
}

func (e *Encoder) noteChanges(f *pixlane.Frame) {
	once := func(topic, format string, args ...any) {
		if !e.noted[topic] {
			e.noted[topic] = true
			e.note(fmt.Sprintf(format, args...))
		}
	}
	if size := f.Bounds().Size(); size != e.size {
		once("size", "the frames have changed from %dx%d to %dx%d; the video keeps its size, so they are cropped or padded with black",
			e.size.X, e.size.Y, size.X, size.Y)
	}
	if white := f.WhiteLevel(); f.Format().Type() != pixel.Uint8 {
		if math.IsInf(white, 1) {
			white = 1
		}
		once("depth", "video has 8 bits, so %v frames are scaled: 0 is black and %v is white; if it is too dark, give the frames a lower white level",
			f.Format(), white)
	}
}

// feed takes the queue's pictures to the codec until the queue ends or something fails.
func (e *Encoder) feed(codec *restarter) {
	defer close(e.fed)
	err := e.queue.drain(func(nv12 backend.Surface, p picture, key bool) error {
		if err := codec.setBitRate(p.bitRate); err != nil {
			return err
		}
		if key {
			codec.RequestKey()
		}
		e.timesMu.Lock()
		e.times = append(e.times, p.time)
		e.timesMu.Unlock()
		return codec.Encode(nv12)
	})
	_ = e.queue.fail(cmp.Or(err, codec.Close())) // Encode and Close report it
}

func (e *Encoder) popTime() (t time.Duration) {
	e.timesMu.Lock()
	defer e.timesMu.Unlock()
	if len(e.times) > 0 {
		t = e.times[0]
		e.times = slices.Delete(e.times, 0, 1) // which keeps its room
	}
	return t
}

// Close emits the packets of the remaining frames, frees the encoder, and returns the first failure of the stream.
// Closing again does nothing.
func (e *Encoder) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	e.queue.end()
	<-e.fed
	e.queue.free()
	return context.Cause(e.queue.failed)
}
