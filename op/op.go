// Package op holds pixlane's operations, for a [pixlane.Step] or for [pixlane.Apply].
//
// Each is a struct of options, which a job file names in snake case. An option left at zero takes its default.
// Integer pictures have the same bits on every device, and neighbourhoods repeat the edge pixel.
package op

import (
	"cmp"
	"context"
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

func invalid(format string, args ...any) error { return fault.New(pixlane.ErrInvalid, format, args...) }

func task(w *pixlane.Work) *core.Task { return (*core.Work)(w).Task() }

// sampleRange returns the lowest and the highest value of a picture's samples. Floats have no bounds, whatever their white level.
func sampleRange(p pixlane.Picture) (low, high float64) {
	if t := p.Format.Type(); t == pixel.Uint8 || t == pixel.Uint16 {
		return 0, whiteOf(p)
	}
	return math.Inf(-1), math.Inf(1)
}

// download waits for the step's source, and returns a copy of it.
func download(w *pixlane.Work) (pixel.Image, error) {
	t := task(w)
	img, err := pixel.New(t.Src.Width, t.Src.Height, t.Src.Format)
	if err != nil {
		return img, err
	}
	img.White = t.Src.White
	return img, cmp.Or(t.Download(img, t.Src), t.Wait())
}

// earlierSteps returns those before the step that is being loaded.
func earlierSteps(ctx context.Context) []pixlane.Step {
	steps, _ := ctx.Value(core.EarlierSteps{}).([]pixlane.Step)
	return steps
}

// kernel is the plan of an operation that makes a picture with one kernel.
func kernel(makes pixlane.Picture, build func(dst, src backend.Surface) backend.Kernel) (pixlane.Plan, error) {
	return moving(makes, nil, build)
}

// moving is kernel for a picture whose pixels come from other places.
func moving(makes pixlane.Picture, from geom.Map, build func(dst, src backend.Surface) backend.Kernel) (pixlane.Plan, error) {
	return pixlane.Plan{Makes: makes, Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		t.Moved = from
		return t.Run(build(t.Dst, t.Src))
	}}, nil
}

var errNotLoaded = invalid("the operation reads files, so it must be loaded before it is planned")
