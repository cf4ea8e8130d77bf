package op

import (
	"context"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/drawing"
	"github.com/pixlane/pixlane/internal/verdict"
)

// Overlay makes an rgb8 picture for people to look at, with where the steps before it looked, and what they found and measured.
// One that a job has read also shows the verdict of that job's checks. It reads, unless it has a from, the latest picture
// that still shows the whole scene.
type Overlay struct {
	Labels  string `help:"which lines get a label" choices:"all failed none" default:"all"`
	Stretch bool   `help:"show a picture of more than 8 bits from its darkest to its brightest, even if it has a white level"`

	rules *verdict.Rules
}

func init() {
	declare.Picture[Overlay]("Draws the regions, measurements and verdict on the picture, in 8-bit colour.")
	declare.Judging(func(o *Overlay, job *declare.Job) { o.rules = &job.Rules })
}

// Plan fails, since the operation must be loaded first.
func (o Overlay) Plan(pixlane.Picture) (pixlane.Plan, error) {
	return pixlane.Plan{}, invalid("overlay shows what earlier steps did, so it must be a step of a pipeline")
}

// Load implements [pixlane.Loader].
func (o Overlay) Load(ctx context.Context, _ *pixlane.Device) (pixlane.Operation, func(), error) {
	if o.rules == nil {
		o.rules = new(declare.Rules[verdict.Check](earlierSteps(ctx), nil))
	}
	err := declare.Complete(&o)
	return painting(o), func() {}, err
}

// A painting is a loaded Overlay.
type painting Overlay

func (painting) ReadsMarks() {}

func (p painting) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	painter := &drawing.Painter{Labels: p.Labels, Stretch: p.Stretch}
	return painter.Plan(in, *p.rules), nil
}
