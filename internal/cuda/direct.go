package cuda

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// The sizes that the kernels of the direct matcher are built for.
const (
	tileWidth, crossHeight, edgeHeight = 128, 64, 32
	partWidth, partHeight              = 128, 64
	tilePitch                          = 256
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
	cross  crossArgs
	edges  edgeArgs
}

// newDirect returns nil unless the pattern is whole bytes whose sums fit in 32 bits.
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
	terms := p.Count * int64(len(p.Planes)*min(m.frameBytes, m.patternBytes))
	if terms*255*255 > math.MaxUint32 || p.Count*int64(p.Frames.Max()) > math.MaxUint32 {
		return nil
	}

	colors, correlation := float64(len(p.Planes)), correlationCycles(d.variant, p)
	byEdges := edgeCycles(d.variant, p, m.frameBytes)
	byCorrelation := correlation * float64(m.frameBytes+2*m.squarePlanes())
	m.useEdges = byEdges < byCorrelation
	// Each plane of sums is also written and read back.
	m.cycles = colors*(correlation*float64(m.frameBytes*m.patternBytes)+min(byEdges, byCorrelation)) +
		0.4*float64(m.crossPlanes()+m.maskedPlanes())
	return m
}

func (m *direct) crossPlanes() int  { return m.frameBytes + m.patternBytes - 1 }
func (m *direct) squarePlanes() int { return 2*m.frameBytes - 1 }
func (m *direct) maskedPlanes() int { return len(m.pattern.Planes) + m.squarePlanes() }

func (m *direct) cost(scores image.Point) float64 {
	return m.cycles * float64(roundUp(scores.X, tileWidth)*roundUp(scores.Y, crossHeight))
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

// sums is planes of 32-bit sums, one under another.
type sums struct {
	data          cudriver.Address
	pitch, height int32
}

type finishArgs struct {
	scores            surface
	cross, masked     sums
	scoring           scoring
	crossPlanes, lead int32
}

// queue scores the map in pieces, which bounds the launches and keeps the sums in the cache.
func (m *direct) queue(q *queue, scores, frame backend.Surface) {
	const widest, mostPositions = 8192, 1 << 22
	positions := min(mostPositions, int(launchCycles*float64(q.gpu.multiprocessors)/m.cycles))
	width := roundUp(ceilDiv(scores.Width, ceilDiv(scores.Width, widest)), tileWidth)
	rows := max(positions/width, crossHeight)
	piece := image.Pt(width, roundUp(ceilDiv(scores.Height, ceilDiv(scores.Height, rows)), crossHeight))
	margin := image.Pt(m.pattern.Width-1, m.pattern.Height-1)
	for y := 0; y < scores.Height; y += piece.Y {
		for x := 0; x < scores.Width; x += piece.X {
			r := image.Rectangle{Max: piece}.Add(image.Pt(x, y)).Intersect(scores.Bounds())
			m.queuePiece(q, scores.Region(r), frame.Region(image.Rectangle{r.Min, r.Max.Add(margin)}))
		}
	}
}

func (m *direct) queuePiece(q *queue, scores, frame backend.Surface) {
	colors, height := len(m.pattern.Planes), scores.Height
	cross, edges := m.cross, m.edges
	crossPitch, maskedPitch := roundUp(scores.Width, tileWidth), roundUp(scores.Width+int(edges.lead), tileWidth)
	crossSize, planePitch := 4*crossPitch*height*m.crossPlanes(), roundUp(frame.Width, rowAlignment)
	scratch := q.carve(crossSize, 4*maskedPitch*height*m.maskedPlanes(), planePitch*frame.Height*colors*m.frameBytes)

	planes := surfaceOf(frame)
	if frame.Format != pixel.Gray8 || frame.Addr%16 != 0 || frame.Stride%16 != 0 {
		planes.data, planes.stride = scratch[2], int64(planePitch)
		launch(q, kernel{source: "convert", stem: "split"}.of(frame.Format), runGrid(frame.Width, 16, frame.Height),
			convertArgs{planes, surfaceOf(frame), reversed(frame)})
	}
	cross.frame, cross.sums = planes, sums{scratch[0], int32(crossPitch), int32(height)}
	edges.frame, edges.steps = planes, sums{scratch[1], int32(maskedPitch), int32(height)}

	// Without the edges, the masked planes follow on from the others.
	grid := cudriver.Grid{X: crossPitch / tileWidth, Y: ceilDiv(height, crossHeight), Z: m.crossPlanes() + m.maskedPlanes()}
	if m.useEdges {
		grid.Z = m.crossPlanes()
		launch(q, kernel{source: "edges", stem: "edges", sample: m.pattern.Frames},
			cudriver.Grid{X: maskedPitch / tileWidth, Y: ceilDiv(height, edgeHeight), Z: 1, Threads: 256}, edges)
	}
	b := bandings[q.variant]
	grid.Threads = b.threads
	launch(q, b.kernel, grid, cross)
	launch(q, kernel{source: "finish", stem: "finish", sample: m.pattern.Frames, samples: colors},
		cudriver.Grid{X: height, Y: 1, Z: 1, Threads: 256},
		finishArgs{surfaceOf(scores), cross.sums, edges.steps, scoringOf(m.pattern), int32(m.crossPlanes()), edges.lead})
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
