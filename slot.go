package pixlane

import (
	"cmp"
	"context"
	"time"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
)

// A slot holds the memory and the queue for one of a pipeline's frames in flight, and takes that frame through the steps.
type slot struct {
	*run
	queue  core.Queue
	steps  []slotStep
	input  Input
	result Result
	scene  core.Scene
	// lent holds the views that the callbacks were given of this frame.
	lent []*Frame
	// flatField is the one that the first step corrects with, if any.
	flatField *FlatField
	// bayer is the pattern that the frame came with.
	bayer Bayer
	// last is the frame that it processed last.
	last memory
	// lapped is when the last lap ended, and laps has those of this frame.
	lapped time.Time
	laps   []Lap

	uploaded, scores        frameBuffer
	read, image, scoreImage hostBuffer
}

func newSlot(r *run) *slot {
	device, host := frameBuffer{device: r.Device}, hostBuffer{device: r.Device}
	s := &slot{run: r, queue: core.Queue{Device: r.Device.core}, uploaded: device, scores: device, read: host, image: host, scoreImage: host}
	s.scene.Trails = map[string]*geom.Trail{}
	places := map[string]int{}
	for i, step := range s.allSteps() {
		from, named := places[step.From]
		if !named {
			from = latest
		} else {
			s.steps[from].lastNamed = i
		}
		step.from, step.buffer = from, device
		if s.steps = append(s.steps, step); step.Name != "" {
			places[step.Name] = i
		}
	}
	return s
}

func (s *slot) begin() *Input {
	s.input = Input{buffer: &s.read}
	s.startLaps()
	return &s.input
}

// finish ends the loans of the current frame, to the callbacks and from the source.
func (s *slot) finish() {
	for _, view := range s.lent {
		_ = view.Close() // a view has nothing to free
	}
	release := s.input.Release
	s.input, s.result, s.lent = Input{}, Result{}, s.lent[:0]
	if release != nil {
		release()
	}
}

func (s *slot) close() {
	s.finish()
	s.uploaded.free()
	s.scores.free()
	for i := range s.steps {
		s.steps[i].buffer.free()
	}
	for _, b := range []*hostBuffer{&s.read, &s.image, &s.scoreImage} {
		b.free()
	}
}

// lend makes f the result's frame.
func (s *slot) lend(f *Frame) *Frame {
	s.result.Frame = (*Frame)(f.core().View(f.Bounds(), "a pipeline's frame, which ends when its callback returns,"))
	s.lent = append(s.lent, s.result.Frame)
	return s.result.Frame
}

func (s *slot) load() error {
	if s.input.Load != nil {
		if err := s.input.Load(); err != nil {
			return err
		}
	}
	return s.lap("read")
}

func (s *slot) process(ctx context.Context, index int) error {
	if err := s.load(); err != nil {
		return err
	}
	return s.compute(ctx, index)
}

func (s *slot) compute(ctx context.Context, index int) error {
	in := &s.input
	s.result = Result{Index: index, Name: in.Name, Time: in.Time, Tag: in.Tag}
	s.scene = core.Scene{Trails: s.scene.Trails}
	s.correctWith(cmp.Or(in.FlatField, s.FlatField))
	err := s.queue.Do(func(*core.Queue) error { return s.record(ctx) })
	s.remember()
	if err == nil || err == context.Cause(ctx) { //nolint:errorlint // as in Step.blame
		return err
	}
	return &FrameError{index, in.Name, err}
}

// record queues all the frame's work. Only a step that needs the host waits for some of it.
func (s *slot) record(ctx context.Context) (err error) {
	s.queue.EndWith(ctx)
	if err := cmp.Or(context.Cause(ctx), s.queue.Hold(s.Device.core.Life)); err != nil {
		return err
	}
	current := new(picture)
	if current.frame, err = s.upload(); err != nil {
		return err
	}
	if err := s.lap("upload"); err != nil {
		return err
	}
	if s.bayer = current.frame.Bayer(); current.frame != s.uploaded.current {
		current.neededUntil = forEver // they are the source's own pixels
	}
	for i := range s.steps {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		step := &s.steps[i]
		if step.after = current; step.Op != nil {
			if err := s.runStep(ctx, i); err != nil {
				return step.blame(ctx, err)
			}
			if err := s.lap(cmp.Or(step.Name, step.field)); err != nil {
				return err
			}
		}
		current = step.after
		current.neededUntil = max(current.neededUntil, step.lastNamed)
	}
	s.lend(current.frame)
	s.last.frame = current.frame
	if s.Download {
		if s.result.Image, err = s.image.show(&s.queue, current.frame); err != nil {
			return err
		}
	}
	if s.Scores {
		if s.result.Scores, err = s.scoreImage.show(&s.queue, s.scores.current); err != nil {
			return err
		}
	}
	if s.Download || s.Scores {
		return s.lap("download")
	}
	return nil
}
