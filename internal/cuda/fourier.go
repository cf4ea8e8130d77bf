package cuda

import (
	"errors"
	"image"
	"math/bits"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cudriver"
	"github.com/pixlane/pixlane/internal/fftplan"
	"github.com/pixlane/pixlane/pixel"
)

// A fourier matcher correlates by float64 transforms, as package fftplan describes. It takes any pattern and frame.
type fourier struct {
	device  *device
	pattern *backend.Pattern
	spectra map[fftplan.Tile]*spectra

	// The last plan, since frames seldom change size.
	planned image.Point
	grid    fftplan.Grid
}

func newFourier(d *device, p *backend.Pattern) *fourier {
	return &fourier{device: d, pattern: p, spectra: map[fftplan.Tile]*spectra{}}
}

func (m *fourier) plan(scores image.Point) (fftplan.Grid, float64) {
	if scores != m.planned {
		const smallestSide = 64
		m.planned, m.grid = scores, fftplan.Cover(m.pattern, scores.X, scores.Y, smallestSide, m.cost)
	}
	return m.grid, m.cost(m.grid)
}

func (m *fourier) cost(g fftplan.Grid) float64 {
	// Each colour goes forward and back, and so do the squares; 16 bits and floats need about three transforms more.
	transforms := 2*len(m.pattern.Planes) + 3
	if m.pattern.Frames != pixel.Uint8 {
		transforms += 3
	}
	points := g.Width * g.Height
	memory := 3.5 * float64(len(passesOf(g.Tile)))
	arithmetic := float64(bits.Len(uint(points))*m.device.gpu.float64Penalty) / 30
	// The pattern's spectra count for a little, so that of two equal grids the one with smaller tiles wins.
	pairs := float64(g.Pairs()) + 0.25
	// However small the frame, its longer chain of launches takes this long.
	const latency = 40_000
	return (memory+arithmetic)*float64(transforms*points)*pairs + float64(latency*m.device.gpu.multiprocessors)
}

func (m *fourier) load(g fftplan.Grid) (scorer, error) {
	s, ok := m.spectra[g.Tile]
	if !ok {
		var err error
		if s, err = newSpectra(m.device, m.pattern, g.Tile); err != nil {
			return nil, err
		}
		m.spectra[g.Tile] = s
	}
	return tiling{s, g, m.cost(g) / float64(g.Pairs())}, nil
}

func (m *fourier) Close() (err error) {
	for _, s := range m.spectra {
		err = errors.Join(err, s.Close())
	}
	return err
}

// limbs orders the planes of the transforms; see spectrum.h.
type limbs struct {
	pattern, patternBits int32
	squares, squareBits  int32
	firstMasked          int32
}

// spectra is a pattern transformed for tiles of one size.
type spectra struct {
	store
	pattern *backend.Pattern
	limbs   limbs
	// planes holds each limb's colours and then the mask, and transformed their spectra.
	roots, planes, transformed cudriver.Address
}

type patternArgs struct {
	transform     transform
	planes        cudriver.Address
	width, height int32
}

func newSpectra(d *device, p *backend.Pattern, tile fftplan.Tile) (*spectra, error) {
	split := fftplan.Split(p, tile)
	s := &spectra{store: store{device: d}, pattern: p, limbs: limbs{
		pattern: int32(len(split.Pattern)), patternBits: int32(split.PatternBits),
		squares: int32(split.Squares), squareBits: int32(split.SquareBits),
	}}
	if p.Method != backend.ZNCC {
		s.limbs.firstMasked = int32(len(p.Planes))
	}
	planes := slices.Concat(slices.Concat(split.Pattern...)...)
	for _, counts := range p.Mask {
		planes = append(planes, float64(counts))
	}
	count := len(planes) / len(p.Mask)
	s.roots, s.planes = table(&s.store, rootsOf(tile)), table(&s.store, planes)
	s.transformed = cudriver.Address(s.alloc(tile.Width*pointBytes, tile.Height*count, pixel.Gray8).Addr)
	if s.err == nil {
		s.err = d.compute(func(q *queue) {
			t := transform{data: s.transformed, roots: s.roots, batch: batchOf(fftplan.Grid{Tile: tile}, 0, 1)}
			forward(q, t, count, func(t transform, grid cudriver.Grid) {
				launch(q, kernel{source: "fft", stem: "fft_pattern"}, grid, patternArgs{t, s.planes, int32(p.Width), int32(p.Height)})
			})
		}, nil)
	}
	return s, s.finish()
}

// A tiling scores maps of one size.
type tiling struct {
	*spectra
	grid       fftplan.Grid
	pairCycles float64
}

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
}

// rescore works out directly the float scores that the transforms could not vouch for. It cannot know how many those
// are, so each launch takes only as many positions as it could finish in time.
func (t tiling) rescore(q *queue, scores backend.Surface, frame pixels) {
	p, positions := t.pattern, scores.Width*scores.Height
	cycles := float64(len(p.Mask)*len(p.Planes)) * (0.3 + float64(q.gpu.float64Penalty)/20)
	most := max(256, int(2*launchCycles*float64(q.gpu.multiprocessors)/cycles))
	for first := 0; first < positions; first += most {
		count := min(most, positions-first)
		launch(q, kernel{source: "gather", stem: "rescore"}, runGrid(count, 1, 1),
			rescoreArgs{surfaceOf(scores), frame, t.planes, scoringOf(p), int32(p.Width), int32(p.Height), int32(first), int32(count)})
	}
}
