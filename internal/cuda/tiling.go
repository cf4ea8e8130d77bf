package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// A tiling scores maps of one size.
type tiling struct {
	*spectra
	grid       fftplan.Grid
	pairCycles float64
}

func pixelsOf(frame backend.Surface) kernels.Pixels {
	layout := frame.Format.Layout()
	return kernels.Pixels{
		Surface: surfaceOf(frame), Size: int32(frame.Format.Type().Size()), Samples: int32(layout.Samples()),
		Colors: int32(layout.Colors()), Reversed: reversed(frame),
	}
}

func (t tiling) release() { t.users.Add(-1) }

func (t tiling) queue(q *queue, scores, frame backend.Surface, spreads kernels.Spreads) {
	const batchPoints = 1 << 21
	loudnessBytes := sizeOf[kernels.Loudness]()
	p, points := t.pattern, t.grid.Width*t.grid.Height
	source := pixelsOf(frame)
	forwards, gather := len(p.Planes)+int(t.limbs.Squares), "gather_integers"
	if p.Frames == pixel.Float32 {
		forwards, gather = forwards+1, "gather_floats"
	}
	inverses := int(t.limbs.Pattern) + forwards - int(t.limbs.FirstMasked)
	most := max(1, min(t.grid.Pairs(), batchPoints/points, int(launchCycles*float64(q.gpu.multiprocessors)/t.pairCycles)))
	most = ceilDiv(t.grid.Pairs(), ceilDiv(t.grid.Pairs(), most))
	scratch := q.carve(forwards*most*points*pointBytes, inverses*most*points*pointBytes, most*loudnessBytes)
	spectra, products, loudness := scratch[0], scratch[1], scratch[2]

	for first := 0; first < t.grid.Pairs(); first += most {
		b := batchOf(t.grid, first, min(most, t.grid.Pairs()-first))
		q.pace(t.pairCycles * float64(b.Pairs))
		there, back := kernels.Transform{Data: spectra, Roots: t.roots, Batch: b}, kernels.Transform{Data: products, Roots: t.roots, Batch: b}
		if p.Frames == pixel.Float32 {
			q.clear(loudness, most*loudnessBytes)
			there.Loudness, there.GapPlane, back.Loudness, back.GapPlane = loudness, int32(forwards-1), loudness, int32(inverses-1)
		}
		forward(q, there, forwards, func(pass kernels.Transform, grid cudriver.Grid) {
			k, args := kernel{source: "fft", stem: "fft_frame", sample: p.Frames}, kernels.FrameArgs{Transform: pass, Frame: source, Limbs: t.limbs}
			if p.Frames == pixel.Float32 {
				// The other planes come first, since they show whether that of the gaps is needed.
				grid.Z--
				launch(q, k, grid, args)
				args.Transform.FirstPlane, grid.Z = pass.GapPlane, 1
			}
			launch(q, k, grid, args)
		})
		inverse(q, back, inverses, func(pass kernels.Transform, grid cudriver.Grid) {
			launch(q, kernel{source: "fft", stem: "fft_product"}, grid, kernels.ProductArgs{
				Transform: pass, Frame: spectra, Pattern: t.transformed, Limbs: t.limbs, Colors: source.Colors,
			})
		})
		grid := runGrid(t.grid.StepX, 1, t.grid.StepY)
		grid.Y = int(b.Pairs)
		launch(q, kernel{source: "gather", stem: gather}, grid, kernels.GatherArgs{
			Scores: surfaceOf(scores), Planes: products, Loudness: loudness, Batch: b, Limbs: t.limbs,
			Colors: source.Colors, Scoring: scoringOf(p, spreads), Error: t.grid.Error(), Margin: backend.Margin,
		})
	}
	if p.Frames == pixel.Float32 {
		q.rescore(p, t.planes, scores, frame, spreads)
	}
}
