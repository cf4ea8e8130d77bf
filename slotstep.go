package pixlane

import (
	"context"
	"image"
	"math"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
)

// A slotStep is a step with its plan and its memory in one slot.
type slotStep struct {
	Step
	// field names a step that stands for one of the pipeline's fields.
	field string
	// from is the step whose picture it reads, or latest. lastNamed is the last step that asks for its own by name.
	from, lastNamed int

	planned Picture
	plan    Plan
	work    Work
	buffer  frameBuffer
	// after is the latest picture once the step has run. It is own if the step made it.
	after *picture
	own   picture
	trail geom.Trail
}

const latest = -1

// A picture is the frame that a step made, or the input.
type picture struct {
	frame *Frame
	trail *geom.Trail
	// neededUntil is the last step that needs its pixels. From that one on, it can be worked on in place.
	neededUntil int
}

const forEver = math.MaxInt

// runStep plans the step if its picture has changed, finds it a destination, and runs it.
func (s *slot) runStep(ctx context.Context, i int) (err error) {
	step := &s.steps[i]
	read := step.after
	if step.from != latest {
		source := &s.steps[step.from]
		if read = source.after; source.Op != nil && read != &source.own {
			return invalid("the step %s makes no picture to read", source.Name)
		}
	}
	src, whole := read.frame, step.Region == image.Rectangle{} || step.Follow != ""
	if !whole {
		if src, err = src.Region(step.Region); err != nil {
			return err
		}
	}
	in, err := s.queue.Use(src.core())
	if err != nil {
		return err
	}
	if err := step.replan(describe(src, in)); err != nil {
		return err
	}

	var dst *Frame
	switch makes := step.plan.Makes; {
	case makes == Picture{}:
		read.neededUntil = forEver // its results may ask for a second look
	case step.plan.InPlace && whole && read.neededUntil <= i && src.fits(makes):
		dst = src
	default:
		if dst, err = step.buffer.frame(image.Pt(makes.Width, makes.Height), makes.Format); err != nil {
			return err
		}
	}
	if dst != nil {
		step.own, step.after = picture{frame: dst}, &step.own
	}
	if err := s.assign(step, read, src); err != nil {
		return err
	}
	if err := s.inTurn(ctx, i, func() error { return step.work.run(ctx, step.plan, dst, src, in) }); err != nil || dst == nil {
		return err
	}
	if step.own.trail = step.trailOf(dst, src); dst != src && read.neededUntil <= i {
		s.queue.Spend(in)
	}
	return nil
}

// replan plans the step unless its picture is as before.
func (step *slotStep) replan(in Picture) (err error) {
	if in.following = step.Follow != ""; in == step.planned {
		return nil
	}
	if step.plan, err = planFor(step.Op, in); err != nil {
		return err
	}
	if in.following && !step.plan.Follows {
		if step.plan.Makes != (Picture{}) {
			return invalid("the operation makes one picture, so it cannot follow matches; to move a part to its position in a reference image, use align before it")
		}
		step.plan = partByPart(step.Op)
	}
	step.planned = in
	return nil
}

// assign sets up a step's task for this frame.
func (s *slot) assign(step *slotStep, read *picture, src *Frame) error {
	t := step.work.task()
	*t = core.Task{Queue: &s.queue, Scene: &s.scene, Result: &s.result, Name: step.Name, Parts: t.Parts[:0], Following: step.Follow != "", Trail: read.trail}
	if step.Name != "" {
		t.Trails[step.Name] = read.trail
	}
	if !t.Following {
		t.Parts = append(t.Parts, core.Part{Pose: geom.Identity, Region: src.Bounds(), All: read.frame.Bounds()})
	} else if err := follow(t, step.Step); err != nil {
		return err
	}
	drawRegions(t, step.Step)
	return nil
}

// trailOf returns the way back from the picture that the step has made. One that keeps its size is taken not to have moved.
func (step *slotStep) trailOf(dst, src *Frame) *geom.Trail {
	t := step.work.task()
	step.trail = geom.Trail{Step: t.Moved, Origin: geom.Pt(src.Bounds().Min), From: t.Trail}
	if t.Overhangs {
		step.trail.Limit = t.Src.Bounds()
	}
	if t.Moved == nil && dst.Bounds().Size() == src.Bounds().Size() {
		if src.Bounds().Min == (image.Point{}) {
			return t.Trail
		}
		step.trail.Step = geom.Identity
	}
	return &step.trail
}

// inTurn runs a step, which first waits for the frame before this one if it takes them in order.
func (s *slot) inTurn(ctx context.Context, i int, run func() error) error {
	if !s.steps[i].InOrder {
		return run()
	}
	if err := s.ordering[i].wait(ctx, s.result.Index); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	// What the step queued may change its state too.
	if err := s.queue.Wait(); err != nil {
		return err
	}
	s.ordering[i].pass(s.result.Index)
	return nil
}
