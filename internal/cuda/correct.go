package cuda

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

type correctArgs struct {
	dst, src       surface
	dark, gain     cudriver.Address
	pitch, samples int32
	offset, white  float32
}

type repairArgs struct {
	frame   surface
	defects cudriver.Address
	count   int64
	white   float32
}

// A corrector holds the arguments that are the same for every frame.
type corrector struct {
	store
	correct correctArgs
	repair  repairArgs
}

func (d *device) NewCorrector(cal *backend.Calibration) (backend.Corrector, error) {
	const longestRun = 16
	c := &corrector{store: store{device: d}}
	samples := cal.Layout.Samples()
	plane := func(values []float32) cudriver.Address {
		return c.keep(pixel.Wrap(values, cal.Width*samples, cal.Height, pixel.Gray), longestRun)
	}
	c.correct = correctArgs{
		dark: plane(cal.Dark), gain: plane(cal.Gain),
		pitch: int32(roundUp(cal.Width*samples, longestRun)), samples: int32(samples), offset: cal.Offset,
	}
	c.repair = repairArgs{defects: table(&c.store, cal.Defects), count: int64(len(cal.Defects))}
	return c, c.finish()
}

func (c *corrector) Correct(dst, src backend.Surface) error {
	return c.device.compute(func(q *queue) {
		c.queueRows(q, dst, src, 0, math.MaxInt)
		if repair := c.repair; repair.count > 0 {
			repair.frame, repair.white = surfaceOf(dst), float32(src.WhiteLevel())
			launch(q, kernel{source: "correct", stem: "repair", sample: dst.Format.Type()}, runGrid(int(repair.count), 1, 1), repair)
		}
	}, nil)
}

// queueRows corrects a band that starts at row top of the frame, with at most this many blocks.
func (c *corrector) queueRows(q *queue, dst, src backend.Surface, top, blocks int) {
	args, out := c.correct, dst.Format.Type()
	args.dst, args.src, args.white = surfaceOf(dst), surfaceOf(src), float32(src.WhiteLevel())
	for _, plane := range []*cudriver.Address{&args.dark, &args.gain} {
		if *plane != 0 {
			*plane += cudriver.Address(4 * top * int(args.pitch))
		}
	}
	grid := runGrid(src.Width*int(args.samples), 16/out.Size(), src.Height)
	grid.X = min(grid.X, blocks)
	launch(q, kernel{source: "correct", stem: "correct", out: out, sample: src.Format.Type()}, grid, args)
}

type scaleArgs struct {
	dst, src surface
	gains    [4]float32
	white    float32
}

func (d *device) Scale(dst, src backend.Surface, gains [4]float32) error {
	runBytes := 16
	if src.Format.Layout().Samples() == 3 {
		runBytes = 48
	}
	return d.compute(func(q *queue) {
		launch(q, kernel{source: "balance", stem: "scale"}.of(src.Format), runGrid(src.Width, runBytes/src.Format.Size(), src.Height),
			scaleArgs{surfaceOf(dst), surfaceOf(src), gains, float32(src.WhiteLevel())})
	}, nil)
}
