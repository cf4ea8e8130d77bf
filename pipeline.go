package pixlane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A Pipeline runs steps over a stream of frames. Any list of them goes in Steps. The other fields are short forms of the
// usual ones, and run in their order: correct, balance, Stages, Steps, measure, match, download. Those left at their
// zero value are skipped.
//
// Several frames are in flight at once, so that reading, transfers, kernels and writing overlap. A frame's work is
// queued as a whole, and a GPU is waited for once, unless a step needs the host.
// Results come in the frames' order, and memory does not grow with their number.
type Pipeline struct {
	Device *Device

	FlatField *FlatField
	// Float converts frames to float32 as they are corrected. A calibration for transmission implies it.
	Float   bool
	Balance *BalanceOptions
	Stages  []Stage

	// Region, unless it is zero, is the part of the frame that is measured and searched.
	Region    image.Rectangle
	Stats     bool
	Histogram *HistogramOptions
	Pattern   *Pattern
	Find      FindOptions

	// Download brings each finished frame to the host, and Scores its score map.
	Download, Scores bool

	// Depth is the number of frames in flight. The default is 4. With 1 nothing overlaps, which saves memory.
	Depth int

	// Steps get the picture that the correction, the balance and the Stages leave, as "input".
	// What is measured, searched and downloaded after them is the last picture that they make.
	Steps []Step

	// Timed puts the time of each step in the results. To tell those apart, it takes one frame at a time and waits
	// after each step, so the pipeline is slower than without.
	Timed bool
}

// A Stage is the simplest step of the user's own; an [Operation] can do more. It may change the pixels of r.Frame, say through [Frame.Borrow], and r.Tag.
// It sees the frames one at a time and in order, so it can keep state.
type Stage func(ctx context.Context, r *Result) error

// A Result is what a [Pipeline] made of one frame. It is valid until the function that it was given to returns,
// as are its Frame and its images; the other fields may be kept.
type Result struct {
	// Index counts frames from 0. Name, Time and Tag come from the [Input].
	Index int
	Name  string
	Time  time.Duration
	Tag   any

	// Frame is the last picture, on the device, and Image is the same on the host if the pipeline downloads.
	// Except in a Stage they may be the source's own pixels, so they are only to be read.
	Frame *Frame
	Image pixel.Image

	Gains     []float64 // from [Balance]
	Stats     []Stats
	Histogram Histogram
	// Matches and More come from [Pattern.Find], and Scores is the map of [Pattern.Scores].
	Matches []Match
	More    bool
	Scores  pixel.Image

	// Tables holds the table of each of the Steps that made one, by its name. Each is a slice of structs, as its
	// operation says: r.Tables["plate"].([]pixlane.Match).
	Tables map[string]any

	// Stale comes from the [Input]. What such a picture shows may be gone, so it has no matches, and its tables no rows.
	Stale bool

	// Laps says where the frame's time went, if the pipeline is Timed.
	Laps []Lap
}

// A FrameError is a pipeline's failure to process one frame.
type FrameError struct {
	Index int
	Name  string
	Err   error
}

// Error names the frame, and then the cause.
func (e *FrameError) Error() string {
	if e.Name == "" {
		return fmt.Sprintf("frame %d: %v", e.Index, e.Err)
	}
	return fmt.Sprintf("%s (frame %d): %v", e.Name, e.Index, e.Err)
}

// Unwrap returns the cause.
func (e *FrameError) Unwrap() error { return e.Err }

// Run processes src's frames and calls emit with each result, one at a time and in order, until src ends, something
// fails or ctx ends. All frames before one that fails are emitted.
//
// The errors of src and emit are returned as they are, those of a step as a [FrameError], and the end of ctx as its
// [context.Cause]. Nothing is left running when Run returns, and a callback's panic goes on in Run's caller.
func (p Pipeline) Run(ctx context.Context, src Source, emit func(*Result) error) error {
	if err := p.check(src, emit); err != nil {
		return err
	}
	p, free, err := p.Load(ctx)
	if err != nil {
		return err
	}
	defer free()
	if p.Float && p.FlatField == nil {
		if p.FlatField, err = p.Device.NewFlatField(Calibration{}); err != nil {
			return err
		}
		defer p.FlatField.Close()
	}
	if p.Depth = cmp.Or(p.Depth, 4); p.Timed {
		p.Depth = 1
	}
	for i, step := range p.Steps {
		if op, ok := step.Op.(Sequential); ok {
			if begun := op.Begin(); begun != nil {
				p.Steps[i].Op, p.Steps[i].InOrder = begun, true
				if carrier, ok := begun.(core.Carrier); ok {
					defer carrier.EndRun()
				}
			}
		}
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := &run{Pipeline: p, src: src, emit: emit, reading: newTurns(p.Depth), emitting: newTurns(p.Depth)}
	for _, step := range (&slot{run: r}).allSteps() {
		var order turns
		if step.InOrder {
			order, r.keepsState = newTurns(p.Depth), true
		}
		r.ordering = append(r.ordering, order)
	}
	var slots sync.WaitGroup
	var first, firstPanic sync.Once
	var outcome error
	var panicked any
	for i := range p.Depth {
		s := newSlot(r)
		defer s.close() // not sooner, since another slot may be repeating its result
		slots.Go(func() {
			err := errors.New("a pipeline callback ended its goroutine")
			defer func() {
				if recovered := recover(); recovered != nil {
					firstPanic.Do(func() { panicked = recovered })
				}
				// A slot ends only in its turn to emit, or once ctx has, so the first to end knows the outcome.
				first.Do(func() { outcome = err })
				stop()
			}()
			err = r.work(ctx, s, i)
		})
	}
	slots.Wait()
	if panicked != nil {
		panic(panicked)
	}
	return outcome
}

func (p Pipeline) check(src Source, emit func(*Result) error) error {
	switch {
	case p.Device == nil || src == nil || emit == nil:
		return invalid("a pipeline needs a device, a source and a function for its results")
	case p.Depth < 0 || p.Depth > 1024:
		return invalid("the pipeline's depth is %d; it must be from 1 to 1024", p.Depth)
	case p.Scores && p.Pattern == nil:
		return invalid("a pipeline needs a pattern to make scores")
	case p.Scores && p.Pattern.poses != nil:
		return errNoMap
	}
	return nil
}

// Load checks the Steps, and returns the pipeline with each [Loader] among them loaded. free ends what that made.
// Run does this itself, so Load is for finding errors early, or for running a pipeline many times.
func (p Pipeline) Load(ctx context.Context) (loaded Pipeline, free func(), err error) {
	if err := p.checkSteps(); err != nil {
		return p, nil, err
	}
	var frees []func()
	free = func() {
		for _, free := range frees {
			free()
		}
	}
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		op, freeOp, err := load(context.WithValue(ctx, core.EarlierSteps{}, p.Steps[:i]), p.Device, step.Op)
		if err != nil {
			free()
			return p, nil, step.blame(ctx, err)
		}
		p.Steps[i].Op, frees = op, append(frees, freeOp)
	}
	return p, free, nil
}

func (p Pipeline) checkSteps() error {
	if p.Device == nil {
		return invalid("a pipeline needs a device")
	}
	names := map[string]bool{inputName: true}
	for i, step := range p.Steps {
		switch {
		case step.Op == nil:
			return invalid("step %d has no operation", i)
		case step.From != "" && !names[step.From]:
			return invalid("step %d reads from %q, which is not a step before it", i, step.From)
		case step.Follow != "" && (!names[step.Follow] || step.Follow == inputName):
			return invalid("step %d follows %q, which is not a step before it", i, step.Follow)
		case names[step.Name]:
			return invalid("the name %q of step %d is taken", step.Name, i)
		}
		names[step.Name] = step.Name != ""
	}
	return nil
}
