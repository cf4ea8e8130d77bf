package pixlane

import (
	"cmp"
	"context"
	"image"

	"github.com/pixlane/pixlane/pixel"
)

// A slot holds the memory for one of a pipeline's frames in flight, and takes that frame through the stages.
type slot struct {
	*run
	input  Input
	result Result
	// frame holds the pixels so far. Until a stage has written them they may be the source's own.
	frame *Frame

	uploaded, written, scores frameBuffer
	read, image, scoreImage   hostBuffer
}

func newSlot(r *run) *slot {
	device, host := frameBuffer{device: r.Device}, hostBuffer{device: r.Device}
	return &slot{run: r, uploaded: device, written: device, scores: device, read: host, image: host, scoreImage: host}
}

func (s *slot) begin() *Input {
	s.input = Input{buffer: &s.read}
	return &s.input
}

// finish ends the loans of the current frame, to the callbacks and from the source.
func (s *slot) finish() {
	if s.result.Frame != nil {
		_ = s.result.Frame.Close() // a view has nothing to free
	}
	release := s.input.Release
	s.input, s.result = Input{}, Result{}
	if release != nil {
		release()
	}
}

func (s *slot) close() {
	s.finish()
	for _, b := range []*frameBuffer{&s.uploaded, &s.written, &s.scores} {
		b.free()
	}
	for _, b := range []*hostBuffer{&s.read, &s.image, &s.scoreImage} {
		b.free()
	}
}

func (s *slot) process(ctx context.Context, index int) error {
	in := &s.input
	if in.Load != nil {
		if err := in.Load(); err != nil {
			return err
		}
	}
	s.result = Result{Index: index, Name: in.Name, Time: in.Time, Tag: in.Tag}
	steps := [...]func() error{s.upload, s.correct, s.balance, func() error { return s.runStages(ctx) }, s.inspect, s.download}
	for _, step := range steps {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := step(); err != nil {
			return &FrameError{index, in.Name, err}
		}
	}
	return nil
}

func (s *slot) upload() (err error) {
	if err := s.Device.core.Life.Enter(); err != nil {
		return err
	}
	defer s.Device.core.Life.Leave()
	if s.input.Frame != nil {
		return s.take(s.input.Frame)
	}
	host := s.input.Image
	if err := host.Check(); err != nil {
		return err
	}
	if f, ok := s.Device.core.HostFrame(host); ok {
		s.frame = (*Frame)(f)
		return nil
	}
	if s.frame, err = s.uploaded.frame(host.Bounds().Size(), deviceFormat(host.Format)); err != nil {
		return err
	}
	return s.frame.Upload(host)
}

// take starts from a frame that is on the device already.
func (s *slot) take(f *Frame) (err error) {
	if _, err := f.enter(); err != nil {
		return err
	}
	defer f.leave()
	if err := f.on(s.Device.core, "the pipeline"); err != nil {
		return err
	}
	if s.frame = f; f.Bounds().Min == (image.Point{}) {
		return nil
	}
	// A region would keep its own coordinates only until a stage wrote it, so it loses them at once.
	if s.frame, err = s.uploaded.frame(f.Bounds().Size(), f.Format()); err != nil {
		return err
	}
	return Copy(s.frame, f)
}

// write runs a stage from the pixels so far into the slot's own frame, in place where they are that already.
func (s *slot) write(format pixel.Format, stage func(dst, src *Frame) error) (err error) {
	src := s.frame
	if src != s.uploaded.current || src.Format() != format {
		if s.frame, err = s.written.frame(src.Bounds().Size(), format); err != nil {
			return err
		}
	}
	return stage(s.frame, src)
}

func (s *slot) correct() error {
	ff := cmp.Or(s.input.FlatField, s.FlatField)
	if ff == nil {
		return nil
	}
	format := s.frame.Format()
	if s.Float || ff.transmission {
		format = format.Layout().With(pixel.Float32)
	}
	return s.write(format, ff.Correct)
}

func (s *slot) balance() error {
	if s.Balance == nil {
		return nil
	}
	return s.write(s.frame.Format(), func(dst, src *Frame) (err error) {
		s.result.Gains, err = Balance(dst, src, *s.Balance)
		return err
	})
}

func (s *slot) runStages(ctx context.Context) error {
	if len(s.Stages) > 0 {
		if err := s.write(s.frame.Format(), Copy); err != nil {
			return err
		}
	}
	view := (*Frame)(s.frame.core().View(s.frame.Bounds(), "a pipeline's frame, which ends when its callback returns,"))
	s.result.Frame = view
	for i, stage := range s.Stages {
		if err := s.staging[i].wait(ctx, s.result.Index); err != nil {
			return err
		}
		err := stage(ctx, &s.result)
		if s.result.Frame != view {
			s.result.Frame = view
			return invalid("stage %d replaced the result's frame; copy the new pixels into it instead", i)
		}
		if err != nil {
			return err
		}
		s.staging[i].pass(s.result.Index)
	}
	return nil
}

// inspect runs the stages that read the region and change nothing.
func (s *slot) inspect() (err error) {
	region, r := s.frame, &s.result
	if s.Region != (image.Rectangle{}) {
		if region, err = s.frame.Region(s.Region); err != nil {
			return err
		}
	}
	if s.Stats {
		if r.Stats, err = region.Stats(); err != nil {
			return err
		}
	}
	if s.Histogram != nil {
		if r.Histogram, err = region.Histogram(*s.Histogram); err != nil {
			return err
		}
	}
	if s.Pattern == nil {
		return nil
	}
	var scores *Frame
	if s.Scores {
		size, err := s.Pattern.mapSize(region)
		if err != nil {
			return err
		}
		if scores, err = s.scores.frame(size, pixel.Gray32F); err != nil {
			return err
		}
	}
	r.Matches, r.More, err = s.Pattern.find(scores, region, s.Find)
	return err
}

func (s *slot) download() (err error) {
	if s.Download {
		if s.result.Image, err = s.image.show(s.frame); err != nil {
			return err
		}
	}
	if s.Scores {
		s.result.Scores, err = s.scoreImage.show(s.scores.current)
	}
	return err
}
