package cuda

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// The sizes that the kernels of the direct matcher are built for.
const (
	tileWidth, tileHeight = 128, 64
	partWidth, partHeight = 128, 64
)

// A direct matcher sums products of bytes, window by window. Samples of 16 bits are two bytes, multiplied long-hand.
//
// The sums of pattern × frame are a correlation. Those of the frame and its squares under the mask come from the mask's
// edges or, if it is ragged, from more correlations.
type direct struct {
	store
	pattern *backend.Pattern
	// frameBytes and patternBytes are the bytes in a sample.
	frameBytes, patternBytes int
	// cycles is the cost of one position, and useEdges whether that is with the edges.
	cycles   float64
	useEdges bool

	loaded bool
	cross  kernels.CrossArgs
	edges  kernels.EdgeArgs
}

// newDirect returns nil unless the pattern is whole bytes whose sums fit in 32 bits, and one tile fits in a launch.
func newDirect(d *device, p *backend.Pattern) *direct {
	var low, high float64
	for _, plane := range p.Planes {
		low, high = min(low, slices.Min(plane)), max(high, slices.Max(plane))
	}
	if p.Frames == pixel.Float32 || low < 0 || high > math.MaxUint16 {
		return nil
	}
	m := &direct{store: store{device: d}, pattern: p, frameBytes: p.Frames.Size(), patternBytes: 1}
	if high > math.MaxUint8 {
		m.patternBytes = 2
	}
	terms := p.Count * int64(len(p.Planes)*max(m.frameBytes, m.patternBytes))
	if terms*255*255 > math.MaxUint32 {
		return nil
	}

	// Each plane of sums is written and read back.
	const planeCycles = 0.4
	colors, correlation := float64(len(p.Planes)), correlationCycles(d.variant, p)
	byEdges := colors * edgeCycles(d.variant, p, m.frameBytes)
	byCorrelation := colors*correlation*float64(m.frameBytes+2*m.squarePlanes()) + planeCycles*float64(m.maskedPlanes())
	m.useEdges = byEdges < byCorrelation
	m.cycles = colors*correlation*float64(m.frameBytes*m.patternBytes) + planeCycles*float64(m.crossPlanes()) + min(byEdges, byCorrelation)
	if m.cycles*tileWidth*tileHeight > launchCycles {
		return nil
	}
	return m
}

func (m *direct) crossPlanes() int  { return m.frameBytes + m.patternBytes - 1 }
func (m *direct) squarePlanes() int { return 2*m.frameBytes - 1 }
func (m *direct) maskedPlanes() int { return len(m.pattern.Planes) + m.squarePlanes() }

// cost counts the multiprocessors that the last round of tiles leaves idle.
func (m *direct) cost(scores image.Point) float64 {
	tiles := roundUp(ceilDiv(scores.X, tileWidth)*ceilDiv(scores.Y, tileHeight), m.device.gpu.multiprocessors)
	return m.cycles * float64(tiles*tileWidth*tileHeight)
}

// load puts the tables on the device, if they are not there.
func (m *direct) load() error {
	if m.loaded {
		return nil
	}
	m.err = nil
	c := newCorrelations(m.device.variant, m.pattern)
	c.addCross(m.frameBytes, m.patternBytes)
	if m.useEdges {
		m.edges = loadEdges(&m.store, m.pattern)
	} else {
		c.addMasked(m.frameBytes)
	}
	m.cross = c.load(&m.store)
	m.loaded = m.err == nil
	return m.finish()
}

// piece returns how much of a map is scored at a time, which bounds the launches and keeps the sums in the cache.
func (m *direct) piece(scores image.Point) image.Point {
	const widest, mostPositions = 8192, 1 << 22
	positions := min(mostPositions, int(launchCycles*float64(m.device.gpu.multiprocessors)/m.cycles))
	cut := func(length, most, tile int) int {
		return roundUp(ceilDiv(length, ceilDiv(length, max(most, tile))), tile)
	}
	width := cut(scores.X, min(widest, positions/tileHeight), tileWidth)
	return image.Pt(width, cut(scores.Y, positions/width, tileHeight))
}

func (m *direct) queue(q *queue, scores, frame backend.Surface, spreads kernels.Spreads) {
	piece, margin := m.piece(scores.Bounds().Size()), image.Pt(m.pattern.Width-1, m.pattern.Height-1)
	for y := 0; y < scores.Height; y += piece.Y {
		for x := 0; x < scores.Width; x += piece.X {
			r := image.Rectangle{Max: piece}.Add(image.Pt(x, y)).Intersect(scores.Bounds())
			q.pace(m.cost(r.Size()))
			m.queuePiece(q, scores.Region(r), frame.Region(image.Rectangle{r.Min, r.Max.Add(margin)}), spreads)
		}
	}
}

// release has nothing to do, since these tables serve frames of every size.
func (*direct) release() {}

func (m *direct) queuePiece(q *queue, scores, frame backend.Surface, spreads kernels.Spreads) {
	b, colors := bandings[q.variant], len(m.pattern.Planes)
	grid := cudriver.Grid{X: ceilDiv(scores.Width, tileWidth), Y: ceilDiv(scores.Height, tileHeight), Z: m.crossPlanes(), Threads: b.threads}
	if !m.useEdges {
		grid.Z += m.maskedPlanes()
	}
	sumsBytes, planePitch := 4*grid.X*tileWidth*scores.Height, roundUp(frame.Width, rowAlignment)
	scratch := q.carve(sumsBytes*grid.Z, planePitch*frame.Height*colors*m.frameBytes)

	cross := m.cross
	cross.Frame.First = surfaceOf(frame)
	cross.Sums = kernels.Sums{Data: scratch[0], Pitch: int32(grid.X * tileWidth), Height: int32(scores.Height)}
	if frame.Format != pixel.Gray8 || frame.Addr%16 != 0 || frame.Stride%16 != 0 {
		cross.Frame.First.Data, cross.Frame.First.Stride = scratch[1], int64(planePitch)
		launch(q, kernel{source: "repack", stem: "split"}.of(frame.Format), runGrid(frame.Width, 16, frame.Height),
			kernels.RepackArgs{Dst: cross.Frame.First, Src: surfaceOf(frame), Reversed: reversed(frame)})
	}
	launch(q, b.kernel, grid, cross)

	out := kernels.Outlet{Scores: surfaceOf(scores), Cross: cross.Sums, Scoring: scoringOf(m.pattern, spreads), CrossPlanes: int32(m.crossPlanes()), PlainBelow: 2}
	if m.pattern.Polarity != backend.Same {
		out.PlainBelow = -2
	} else if spreads.Offset != 0 {
		out.PlainBelow = spreads.Floor
	}
	if m.useEdges {
		edges := m.edges
		edges.Frame, edges.Outlet = cross.Frame, out
		launch(q, kernel{source: "edges", stem: "edges", sample: m.pattern.Frames, samples: colors},
			cudriver.Grid{X: grid.X, Y: ceilDiv(scores.Height, edgeHeight/m.frameBytes), Z: 1, Threads: 256}, edges)
		return
	}
	masked := cross.Sums
	masked.Data += cudriver.Address(sumsBytes * m.crossPlanes())
	launch(q, kernel{source: "finish", stem: "finish", sample: m.pattern.Frames, samples: colors},
		runGrid(scores.Width, 4, scores.Height), kernels.FinishArgs{Outlet: out, Masked: masked})
}

// parts cuts a pattern into the rectangles that the kernels take in one pass each.
func parts(p *backend.Pattern) (all []image.Rectangle) {
	for y := 0; y < p.Height; y += partHeight {
		for x := 0; x < p.Width; x += partWidth {
			all = append(all, image.Rect(x, y, min(x+partWidth, p.Width), min(y+partHeight, p.Height)))
		}
	}
	return all
}
