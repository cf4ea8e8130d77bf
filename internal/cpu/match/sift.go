package match

import (
	"image"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/sieve"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

// A sifter scores only the patches of a map that a sieve lets through. Its costs are estimates, in clock cycles.
type sifter struct {
	*verifier
	*sieve.Choice
}

// newSifter returns nil for a pattern that has no sieve, or cannot be verified.
func newSifter(p *backend.Pattern, isa vec.ISA) *sifter {
	if len(p.Planes) > 1 || p.Method != backend.ZNCC {
		return nil
	}
	v := newVerifier(p, isa)
	if v == nil {
		return nil
	}
	const grain = 0.4
	return &sifter{v, sieve.NewChoice(p, grain)}
}

// Sift is Score for a map that has a floor above 0, as backend.Score says.
func (s *Scorer) Sift(scores, frame pixel.Image, floor float32) {
	f, size := s.sifter(), scores.Bounds().Size()
	if f == nil || frame.Width < vec.MaxWidth {
		s.Score(scores, frame)
		return
	}
	_, passes := cover(image.Pt(s.pattern.Width, s.pattern.Height), size, maxPoints(s.pattern))
	whole := passes * passCycles[f.isa]
	best := f.Best(floor, whole, func(v *sieve.Sieve, passing float64) float64 { return f.siftCost(v, size) + passing*f.verifyCost(size) })
	if best < 0 || !f.sift(s.crew, scores, frame, best, floor, whole) {
		s.Score(scores, frame)
	}
}

// passCycles is what a unit of a grid's cost takes. The transforms have no kernels for NEON.
var passCycles = [...]float64{vec.AVX2: 2.4, vec.AVX512: 1.4, vec.NEON: 10}

func (f *sifter) siftCost(v *sieve.Sieve, size image.Point) float64 {
	const perPosition, perBlock = 2, 3.4
	cells := v.Cells(size)
	return perPosition*float64(size.X*size.Y) + perBlock*float64(cells.X*cells.Y*len(v.Blocks))/float64(f.isa.Width()/4)
}

func (f *sifter) patches(size image.Point) image.Point {
	return image.Pt(ceilDiv(size.X, f.patch.X), ceilDiv(size.Y, f.patch.Y))
}

// verifyCost is that of every patch.
func (f *sifter) verifyCost(size image.Point) float64 {
	return f.cycles * float64(f.patches(size).X*f.patches(size).Y)
}

// A sifting is one frame on its way through a sieve.
type sifting struct {
	*sifter
	sieve  *sieve.Sieve
	bound  sieve.Bound
	size   image.Point // of the map
	cells  []float32
	pitch  int
	blocks []int32 // as offsets among the cells
	// passed marks the patches that may reach the floor, and near those that are within reach of a score that does.
	passed, near marks
}

var (
	cellsPool   crew.Pool[float32]
	columnsPool crew.Pool[uint16]
	passedPool  crew.Pool[uint32]
	marksPool   crew.Pool[atomic.Bool]
)

// spareCells is the most that the kernel takes at once, and so how far it may run past a row.
const spareCells = vec.MaxWidth / 2

// rowsInATask is also how many rows of cells there are for each that is tested first, as a sample.
const rowsInATask = 8

// sift gives up, and returns false, as soon as it seems that the patches would cost more than some limit.
func (f *sifter) sift(c *crew.Crew, scores, frame pixel.Image, index int, floor float32, limit float64) bool {
	v, size := f.Sieves[index], scores.Bounds().Size()
	starts, patches, rows := v.Cells(size), f.patches(size), frame.Height/v.Cell
	s := &sifting{sifter: f, sieve: v, bound: v.Bound(floor), size: size, pitch: frame.Width/v.Cell + spareCells}
	s.blocks = make([]int32, len(v.Blocks))
	for i, block := range v.Blocks {
		s.blocks[i] = int32(block.Y*s.pitch + block.X)
	}
	cells, flags := cellsPool.Get(s.pitch*rows), marksPool.Get(2*patches.X*patches.Y)
	defer cellsPool.Put(cells)
	defer marksPool.Put(flags)
	clear(*flags)
	half := len(*flags) / 2
	s.cells, s.passed, s.near = *cells, marks{(*flags)[:half], f.patch, size}, marks{(*flags)[half:], f.patch, size}
	eachRow := func(rows int, do func(y int)) {
		c.Run(ceilDiv(rows, rowsInATask), func(_, i int) {
			for y := i * rowsInATask; y < min((i+1)*rowsInATask, rows); y++ {
				do(y)
			}
		})
	}
	affordable := func(passing float64) bool {
		f.Learn(index, passing)
		return passing*f.verifyCost(size) <= limit
	}

	eachRow(rows, func(y int) { s.addUp(frame, y) })
	var sampled atomic.Int64
	samples := ceilDiv(starts.Y, rowsInATask)
	c.Run(samples, func(_, i int) { sampled.Add(int64(s.test(i * rowsInATask))) })
	if !affordable(float64(sampled.Load()) / float64(samples*patches.X)) {
		return false
	}
	eachRow(starts.Y, func(y int) {
		if y%rowsInATask != 0 {
			s.test(y)
		}
	})
	if !affordable(s.passed.share()) {
		return false
	}
	s.scorePatches(c, scores, frame, floor)
	return true
}

func (s *sifting) scorePatches(c *crew.Crew, scores, frame pixel.Image, floor float32) {
	rows := s.patches(s.size).Y
	c.Run(rows, func(_, row int) {
		for y := row * patchRows; y < min((row+1)*patchRows, s.size.Y); y++ {
			clear(scores.Row(y))
		}
		for at := range s.passed.inRow(row) {
			c.Check()
			if high := s.score(scores, frame, at, floor); !high.Empty() {
				s.near.set(high.Inset(-backend.Reach))
			}
		}
	})
	c.Run(rows, func(_, row int) {
		for at := range s.near.inRow(row) {
			if !s.passed.has(at) {
				c.Check()
				s.score(scores, frame, at, floor)
			}
		}
	})
}

func (s *sifting) addUp(frame pixel.Image, y int) {
	cell := s.sieve.Cell
	columns := columnsPool.Get(frame.Width + vec.MaxWidth)
	defer columnsPool.Put(columns)
	vec.SieveCells.Run(s.isa, &vec.CellArgs{
		Cells: &s.cells[y*s.pitch], Frame: vec.Rows{Top: &frame.Row(y * cell)[0], Stride: frame.Stride}, Columns: &(*columns)[0], Width: frame.Width, Cell: cell,
	})
}

// test marks the patches of what passes in a row of cells, and returns in how many columns they lie.
func (s *sifting) test(y int) (columns int) {
	v, count := s.sieve, s.sieve.Cells(s.size).X
	passed := passedPool.Get(count + spareCells)
	defer passedPool.Put(passed)
	vec.SieveSift.Run(s.isa, &vec.SiftArgs{
		Passed: &(*passed)[0], Cells: &s.cells[y*s.pitch], Count: count,
		Blocks: &s.blocks[0], Weights: &v.Weights[0][0], Phases: unsafe.Pointer(&v.Phases[0]), BlockCount: len(v.Blocks), Cell: v.Cell,
		Miss: s.bound.Miss, Doubt: s.bound.Doubt, Mirror: s.bound.Mirror,
	})
	next := 0
	for x, rows := range (*passed)[:count] {
		if rows != 0 {
			set := s.passed.set(image.Rect(0, bits.TrailingZeros32(rows), v.Cell, bits.Len32(rows)).Add(image.Pt(x, y).Mul(v.Cell)))
			columns, next = columns+max(0, set.Max.X-max(set.Min.X, next)), set.Max.X
		}
	}
	return columns
}
