package cuda

import (
	"image"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/sieve"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// A sifter scores only the tiles of a map that a sieve lets through. The host learns how many those were with the results.
type sifter struct {
	store
	*sieve.Choice
	verifier *verifier
	verify   kernels.VerifyArgs
	sifts    []kernels.SiftArgs // for each sieve
}

// newSifter's result has no sieves if the pattern or the GPU can use none.
func newSifter(m *matcher) (*sifter, error) {
	s := &sifter{store: store{device: m.device}, Choice: new(sieve.Choice)}
	if m.device.variant != tensor {
		return s, nil
	}
	choice := sieve.NewChoice(m.pattern, 1)
	if len(choice.Sieves) == 0 {
		return s, nil
	}
	if s.verifier = newVerifier(m.pattern); s.verifier == nil {
		return s, nil
	}
	s.Choice, s.verify = choice, s.verifier.load(&s.store)
	s.verify.Mask = m.mask
	for _, v := range s.Sieves {
		s.sifts = append(s.sifts, s.load(v))
	}
	return s, s.finish()
}

func (s *sifter) load(v *sieve.Sieve) kernels.SiftArgs {
	const round = 32
	rounds := ceilDiv(len(v.Blocks), round)
	pack := func(block image.Point) uint32 { return uint32(block.Y<<16 | block.X) }
	// The kernel reads a round ahead.
	places, weights := slices.Repeat([]uint32{pack(v.Blocks[0])}, (rounds+1)*round), make([][sieve.Terms]float32, rounds*round)
	for i, block := range v.Blocks {
		places[i], weights[i] = pack(block), v.Weights[i]
	}
	return kernels.SiftArgs{
		Places: table(&s.store, places), Weights: table(&s.store, weights), Phases: table(&s.store, v.Phases), Cell: int32(v.Cell), Rounds: int32(rounds),
	}
}

func tilesOf(scores image.Point) image.Point {
	return image.Pt(ceilDiv(scores.X, tileColumns), ceilDiv(scores.Y, tileRows))
}

// choose returns nil unless a sieve is cheaper than the whole map, and would fit in a launch even if all passed.
func (s *sifter) choose(scores image.Point, floor float32, whole float64) scorer {
	best := s.Best(floor, whole, func(v *sieve.Sieve, passing float64) float64 { return s.cost(v, scores, passing) })
	if best < 0 || s.cost(s.Sieves[best], scores, 1) > launchCycles*float64(s.device.gpu.multiprocessors) {
		return nil
	}
	return sifting{s, best, floor}
}

func (s *sifter) cost(v *sieve.Sieve, scores image.Point, passing float64) float64 {
	const latency, perPosition, perBlock = 10_000, 1.15, 0.16
	cells, tiles, multiprocessors := v.Cells(scores), tilesOf(scores), float64(s.device.gpu.multiprocessors)
	sifting := latency*multiprocessors + perPosition*float64(scores.X*scores.Y) + perBlock*float64(cells.X*cells.Y*len(v.Blocks))
	return sifting + s.verifier.cycles()*(multiprocessors+passing*float64(tiles.X*tiles.Y))
}

// A sifting scores maps that have a floor, with one of the sieves.
type sifting struct {
	*sifter
	index int
	floor float32
}

func (sifting) release() {}

func (s sifting) queue(q *queue, scores, frame backend.Surface, spreads kernels.Spreads) {
	v, size, sample := s.Sieves[s.index], scores.Bounds().Size(), frame.Format.Type()
	q.pace(s.cost(v, size, 1))
	listed, listedAt := q.reserve(4)

	starts, across := v.Cells(size), tilesOf(size)
	cells := kernels.Surface{Width: int32(frame.Width / v.Cell), Height: int32(frame.Height / v.Cell)}
	cells.Stride = int64(roundUp(4*int(cells.Width), rowAlignment))
	strips := kernels.Strips{Pitch: int32(s.verifier.pitch), Count: int32(ceilDiv(size.X, stripColumns))}
	strips.StripBytes = int64(s.verifier.pitch * (frame.Height + spareRows))
	strips.PlaneBytes = strips.StripBytes * int64(strips.Count)
	tiles := kernels.Tiles{Columns: int32(across.X), Count: int32(across.X * across.Y)}
	scratch := q.carve(int(cells.Stride)*int(cells.Height), int(strips.PlaneBytes)*sample.Size(), 4*int(tiles.Count+1), 4*int(tiles.Count))
	cells.Data, strips.Data, tiles.Marks, tiles.List = scratch[0], scratch[1], scratch[2], scratch[3]

	grid := runGrid(frame.Width, min(16, v.Cell*v.Cell), frame.Height)
	grid.X = min(grid.X, 8*q.gpu.multiprocessors)
	launch(q, kernel{source: "sieve", stem: "coarsen", sample: sample}, grid,
		kernels.CoarsenArgs{Frame: surfaceOf(frame), Cells: cells, Strips: strips, Tiles: tiles, Cell: int32(v.Cell)})

	sift, bound := s.sifts[s.index], v.Bound(s.floor)
	sift.Cells, sift.Scores, sift.Tiles, sift.Columns, sift.Rows = cells, surfaceOf(scores), tiles, int32(starts.X), int32(starts.Y)
	sift.Bound = kernels.SieveBound{Blocks: bound.Blocks, Miss: bound.Miss, Doubt: bound.Doubt, Mirror: bound.Mirror}
	launch(q, kernel{source: "sieve", stem: "sift"}, cudriver.Grid{X: ceilDiv(starts.X, 32) * ceilDiv(starts.Y, 2), Y: 1, Z: 1, Threads: 256}, sift)

	verify := s.verify
	verify.Scoring = scoringOf(s.verifier.pattern, spreads)
	verify.Strips, verify.Tiles, verify.Scores, verify.Listed = strips, tiles, sift.Scores, listedAt
	launch(q, kernel{source: "sieve", stem: "verify", sample: sample},
		cudriver.Grid{X: min(int(tiles.Count), 2*q.gpu.multiprocessors), Y: 1, Z: 1, Threads: tileColumns * tileRows}, verify)
	q.then(func() { s.Learn(s.index, float64(bytesAs[uint32](listed, 1)[0])/float64(tiles.Count)) })
}
