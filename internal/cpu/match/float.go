package match

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

// floatState is what a pair needs for float frames, whose sums are not exact.
type floatState struct {
	energies []energy // by strip
	noise    backend.Noise
	// holes counts the samples that are not finite, for the pairs that have any.
	holes    plane
	hasHoles bool
	// even is worked out when a tile's first window is refused.
	even [2]struct {
		once    sync.Once
		windows []bool
	}
}

// An energy holds the sums of the squares of what a strip was loaded with.
type energy struct {
	colors   [3]float64
	squares  float64
	hasHoles bool
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// admit notes the energy of one colour, after zeroing any sample that would spoil the whole transform.
func (e *energy) admit(k kernel.Strips, strip []kernel.Cell, color int) {
	if e.colors[color] = k.Energy(strip); finite(e.colors[color]) {
		return
	}
	parts := kernel.Parts(strip)
	for i, v := range parts {
		if !finite(v) {
			parts[i] = 0
		}
	}
	e.colors[color], e.hasHoles = k.Energy(strip), true
}

// survey follows the first sweep. It bounds the noise, and starts the plane of holes if there are any.
func (w *pair) survey() {
	var total energy
	for _, e := range w.energies {
		for color, v := range e.colors {
			total.colors[color] += v
		}
		total.squares += e.squares
	}
	w.noise = backend.Noise{Squares: w.Error() * math.Sqrt(total.squares)}
	for _, v := range total.colors {
		w.noise.Samples += w.Error() * math.Sqrt(v)
	}
	for part := range w.even {
		w.even[part].once = sync.Once{}
	}
	if w.hasHoles = slices.ContainsFunc(w.energies, func(e energy) bool { return e.hasHoles }); !w.hasHoles {
		return
	}
	if w.holes.cells == nil {
		w.holes = w.newPlanes(1)[0]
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
			if !finite(v) {
				counts[j]++
			}
		}
	}
	forward(w.kernels, strip)
}

// A memo is the score of the last even window. Other windows of that colour score the same.
type memo struct {
	color [3]float64
	score float32
	valid bool
}

// amend goes over the scores of the i'th strip, and settles the windows that hold a hole or were refused.
func (w *pair) amend(scores pixel.Image, d *desk, part, i int) {
	for y := range scores.Height {
		row := pixel.Samples[float32](scores.Row(y))
		for lane, score := range row {
			switch {
			case w.hasHoles && w.holes.strip(i)[y][part][lane] > 0.5:
				row[lane] = w.pattern.Unscorable()
			case math.IsNaN(float64(score)):
				row[lane] = w.rescore(&d.memo, part, image.Pt(i*lanes+lane, y))
			}
		}
	}
}

func (w *pair) rescore(m *memo, part int, at image.Point) float32 {
	t, even := &w.tiles[part], &w.even[part]
	even.once.Do(func() { even.windows = evenWindows(even.windows, t.frame, w.pattern) })
	if !even.windows[at.Y*t.frame.Width+at.X] {
		return direct(w.pattern, t.frame, at)
	}
	if w.centered() {
		return 0
	}
	var color [3]float64
	for c := range w.colors {
		color[c] = t.frame.At(at.X, at.Y, c)
	}
	if !m.valid || m.color != color {
		*m = memo{color, direct(w.pattern, t.frame, at), true}
	}
	return m.score
}

// evenWindows tells for each pixel of frame whether a rectangle of the pattern's size starts there that is all of one
// colour. It reuses the memory of even.
func evenWindows(even []bool, frame pixel.Image, p *backend.Pattern) []bool {
	even = slices.Grow(even[:0], frame.Width*frame.Height)[:frame.Width*frame.Height]
	samples, colors := frame.Format.Layout().Samples(), len(p.Planes)
	same := func(a, b []float32) bool { return a[0] == b[0] && (colors == 1 || a[1] == b[1] && a[2] == b[2]) }
	// depths[x] counts the rows, from this one down, that are even for the pattern's width and alike.
	depths := make([]int32, frame.Width)
	var below []float32
	for y := frame.Height - 1; y >= 0; y-- {
		row, run := pixel.Samples[float32](frame.Row(y)), 0
		for x := frame.Width - 1; x >= 0; x-- {
			here := row[x*samples:]
			if run > 0 && !same(here, here[samples:]) {
				run = 0
			}
			run++
			switch {
			case run < p.Width:
				depths[x] = 0
			case depths[x] > 0 && same(here, below[x*samples:]):
				depths[x]++
			default:
				depths[x] = 1
			}
			even[y*frame.Width+x] = int(depths[x]) >= p.Height
		}
		below = row
	}
	return even
}

// direct scores one window, whose counted samples are finite, in two passes over its pixels.
func direct(p *backend.Pattern, frame pixel.Image, at image.Point) float32 {
	layout := frame.Format.Layout()
	samples := layout.Samples()
	var cross, squares float64
	for color, plane := range p.Planes {
		rowAt := func(y int) (row []float32, mask []uint8) {
			return pixel.Samples[float32](frame.Row(at.Y + y))[at.X*samples+layout.Index(color):], p.Mask[y*p.Width:][:p.Width]
		}
		var mean float64
		if p.Method == backend.ZNCC {
			for y := range p.Height {
				row, mask := rowAt(y)
				for x, counts := range mask {
					if counts != 0 {
						mean += float64(row[x*samples])
					}
				}
			}
			mean /= float64(p.Count)
		}
		for y := range p.Height {
			row, mask := rowAt(y)
			for x, want := range plane[y*p.Width:][:len(mask)] {
				if mask[x] == 0 {
					continue
				}
				v := float64(row[x*samples]) - mean
				if p.Method == backend.SqDiff {
					v -= want
				}
				cross += v * want
				squares += v * v
			}
		}
	}
	return p.FloatScore(cross, squares)
}
