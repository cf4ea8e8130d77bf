package cuda

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cudriver"
)

type edgePass struct {
	x, y, vectors, rows int32
	taps, groups        int32
}

type edgeArgs struct {
	frame                   surface
	steps                   sums
	passes, taps            cudriver.Address
	passCount, colors, lead int32
}

// edgeTaps returns the pixels that leave and enter a part of the mask as it moves right, in whole groups of four.
func edgeTaps(p *backend.Pattern, part image.Rectangle) (leaving, entering []uint32) {
	for y := range part.Dy() {
		row := p.Mask[(part.Min.Y+y)*p.Width:][part.Min.X:part.Max.X]
		for x := range len(row) + 1 {
			tap := uint32((y*tilePitch+x&^3)<<5 | x%4*8)
			switch before, here := x > 0 && row[x-1] != 0, x < len(row) && row[x] != 0; {
			case here && !before:
				leaving = append(leaving, tap)
			case before && !here:
				entering = append(entering, tap)
			}
		}
	}
	// A pixel that both leaves and enters changes nothing.
	for len(leaving)%4 != 0 {
		leaving, entering = append(leaving, 0), append(entering, 0)
	}
	return leaving, entering
}

// edgeCycles returns what the edges cost for each position and colour.
func edgeCycles(variant int, p *backend.Pattern, frameBytes int) (cycles float64) {
	const staging = 0.2
	perTap := 0.02
	if variant == baseline {
		perTap = 0.05
	}
	for _, part := range parts(p) {
		leaving, _ := edgeTaps(p, part)
		cycles += (staging + perTap*float64(2*len(leaving))) * float64(frameBytes)
	}
	return cycles
}

func loadEdges(s *store, p *backend.Pattern) edgeArgs {
	var passes []edgePass
	var taps []uint32
	for _, part := range parts(p) {
		if leaving, entering := edgeTaps(p, part); len(leaving) > 0 {
			passes = append(passes, edgePass{
				x: int32(part.Min.X), y: int32(part.Min.Y), vectors: int32(ceilDiv(tileWidth+part.Dx(), 16)), rows: int32(part.Dy()),
				taps: int32(len(taps) / 4), groups: int32(len(leaving) / 4),
			})
			taps = append(append(taps, leaving...), entering...)
		}
	}
	readAhead := make([]uint32, 4)
	return edgeArgs{
		passes: table(s, passes), taps: table(s, append(taps, readAhead...)),
		passCount: int32(len(passes)), colors: int32(len(p.Planes)), lead: int32(roundUp(p.Width, 16)),
	}
}
