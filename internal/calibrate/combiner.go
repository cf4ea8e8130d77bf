package calibrate

import (
	"context"
	"math"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/pages"
	"github.com/pixlane/pixlane/pixel"
)

// A Combiner makes a master frame. Unlike a [Stack] it knows the bias and the dark from the start, so that a mean
// never needs a file, and it leaves NaNs out.
type Combiner struct {
	life *core.Life

	mu       sync.Mutex
	stack    Stack
	merger   merger
	masters  masters
	shape    Shape // of the masters
	exposure float64
	ended    bool
}

// NewCombiner starts a master frame, from which the bias and the dark of less are subtracted.
func NewCombiner(d *core.Device, how How, less Inputs) (_ *Combiner, err error) {
	if err := how.check(); err != nil {
		return nil, err
	}
	c := &Combiner{stack: Stack{how: how}, merger: merger{How: how, device: d, skipsNaN: true}, exposure: less.Exposure}
	if c.shape, err = less.shape(); err != nil {
		return nil, err
	}
	c.life, err = d.Adopt("the combiner", func() (_ func() error, err error) {
		c.masters, err = less.masters(d)
		return c.stack.kept.close, err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Combiner) use(work func() error) error {
	if err := c.life.Enter(); err != nil {
		return err
	}
	defer c.life.Leave()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return fault.Invalid("the combiner has given its result, or failed; make a new one")
	}
	return work()
}

// Add adds a frame, and keeps no reference to it.
func (c *Combiner) Add(frame pixel.Image, shot Shot) error {
	return c.use(func() error {
		if err := checkAmount("the exposure", shot.Exposure); err != nil {
			return err
		}
		return c.stack.admit(frame, shot, c.keep)
	})
}

func (c *Combiner) keep(frame pixel.Image, shot Shot) error {
	if shape := ShapeOf(frame); c.shape != (Shape{}) && shape != c.shape {
		return fault.Mismatch("the frame is %v, but its bias or dark is %v; take them with the same camera settings", shape, c.shape)
	}
	if c.stack.count == 0 {
		c.merger.less = c.masters.in(shot.Less)
		c.merger.less.exposure = c.exposure
	}
	// A mean takes the frames a few at a time, and uses their memory again.
	if kept := &c.stack.kept; c.merger.isMean() && kept.held+frame.Width*frame.Height*frame.Format.Size() > spoolMemory/3 {
		if err := c.merger.take(context.Background(), kept, c.stack.shape.samples()); err != nil {
			c.ended = true
			return err
		}
		kept.empty()
	}
	return c.stack.keep(frame, shot)
}

// Source describes the frames so far, as they were given. If their exposures are far apart, it has their mean.
func (c *Combiner) Source() Source {
	c.mu.Lock()
	defer c.mu.Unlock()
	source := c.stack.Source()
	if mean := c.stack.seconds / float64(max(source.Frames, 1)); c.stack.untimed == 0 && ExposuresDiffer(mean, source.Exposure) {
		source.Exposure = mean
	}
	return source
}

// Result returns the master frame. It can be called once.
func (c *Combiner) Result(ctx context.Context) (master pixel.Image, err error) {
	err = c.use(func() error {
		shape := c.stack.shape
		if c.stack.count == 0 {
			return fault.Invalid("there are no frames to combine")
		}
		c.ended = true
		defer c.stack.kept.close()
		if err := c.merger.take(ctx, &c.stack.kept, shape.samples()); err != nil {
			return err
		}
		values := pages.Make[float32](shape.samples())
		for i, v := range c.merger.result() {
			if values[i] = float32(v); math.IsNaN(v) {
				values[i] = backend.Canonical(values[i])
			}
		}
		master = pixel.Wrap(values, shape.Width, shape.Height, shape.layout())
		return nil
	})
	return master, err
}

// Close frees the frames.
func (c *Combiner) Close() error { return c.life.Close() }
