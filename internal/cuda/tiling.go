package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// A tiling scores maps of one size.
type tiling struct {
	*spectra
	grid       fftplan.Grid
	pairCycles float64
}

func (t tiling) release() { t.users.Add(-1) }

type pixels struct {
	surface                         surface
	size, samples, colors, reversed int32
}

type frameArgs struct {
	transform transform
	frame     pixels
	limbs     limbs
	loudness  cudriver.Address
}

type productArgs struct {
	transform      transform
	frame, pattern cudriver.Address
	limbs          limbs
	colors         int32
}

type gatherArgs struct {
	scores           surface
	planes, loudness cudriver.Address
	batch            batch
	limbs            limbs
	colors           int32
	scoring          scoring
	error, margin    float64
}

func (t tiling) queue(q *queue, scores, frame backend.Surface) {
	const batchPoints, loudnessBytes = 1 << 21, 16
	p, points := t.pattern, t.grid.Width*t.grid.Height
	source := pixels{surfaceOf(frame), int32(p.Frames.Size()), int32(frame.Format.Layout().Samples()), int32(len(p.Planes)), reversed(frame)}
	forwards, gather := len(p.Planes)+int(t.limbs.squares), "gather_integers"
	if p.Frames == pixel.Float32 {
		forwards, gather = forwards+1, "gather_floats"
	}
	inverses := int(t.limbs.pattern) + forwards - int(t.limbs.firstMasked)
	most := max(1, min(t.grid.Pairs(), batchPoints/points, int(launchCycles*float64(q.gpu.multiprocessors)/t.pairCycles)))
	most = ceilDiv(t.grid.Pairs(), ceilDiv(t.grid.Pairs(), most))
	scratch := q.carve(forwards*most*points*pointBytes, inverses*most*points*pointBytes, most*loudnessBytes)
	spectra, products, loudness := scratch[0], scratch[1], scratch[2]

	for first := 0; first < t.grid.Pairs(); first += most {
		b := batchOf(t.grid, first, min(most, t.grid.Pairs()-first))
		if p.Frames == pixel.Float32 {
			q.clear(loudness, most*loudnessBytes)
		}
		forward(q, transform{data: spectra, roots: t.roots, batch: b}, forwards, func(pass transform, grid cudriver.Grid) {
			launch(q, kernel{source: "fft", stem: "fft_frame", sample: p.Frames}, grid, frameArgs{pass, source, t.limbs, loudness})
		})
		inverse(q, transform{data: products, roots: t.roots, batch: b}, inverses, func(pass transform, grid cudriver.Grid) {
			launch(q, kernel{source: "fft", stem: "fft_product"}, grid, productArgs{pass, spectra, t.transformed, t.limbs, source.colors})
		})
		grid := runGrid(t.grid.StepX, 1, t.grid.StepY)
		grid.Y = int(b.pairs)
		launch(q, kernel{source: "gather", stem: gather}, grid,
			gatherArgs{surfaceOf(scores), products, loudness, b, t.limbs, source.colors, scoringOf(p), t.grid.Error(), backend.Margin})
	}
	if p.Frames == pixel.Float32 {
		t.rescore(q, scores, source)
	}
}

type rescoreArgs struct {
	scores        surface
	frame         pixels
	planes        cudriver.Address
	scoring       scoring
	width, height int32
	first, count  int32
	share         int32
}

// rescore works out directly the float scores that the transforms could not vouch for. It cannot know how many those
// are, so each launch takes only as many positions as it could finish in time.
func (t tiling) rescore(q *queue, scores backend.Surface, frame pixels) {
	p, positions := t.pattern, scores.Width*scores.Height
	cycles := float64(len(p.Mask)*len(p.Planes)) * (0.3 + float64(q.gpu.float64Penalty)/20)
	most := max(1, int(2*launchCycles*float64(q.gpu.multiprocessors)/cycles))
	const warps = 16 // that keep a multiprocessor busy
	share := min(ceilDiv(most, warps*q.gpu.multiprocessors), 32)
	for first := 0; first < positions; first += most {
		count := min(most, positions-first)
		launch(q, kernel{source: "gather", stem: "rescore"}, runGrid(32*ceilDiv(count, share), 1, 1), rescoreArgs{
			surfaceOf(scores), frame, t.planes, scoringOf(p), int32(p.Width), int32(p.Height), int32(first), int32(count), int32(share),
		})
	}
}
