package cuda

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
)

// The tile of the edge kernel: the bytes in a row, and its height times the bytes in a sample.
const edgePitch, edgeHeight = 288, 32

type maskWord struct{ offset, bytes uint32 }

// An outline is a part of a mask as the edge kernel takes it.
type outline struct {
	// The pixels that leave and enter as the mask moves right, in whole groups of four.
	leaving, entering []uint32
	// The words that the mask covers, in rounds of one from each of the 32 banks of shared memory.
	words []maskWord
}

func outlineOf(p *backend.Pattern, part image.Rectangle) (o outline) {
	var word uint32
	var filled [32]int
	for y := range part.Dy() {
		row := p.Mask[(part.Min.Y+y)*p.Width:][part.Min.X:part.Max.X]
		for x := range len(row) + 1 {
			offset, shift := uint32(y*edgePitch+x&^3), uint32(x%4*8)
			before, here := x > 0 && row[x-1] != 0, x < len(row) && row[x] != 0
			if here && !before {
				o.leaving = append(o.leaving, offset<<5|shift)
			} else if before && !here {
				o.entering = append(o.entering, offset<<5|shift)
			}
			if here {
				word |= 0xFF << shift
			}
			if bank := offset / 4 % 32; word != 0 && (x%4 == 3 || x == len(row)) {
				for len(o.words) < 32*(filled[bank]+1) {
					o.words = append(o.words, maskWord{offset: uint32(len(o.words) % 32 * 4)})
				}
				o.words[32*filled[bank]+int(bank)], word = maskWord{offset, word}, 0
				filled[bank]++
			}
		}
	}
	// A pixel that both leaves and enters changes nothing.
	for len(o.leaving)%4 != 0 {
		o.leaving, o.entering = append(o.leaving, 0), append(o.entering, 0)
	}
	return o
}

// edgeCycles returns what the edges cost for each position and colour.
func edgeCycles(variant int, p *backend.Pattern, frameBytes int) (cycles float64) {
	const staging = 0.2
	perTap := 0.023
	if variant == baseline {
		perTap = 0.05
	}
	for _, part := range parts(p) {
		o := outlineOf(p, part)
		cycles += (staging + perTap*float64(2*len(o.leaving)+len(o.words)/48)) * float64(frameBytes)
	}
	return cycles
}

func loadEdges(s *store, p *backend.Pattern) kernels.EdgeArgs {
	var passes []kernels.EdgePass
	var taps []uint32
	var words []maskWord
	for _, part := range parts(p) {
		if o := outlineOf(p, part); len(o.words) > 0 {
			passes = append(passes, kernels.EdgePass{
				X: int32(part.Min.X), Y: int32(part.Min.Y), Vectors: int32(ceilDiv(tileWidth+part.Dx(), 16)), Rows: int32(part.Dy()),
				Taps: int32(len(taps) / 4), Groups: int32(len(o.leaving) / 4), Words: int32(len(words)), Rounds: int32(len(o.words) / 32),
			})
			taps, words = append(append(taps, o.leaving...), o.entering...), append(words, o.words...)
		}
	}
	// The kernel reads one step ahead.
	taps, words = append(taps, make([]uint32, 4)...), append(words, make([]maskWord, 32)...)
	return kernels.EdgeArgs{Passes: table(s, passes), Taps: table(s, taps), Words: table(s, words), PassCount: int32(len(passes))}
}
