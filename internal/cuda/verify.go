package cuda

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/sieve"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
)

// The sizes that the kernel verify is built for.
const (
	tileColumns, tileRows = 32, 16
	stripColumns          = 1024
	groupSide             = 32
	// A group may start below a tile's last row of pixels, and reaches so many rows past the frame at most.
	spareRows = tileRows + groupSide
)

// A verifier holds the tables with which single tiles of a map are scored, as sieve.cu describes them.
type verifier struct {
	pattern      *backend.Pattern
	patternBytes int
	pitch        int
	groups       [][2]uint32
	right, down  [][2]uint32
}

// newVerifier returns nil unless the pattern is one or two bytes a sample, and the kernel's sums fit in 32 bits.
func newVerifier(p *backend.Pattern) *verifier {
	v := &verifier{pattern: p, patternBytes: 1, pitch: stripColumns + roundUp(p.Width, groupSide)}
	high := slices.Max(p.Planes[0])
	if high > math.MaxUint8 {
		v.patternBytes = 2
	}
	for x := 0; x < p.Width; x += groupSide {
		top, bottom := p.Height, 0
		for y := range p.Height {
			if slices.Contains(p.Mask[y*p.Width:][x:min(x+groupSide, p.Width)], 1) {
				top, bottom = min(top, y), y+tileRows
			}
		}
		for y := top; y < bottom; y += groupSide {
			v.groups = append(v.groups, [2]uint32{uint32(y*v.pitch + x), uint32(v.place(x, y) / 8)})
		}
	}
	v.right, v.down = v.taps(image.Pt(1, 0)), v.taps(image.Pt(0, 1))
	// A warp takes four rows of every other group.
	terms := ceilDiv(len(v.groups), 2) * 4 * groupSide
	if high > math.MaxUint16 || terms > math.MaxUint32/(255*255) || max(len(v.right), len(v.down)) > math.MaxInt16 {
		return nil
	}
	return v
}

// place returns where a pixel of the pattern lies in the table.
func (v *verifier) place(x, y int) int {
	return (x/groupSide*(v.pattern.Height+spareRows)+tileRows+y)*groupSide + x%groupSide
}

const pairsInARound = 8

// taps pads with a pixel that both leaves and enters, which changes nothing.
func (v *verifier) taps(step image.Point) [][2]uint32 {
	leaving, entering := sieve.Edges(v.pattern, step)
	pairs := make([][2]uint32, roundUp(len(leaving), pairsInARound))
	for i := range leaving {
		pairs[i] = [2]uint32{uint32(leaving[i].Y*v.pitch + leaving[i].X), uint32(entering[i].Y*v.pitch + entering[i].X)}
	}
	return pairs
}

// cycles returns what a tile costs, as measured on an H200.
func (v *verifier) cycles() float64 {
	const least, perGroup, perPair, perPixel = 4200, 440, 71, 0.034
	perByte := perGroup*float64(len(v.groups)*v.patternBytes) + perPair*float64(max(len(v.right), len(v.down))) + perPixel*float64(len(v.pattern.Mask))
	return least + perByte*float64(v.pattern.Frames.Size())
}

func (v *verifier) load(s *store) kernels.VerifyArgs {
	p := v.pattern
	size := v.place(roundUp(p.Width, groupSide), 0)
	bytes := make([]byte, v.patternBytes*size)
	for i, sample := range p.Planes[0] {
		for b := range v.patternBytes {
			bytes[b*size+v.place(i%p.Width, i/p.Width)] = byte(int(sample) >> (8 * b))
		}
	}
	taps := func(pairs [][2]uint32) kernels.Taps {
		return kernels.Taps{Pairs: table(s, pairs), Rounds: int32(len(pairs) / pairsInARound)}
	}
	return kernels.VerifyArgs{
		Table: table(s, bytes), TableSize: int32(size / 8), PatternBytes: int32(v.patternBytes),
		// The kernel reads two groups ahead.
		Groups: table(s, slices.Concat(v.groups, make([][2]uint32, 2))), GroupCount: int32(len(v.groups)), Right: taps(v.right), Down: taps(v.down),
	}
}
