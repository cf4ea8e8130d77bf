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

func init() {
	implement(func(q *queue, k *backend.Correct) {
		c := k.With.(*corrector)
		c.queueRows(q, k.Dst, k.Src, 0, math.MaxInt)
		if repair := c.repair; repair.count > 0 {
			repair.frame, repair.white = surfaceOf(k.Dst), float32(k.Src.WhiteLevel())
			launch(q, kernel{source: "correct", stem: "repair", sample: k.Dst.Format.Type()}, runGrid(int(repair.count), 1, 1), repair)
		}
	})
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
