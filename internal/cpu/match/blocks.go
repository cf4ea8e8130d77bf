package match

import (
	"image"
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/pixel"
)

// A tile is at least as large as the pattern, and takes a few hundred bytes a point. To bound this for integer frames,
// the largest patterns are cut into blocks, whose exact sums add up. The blocks take turns with the memory, so their
// spectra are made anew for each pair of tiles.

// maxPoints returns the largest area of a tile, which comes to about 4 GB.
func maxPoints(p *backend.Pattern) int {
	switch {
	case p.Frames == pixel.Float32:
		return math.MaxInt
	case len(p.Planes) > 1:
		return 1 << 23
	}
	return 1 << 24
}

// cover returns the cheapest grid for a block among those with tiles of at most so many points, and its cost.
func cover(block, size image.Point, points int) (fftplan.Grid, float64) {
	grid := fftplan.Cover(&backend.Pattern{Width: block.X, Height: block.Y}, size.X, size.Y, lanes, func(g fftplan.Grid) float64 {
		if g.Width*g.Height > points {
			return math.Inf(1)
		}
		return cost(align(g, size))
	})
	if grid.Width == 0 {
		return grid, math.Inf(1)
	}
	return align(grid, size), cost(align(grid, size))
}

// cut returns the grid for a score map and the size of the blocks, which is the pattern's own unless memory forbids.
func cut(pattern, size image.Point, points int) (fftplan.Grid, image.Point) {
	if grid, _ := cover(pattern, size, math.MaxInt); grid.Width*grid.Height <= points {
		return grid, pattern
	}
	const (
		maxCuts  = 8
		planning = 2 // the cost of a block with its spectra, over that without
	)
	best, bestCost := cover(pattern, size, points)
	bestBlock := pattern
	for across := 1; across <= maxCuts; across++ {
		for down := 1; down <= maxCuts; down++ {
			block := image.Pt(ceilDiv(pattern.X, across), ceilDiv(pattern.Y, down))
			// One block's memory is garbage while the next one's is in use.
			grid, c := cover(block, size, points/2)
			if c *= planning * float64(across*down); c < bestCost {
				best, bestBlock, bestCost = grid, block, c
			}
		}
	}
	return best, bestBlock
}

// blockOf returns a part of a pattern, with as much filled in as its sums need.
func blockOf(p *backend.Pattern, r image.Rectangle) *backend.Pattern {
	b := &backend.Pattern{Width: r.Dx(), Height: r.Dy(), Method: p.Method, Frames: p.Frames, Mask: crop(p.Mask, p.Width, r)}
	for _, counts := range b.Mask {
		b.Count += int64(counts)
	}
	for _, plane := range p.Planes {
		b.Planes = append(b.Planes, crop(plane, p.Width, r))
	}
	return b
}

func crop[T any](samples []T, width int, r image.Rectangle) []T {
	part := make([]T, 0, r.Dx()*r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		part = append(part, samples[y*width:][r.Min.X:r.Max.X]...)
	}
	return part
}

func (s *Scorer) scoreBlocks(scores, frame pixel.Image, grid fftplan.Grid, block image.Point) {
	whole := image.Rect(0, 0, s.pattern.Width, s.pattern.Height)
	for i := range grid.Pairs() {
		tiles := tilesOf(scores, frame, grid, i)
		var totals [2][]backend.Window
		for part, t := range tiles {
			s.crew.Aside(func() { totals[part] = make([]backend.Window, t.scores.Width*t.scores.Height) })
		}
		for y := 0; y < whole.Dy(); y += block.Y {
			for x := 0; x < whole.Dx(); x += block.X {
				b := blockOf(s.pattern, image.Rect(x, y, x+block.X, y+block.Y).Intersect(whole))
				if b.Count == 0 {
					continue
				}
				w := newPlan(b, grid.Tile, nil, s.kernels, s.crew).takePair(s.crew)
				w.totals = &totals
				w.score(tilesOf(scores, frame.Region(image.Rect(x, y, frame.Width, frame.Height)), grid, i))
			}
		}
		for part, t := range tiles {
			s.crew.Run(t.scores.Height, func(_, y int) {
				row := pixel.Samples[float32](t.scores.Row(y))
				for x := range row {
					row[x] = s.pattern.Score(totals[part][y*len(row)+x])
				}
			})
		}
	}
}

// addStrip adds the sums of a tile's i'th strip, which yields these scores, to the totals.
func (w *pair) addStrip(scores pixel.Image, d *desk, part, i int) {
	for y := range scores.Height {
		d.windows.AddTo(w.totals[part][y*w.tiles[part].scores.Width+i*lanes:][:scores.Width], y, part)
	}
}
