package match

import (
	"image"
	"math"
	"sync"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

// floatState is what a pair needs for float frames, whose sums are not exact.
//
// A window whose estimate is refused is marked with NaN until it is settled: at once if it is even, by another round of
// sweeps with a focus that suits it, or as a last resort by direct sums.
type floatState struct {
	round int
	focus
	refused  atomic.Int64 // the windows that this round leaves unsettled
	energies []energy     // by strip
	noise    backend.Noise
	// holes counts the samples that the focus leaves out, for the pairs that have any.
	holes    plane
	hasHoles bool
	even     [2]evenness
}

const (
	maxRounds = 16
	// roundCost is the time that a round takes for each point of a tile, in samples summed directly.
	roundCost = 20
)

func (w *pair) scoreFloats() {
	w.focus = focus{w.patternLevels, math.MaxFloat64}
	for part := range w.even {
		w.even[part].measured = sync.Once{}
	}
	for w.round = range maxRounds {
		if w.round > 0 {
			w.focus = w.focusOn(w.example())
		}
		w.refused.Store(0)
		w.sweep()
		// Rounds that settle nothing then take no longer in all than the direct sums do.
		if w.refused.Load()*w.pattern.Count < int64((w.round+1)*roundCost*w.Width*w.Height) {
			break
		}
	}
	if w.refused.Load() > 0 {
		w.crew.Run(w.yield.Y, w.scoreDirectly)
	}
}

// An energy holds the sums of the squares of what a strip was loaded with.
type energy struct {
	colors   [3]float64
	squares  float64
	hasHoles bool
}

// admit zeroes the holes in a strip of one colour, and notes its energy.
func (w *pair) admit(e *energy, strip []kernel.Cell, color int) {
	if e.colors[color] = w.kernels.Energy(strip); !w.isHole(math.Sqrt(e.colors[color])) {
		return
	}
	parts := kernel.Parts(strip)
	for i, v := range parts {
		if w.isHole(v) {
			parts[i], e.hasHoles = 0, true
		}
	}
	e.colors[color] = w.kernels.Energy(strip)
}

// survey follows the first sweep. It bounds the noise, and starts the plane of holes if there are any.
func (w *pair) survey() {
	var total energy
	for _, e := range w.energies {
		for color, v := range e.colors {
			total.colors[color] += v
		}
		total.squares += e.squares
		total.hasHoles = total.hasHoles || e.hasHoles
	}
	w.noise = backend.Noise{Squares: w.Error() * math.Sqrt(total.squares)}
	for _, v := range total.colors {
		w.noise.Samples += w.Error() * math.Sqrt(v)
	}
	if w.hasHoles = total.hasHoles; !w.hasHoles {
		return
	}
	if w.holes.cells == nil {
		w.crew.Aside(func() { w.holes = w.newPlanes(1)[0] })
	}
	w.crew.Run(len(w.energies), w.loadHoles)
}

func (w *pair) loadHoles(worker, i int) {
	strip, samples := w.holes.strip(i), w.desks[worker].column
	clear(strip)
	if !w.energies[i].hasHoles {
		return
	}
	counts := kernel.Parts(strip)
	for color := range w.colors {
		w.load(samples, color, i)
		for j, v := range kernel.Parts(samples) {
			if w.isHole(v) {
				counts[j]++
			}
		}
	}
	forward(w.kernels, strip)
}

func isRefused(score float32) bool { return math.IsNaN(float64(score)) }

// amend settles what it can of the i'th strip of a tile. In the first round, scores already holds the estimates.
func (w *pair) amend(scores, estimates pixel.Image, d *desk, part, i int) {
	frame := &w.tiles[part].frame
	var refused int64
	for y := range scores.Height {
		row, estimated := pixel.Samples[float32](scores.Row(y)), pixel.Samples[float32](estimates.Row(y))
		for lane := range row {
			holed := w.hasHoles && w.holes.strip(i)[y][part][lane] > 0.5
			switch at := image.Pt(i*lanes+lane, y); {
			case holed && w.round == 0:
				row[lane] = w.pattern.Unscorable()
			case holed || !isRefused(row[lane]):
			case w.round > 0 && w.ceiling > 0:
				row[lane] = estimated[lane]
			// A ceiling of 0 leaves only even windows, whatever lies in the gaps of their spans.
			case w.ceiling == 0 || w.even[part].isEven(w.plan, frame, at):
				row[lane] = d.memo.scoreOf(w.plan, frame, at)
			}
			if isRefused(row[lane]) {
				refused++
			}
		}
	}
	w.refused.Add(refused)
}

func (w *pair) scoreDirectly(_, y int) {
	for _, t := range w.tiles {
		if y >= t.scores.Height {
			continue
		}
		row := pixel.Samples[float32](t.scores.Row(y))
		for x, score := range row {
			if isRefused(score) {
				w.crew.Check()
				row[x] = direct(w.pattern, t.frame, image.Pt(x, y))
			}
		}
	}
}
