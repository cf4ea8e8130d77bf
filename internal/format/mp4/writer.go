// Package mp4 writes H.264 as MP4. While it grows, the file is fragmented, and plays as far as it has been written.
// At the end it becomes an ordinary one, with a duration and an index.
package mp4

import (
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"
	"slices"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
)

const (
	track          = 1
	ticksPerSecond = 90000

	// FragmentTime is how much of the video is gathered before it is written.
	FragmentTime  = 400 * time.Millisecond
	fragmentBytes = 16 << 20
)

// A File is where a video goes.
type File interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// A Writer writes one video track. It leaves its file alone until the first frame, and then replaces the content.
//
// How long a frame lasts is known only when the next one comes. So that it need not wait for that, the last frame of a
// fragment is written with the usual duration, and those four bytes are put right later.
type Writer struct {
	file  File
	track description
	usual int64 // ticks
	size  int64 // of the header and the whole fragments
	err   error

	origin     time.Duration
	last       int64 // the latest frame's time, in ticks from the origin
	durationAt int64 // where its duration is in the file, once it has been written

	index        index // of the frames in the file
	fragments    uint32
	pending      fmp4.PartTrack
	pendingBytes int
	buffer       seekablebuffer.Buffer
}

// NewWriter returns a writer for frames that usually come fps times a second. A zero aspect is that of square pixels.
func NewWriter(file File, fps float64, aspect image.Point) *Writer {
	usual := max(1, int64(math.Round(ticksPerSecond/fps)))
	return &Writer{file: file, track: description{aspect: aspect}, usual: usual, pending: fmp4.PartTrack{ID: track}}
}

func ticks(t time.Duration) int64 { return int64(math.Round(t.Seconds() * ticksPerSecond)) }

// Write adds an Annex B access unit that is shown from time t. The video starts with the first, a keyframe.
func (w *Writer) Write(unit []byte, t time.Duration) error {
	if w.err != nil {
		return w.err
	}
	sample, codec := parse(unit)
	sample.Duration = uint32(w.usual)
	if w.size == 0 {
		w.origin, w.err = t, w.writeHeader(codec)
	} else {
		w.endFrame(t)
	}
	// Players seek to the starts of fragments, so a keyframe begins one.
	if !sample.IsNonSyncSample || w.last-int64(w.pending.BaseTime) >= ticks(FragmentTime) || w.pendingBytes >= fragmentBytes {
		_ = w.Flush() // the error is kept
	}
	if len(w.pending.Samples) == 0 {
		w.pending.BaseTime = uint64(w.last)
	}
	w.pending.Samples = append(w.pending.Samples, sample)
	w.pendingBytes += len(sample.Payload)
	if !w.Playable() { // a header alone does not play
		return w.Flush()
	}
	return w.err
}

// parse parts a unit into what goes in a fragment, and the parameter sets, which go in the header.
func parse(unit []byte) (*fmp4.Sample, *codecs.H264) {
	sample, codec := &fmp4.Sample{IsNonSyncSample: !IsKey(unit), Payload: make([]byte, 0, len(unit)+64)}, new(codecs.H264)
	for kind, nal := range nalUnits(unit) {
		switch kind {
		case h264.NALUTypeSPS:
			codec.SPS = nal
		case h264.NALUTypePPS:
			codec.PPS = nal
		case h264.NALUTypeAccessUnitDelimiter:
		default:
			sample.Payload = append(binary.BigEndian.AppendUint32(sample.Payload, uint32(len(nal))), nal...)
		}
	}
	return sample, codec
}

func (w *Writer) writeHeader(codec *codecs.H264) error {
	if codec.SPS == nil || codec.PPS == nil {
		return errors.New("the encoder's first frame lacks its parameter sets")
	}
	if err := w.track.setCodec(codec); err != nil {
		return err
	}
	if err := w.file.Truncate(0); err != nil {
		return err
	}
	return w.append(slices.Concat(fileType, spare, w.track.movie(&index{})))
}

// endFrame gives the latest frame its true duration.
func (w *Writer) endFrame(t time.Duration) {
	duration := min(max(1, ticks(t-w.origin)-w.last), math.MaxInt32)
	w.last += duration
	if n := len(w.pending.Samples); n > 0 {
		w.pending.Samples[n-1].Duration = uint32(duration)
	} else if duration != w.usual {
		w.index.durations[len(w.index.durations)-1] = uint32(duration)
		_, w.err = w.file.WriteAt(binary.BigEndian.AppendUint32(nil, uint32(duration)), w.durationAt)
	}
}

// Flush writes the frames that have been gathered.
func (w *Writer) Flush() error {
	if w.err != nil || len(w.pending.Samples) == 0 {
		return w.err
	}
	w.fragments++
	part, start := fmp4.Part{SequenceNumber: w.fragments, Tracks: []*fmp4.PartTrack{&w.pending}}, w.size
	w.buffer.Reset()
	if w.err = part.Marshal(&w.buffer); w.err == nil {
		w.err = w.append(w.buffer.Bytes())
	}
	if w.err != nil {
		return w.err
	}
	w.index.add(w.pending.Samples, w.size-int64(w.pendingBytes))
	// The first box ends with an entry for each frame: its duration, its size and, unless all are keyframes, its flags.
	entry := int64(8)
	if slices.ContainsFunc(w.pending.Samples, func(s *fmp4.Sample) bool { return s.IsNonSyncSample }) {
		entry += 4
	}
	w.durationAt = start + int64(binary.BigEndian.Uint32(w.buffer.Bytes())) - entry
	w.pending.Samples, w.pendingBytes = nil, 0
	return nil
}

// append adds all of something to the file or, as on a full disk, none of it.
func (w *Writer) append(b []byte) error {
	n, err := w.file.WriteAt(b, w.size)
	if err != nil {
		_ = w.file.Truncate(w.size) // players also stop at a torn fragment, if less quietly
		return err
	}
	w.size += int64(n)
	return nil
}

// Finish writes the rest, and sees it onto the disk. The last frame is shown until end, if that is after its start.
func (w *Writer) Finish(end time.Duration) error {
	if w.err == nil && w.size > 0 && end > w.origin && ticks(end-w.origin) > w.last {
		w.endFrame(end)
	}
	if err := w.Flush(); !w.Playable() {
		return err
	} else if err != nil {
		return cmp.Or(err, w.file.Sync())
	}
	// The file plays after each step. The index is ignored until the last, which makes one box of data of all that is
	// before it, the first header and the fragments too.
	start := int64(len(fileType))
	data := dataHeader(w.size - start)
	if w.err = cmp.Or(w.append(w.track.movie(&w.index)), w.file.Sync()); w.err != nil {
		return w.err
	}
	_, err := w.file.WriteAt(data, start)
	w.err = cmp.Or(err, w.file.Sync())
	return w.err
}

// Playable reports whether any frame has reached the file.
func (w *Writer) Playable() bool { return w.durationAt > 0 }
