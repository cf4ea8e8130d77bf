package match

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/sieve"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

const patchRows = 4

// A verifier scores one small patch of a map at a time, straight from the pixels.
type verifier struct {
	isa      vec.ISA
	patch    image.Point
	polarity backend.Polarity
	args     vec.VerifyArgs
	// cycles is what a patch costs.
	cycles float64
}

// newVerifier returns nil unless there are vectors, and the samples are bytes whose sums fit in 32 bits.
func newVerifier(p *backend.Pattern, isa vec.ISA) *verifier {
	if isa == vec.Portable || p.Frames != pixel.Uint8 || p.Count > math.MaxUint32/(255*255) || slices.Max(p.Planes[0]) > math.MaxUint8 {
		return nil
	}
	v := &verifier{isa: isa, polarity: p.Polarity, patch: image.Pt(isa.Width()/2, patchRows)}
	spans, samples := pairsOf(p)
	pitch := ceilDiv(p.Width, v.patch.X) * v.patch.X
	mask := make([]uint8, pitch*p.Height)
	for y := range p.Height {
		copy(mask[y*pitch:], p.Mask[y*p.Width:][:p.Width])
	}
	right, down := tapsOf(p, image.Pt(1, 0)), tapsOf(p, image.Pt(0, 1))
	v.args = vec.VerifyArgs{
		Width: p.Width, Height: p.Height, Spans: &spans[0][0], Samples: &samples[0], Mask: &mask[0],
		Right: &right[0][0], RightCount: len(right), Down: &down[0][0], DownCount: len(down),
		Count: float64(p.Count), Sum: float64(p.Sums[0]), Spread: p.Spread,
	}
	const least, perPair, perTap, perVector = 500, 5.5, 5, 2
	v.cycles = least + perPair*float64(len(samples)/patchRows) + perTap*float64(len(right)+(patchRows-1)*len(down)) + perVector*float64(len(mask)/v.patch.X)
	return v
}

// pairsOf lays a pattern out as vec.VerifyArgs says.
func pairsOf(p *backend.Pattern) (spans [][2]int32, samples []int32) {
	at := func(x, y int) int32 {
		if x >= p.Width || y < 0 || y >= p.Height {
			return 0
		}
		return int32(p.Planes[0][y*p.Width+x])
	}
	counted := spansOf(p)
	for y := range p.Height + patchRows - 1 {
		from, to := p.Width, 0
		for _, s := range counted {
			if y-patchRows < s.y && s.y <= y {
				from, to = min(from, s.x), max(to, s.x+s.length)
			}
		}
		spans = append(spans, [2]int32{int32(from), int32(max(0, ceilDiv(to-from, 2)))})
		for x := from; x < to; x += 2 {
			for row := range patchRows {
				samples = append(samples, at(x, y-row)|at(x+1, y-row)<<16)
			}
		}
	}
	return spans, samples
}

func tapsOf(p *backend.Pattern, step image.Point) (taps [][4]int32) {
	leaving, entering := sieve.Edges(p, step)
	for i, from := range leaving {
		taps = append(taps, [4]int32{int32(from.X), int32(from.Y), int32(entering[i].X), int32(entering[i].Y)})
	}
	return taps
}

var bytesPool crew.Pool[uint8]

// score fills the patch whose corner is at, as far as it lies in the map. It returns the bounds of the scores that reach a floor.
func (v *verifier) score(scores, frame pixel.Image, at image.Point, floor float32) (high image.Rectangle) {
	read := image.Rectangle{Max: v.patch.Add(image.Pt(v.args.Width, v.args.Height-1))}
	pixels := frame.Region(read.Add(at))
	if pixels.Bounds() != read {
		room := bytesPool.Get(read.Dx() * read.Dy())
		defer bytesPool.Put(room)
		padded := pixel.Wrap(*room, read.Dx(), read.Dy(), pixel.Gray)
		for y := range pixels.Height {
			copy(padded.Row(y), pixels.Row(y))
		}
		pixels = padded
	}
	var patch [patchRows * vec.MaxWidth / 2]float32
	args := v.args
	args.Scores, args.Frame = &patch[0], vec.RowsOf(pixels)
	vec.SieveVerify.Run(v.isa, &args)
	for y := range min(patchRows, scores.Height-at.Y) {
		row := pixel.Samples[float32](scores.Row(at.Y + y))[at.X:]
		for x := range min(v.patch.X, len(row)) {
			if row[x] = v.polarity.Of(patch[y*v.patch.X+x]); row[x] >= floor {
				high = high.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return high.Add(at)
}
