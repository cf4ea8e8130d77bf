package video

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
)

// An ffmpegDecoder has ffmpeg send bare frames to stdout, each after a line in its log that gives its time.
type ffmpegDecoder struct {
	path    string
	info    Info
	samples samples
	ledger  ledger
	version version

	process *ffmpeg.Process // started for the first frame
	out     *bufio.Reader
	times   chan time.Duration
	heed    context.Context // ends when the times are no longer wanted
	ignore  context.CancelFunc
	frames  int
	told    []string

	// These belong to the log's goroutine until the process has ended.
	begun, finished bool
	complaints      complaints
}

// A version of FFmpeg is known by the major number of its libavutil, which builds from any day have.
type version int

const ffmpeg4, ffmpeg6 version = 56, 58

// everyFrameOnce returns the options that keep ffmpeg from repeating or dropping frames to hold a rate.
func (v version) everyFrameOnce() []string {
	if v >= ffmpeg6 {
		return []string{"-fps_mode", "passthrough"}
	}
	return []string{"-vsync", "drop"} // the times, that is
}

// Every version of FFmpeg can print a number from within an expression. The eighth that is added marks it as a time.
const printTime = "print(if(isnan(PTS),0,PTS)+0.125,16)"

var (
	timeLine     = regexp.MustCompile(`(-?\d+)\.(125000|875000)$`)
	noDecoder    = regexp.MustCompile(`Decoder .* not found|no decoder found`)
	progressLine = regexp.MustCompile(`^\w+= *\S*$`)
)

func (d *ffmpegDecoder) arguments() []string {
	var filters []string
	if d.samples.filter != "" {
		// The quick conversion to RGB is out by several levels. The size holds even if the stream's changes.
		scale := fmt.Sprintf("scale=%d:%d:flags=bilinear+accurate_rnd+full_chroma_int", d.info.Width, d.info.Height)
		if d.samples.keepRange {
			scale += ":in_range=pc:out_range=pc"
		}
		filters = []string{scale, d.samples.filter}
	}
	// Once its time is printed, a frame gets its number in place of it, since ffmpeg complains of times that go back.
	filters = append(filters, "settb=AVTB", "setpts='0*"+printTime+"+N/TB'")
	args := strings.Fields("-nostdin -progress pipe:2 -max_error_rate 1 -reinit_filter 0")
	if d.ledger.Cut && !d.ledger.Torn { // or it would drop whole frames that share a packet with the last
		args = append(args, "-fflags", "+discardcorrupt") // a part of a frame is no frame
	}
	return slices.Concat(args, inputArguments(d.path), d.version.everyFrameOnce(),
		[]string{"-map", "0:" + firstVideo, "-vf", strings.Join(filters, ","), "-f", "rawvideo", "-flush_packets", "1", "pipe:1"})
}

func (d *ffmpegDecoder) start() (err error) {
	d.times = make(chan time.Duration, 256)
	d.heed, d.ignore = context.WithCancel(context.Background())
	if d.process, err = ffmpeg.Start("ffmpeg", d.arguments(), ffmpeg.Options{Hear: d.hear, Warnings: d.version >= ffmpeg4}); err == nil {
		d.out = bufio.NewReader(d.process)
	}
	return err
}

func (d *ffmpegDecoder) hear(line ffmpeg.Line) (claimed bool) {
	if m := timeLine.FindStringSubmatch(line.Text); m != nil {
		microseconds, _ := strconv.ParseInt(m[1], 10, 64)
		if m[2] != "125000" { // a time before zero
			microseconds--
		}
		select {
		case d.times <- time.Duration(microseconds) * time.Microsecond:
		case <-d.heed.Done():
		}
		d.begun = true
		return true
	}
	if progressLine.MatchString(line.Text) {
		d.finished = d.finished || line.Text == "progress=end"
		return true
	}
	// A stream that starts between two keyframes makes the decoder complain until it has found its feet.
	if d.begun || d.ledger.orphans == 0 {
		d.complaints.add(line, d.ledger)
	}
	return false
}

func (d *ffmpegDecoder) next(ctx context.Context, in *pixlane.Input) (time.Duration, error) {
	if d.process == nil {
		if err := d.start(); err != nil {
			return 0, fmt.Errorf("%s: %w", d.path, err)
		}
	}
	defer context.AfterFunc(ctx, d.close)()
	if _, err := d.out.Peek(1); err != nil {
		return 0, d.ending(ctx, false)
	}
	if d.ledger.Cut && d.frames > 0 && d.frames == d.ledger.Whole {
		return 0, fmt.Errorf("%s: %w", d.path, d.ledger.cutOff(d.frames)) // what follows is a part of a frame
	}
	if err := in.Allocate(d.info.Width, d.info.Height, d.info.Format); err != nil {
		return 0, err
	}
	if err := d.samples.read(in.Image, d.out); err != nil {
		return 0, d.ending(ctx, true)
	}
	in.Image.White = d.samples.white
	defer d.process.Await()()
	var t time.Duration
	select {
	case t = <-d.times:
	case <-d.process.Done():
		if len(d.times) == 0 {
			return 0, d.ending(ctx, true)
		}
		t = <-d.times
	}
	d.frames++
	return t, nil
}

// ending says why there are no more frames.
func (d *ffmpegDecoder) ending(ctx context.Context, midFrame bool) error {
	d.ignore()
	err := d.process.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, ffmpeg.ErrFailed) && noDecoder.MatchString(err.Error()):
		return fault.New(imageio.ErrUnsupported, "%s: this FFmpeg cannot decode its codec, %s; %s", d.path, d.ledger.codec, ffmpeg.HowToInstall)
	case errors.Is(err, ffmpeg.ErrFailed) && d.ledger.Cut:
		return fmt.Errorf("%s: %w", d.path, d.ledger.cutOff(d.frames))
	case errors.Is(err, ffmpeg.ErrFailed):
		return fault.New(imageio.ErrCorrupt, "%s: %s; %v", d.path, d.ledger.tally(d.frames), err)
	case err != nil, midFrame, !d.finished: // a host may lose the program's status
		return fmt.Errorf("%s (frame %d): %w", d.path, d.frames, cmp.Or(err, errors.New("ffmpeg ended early")))
	}
	if d.told, err = d.ledger.judge(d.frames, d.complaints); err != nil {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	return io.EOF
}

func (d *ffmpegDecoder) notes() []string { return d.told }

func (d *ffmpegDecoder) close() {
	if d.process != nil {
		d.ignore()
		d.process.Kill()
		_ = d.process.Wait() // it was killed
	}
}
