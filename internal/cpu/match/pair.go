package match

import (
	"image"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

// A tile is a part of a frame, and the part of the score map that it yields. Both are zero for a tile past the last.
type tile struct{ frame, scores pixel.Image }

// A pair scores two tiles at a time, as the real and imaginary parts of its planes.
type pair struct {
	*plan
	crew  *crew.Crew
	tiles [2]tile
	// yield is the size of the larger part of the score map.
	yield image.Point

	// samples holds the colours, to be correlated with the pattern. Its planes are reused for the results.
	samples []plane
	// The planes that end as sums over each window: of the pattern × the frame, and of the squares and the colours
	// under the mask.
	cross, squares, sums []plane
	desks                []desk
	floatState
	// totals, for a block of a pattern, takes the sums of each tile's windows in place of their scores.
	totals *[2][]backend.Window

	// The sweeps, bound once so that running one allocates nothing.
	sweeps [3]func(worker, i int)
	// columns is how many the last sweep takes at a time.
	columns int
}

// A desk is what one thread needs for itself.
type desk struct {
	// spectra holds a strip of rows for each colour, and product one more.
	spectra [][]kernel.Cell
	product []kernel.Cell
	windows kernel.Windows
	// scores receives a strip that cannot go straight into the score map.
	scores pixel.Image
	// For an outline only.
	tallies []kernel.Tally
	// For float frames only.
	column []kernel.Cell
	memo   memo
}

func (p *plan) takePair(c *crew.Crew) *pair {
	var w *pair
	p.mu.Lock()
	if n := len(p.idle); n > 0 {
		w, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	p.mu.Unlock()
	if w == nil {
		c.Aside(func() { w = p.newPair() })
	}
	w.crew = c
	for len(w.desks) < c.Size() {
		w.desks = append(w.desks, w.newDesk())
	}
	return w
}

func (p *plan) putPair(w *pair) {
	w.tiles = [2]tile{}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

func (p *plan) newPair() *pair {
	w := &pair{plan: p, samples: p.newPlanes(p.colors), squares: p.newPlanes(len(p.squareUnits))}
	spare := w.samples
	w.sweeps, w.columns = [...]func(int, int){w.loadColumns, w.filterRows, w.scoreColumns}, lanes
	switch {
	case p.outline != nil:
		w.sweeps, w.columns = [...]func(int, int){w.loadSamples, w.filterRows, w.traceColumns}, tableWindows
	case p.centered() && p.mask != nil:
		w.sums, spare = w.samples, nil
	case p.centered():
		w.sums = p.newPlanes(p.colors)
	}
	spare = spare[:min(len(spare), len(p.crossUnits))]
	w.cross = slices.Concat(spare, p.newPlanes(len(p.crossUnits)-len(spare)))
	if p.floats() {
		w.energies = make([]energy, p.Width/lanes)
	}
	return w
}

func (p *plan) newPlanes(n int) []plane {
	planes := make([]plane, n)
	for i := range planes {
		planes[i] = plane{p.Tile, crew.Aligned[kernel.Cell](planeCells(p.Tile))}
	}
	return planes
}

func (w *pair) newDesk() desk {
	d := desk{
		product: crew.Aligned[kernel.Cell](w.Width),
		scores:  pixel.Wrap(make([]float32, kernel.TraceWidth*w.Height), kernel.TraceWidth, w.Height, pixel.Gray),
		windows: kernel.Windows{
			Cross: terms(w.crossUnits), Squares: terms(w.squareUnits), Sums: terms([]float64{1, 1, 1}[:len(w.sums)]),
		},
	}
	if w.floats() {
		d.column = crew.Aligned[kernel.Cell](w.Height)
	}
	if w.outline != nil {
		d.tallies = crew.Aligned[kernel.Tally](w.outline.pitch * w.Height)
	}
	for range w.colors {
		d.spectra = append(d.spectra, crew.Aligned[kernel.Cell](w.Width))
	}
	return d
}

func terms(units []float64) []kernel.Term {
	terms := make([]kernel.Term, len(units))
	for i, unit := range units {
		terms[i].Unit = unit
	}
	return terms
}

func (w *pair) score(tiles [2]tile) {
	w.tiles = tiles
	w.yield = image.Pt(max(tiles[0].scores.Width, tiles[1].scores.Width), max(tiles[0].scores.Height, tiles[1].scores.Height))
	if w.floats() {
		w.scoreFloats()
	} else {
		w.sweep()
	}
}

func (w *pair) sweep() {
	w.crew.Run(w.Width/lanes, w.sweeps[0])
	if w.floats() {
		w.survey()
	}
	w.crew.Run(w.Height/lanes, w.sweeps[1])
	w.crew.Run(ceilDiv(w.yield.X, w.columns), w.sweeps[2])
}

// load fills a strip with one colour of the tiles' i'th group of columns, less its level.
func (w *pair) load(strip []kernel.Cell, color, i int) {
	for part := range w.tiles {
		frame := &w.tiles[part].frame
		w.kernels.Load(strip, part, frame.Region(image.Rect(i*lanes, 0, frame.Width, frame.Height)), frame.Format.Layout().Index(color))
	}
	if level := w.levels[color]; level != 0 {
		parts := kernel.Parts(strip)
		for j := range parts {
			parts[j] -= level
		}
	}
}

func (w *pair) loadColumns(_, i int) {
	k, squares := w.kernels, w.squares[0].strip(i)
	var e energy
	for color, samples := range w.samples {
		strip := samples.strip(i)
		w.load(strip, color, i)
		if w.floats() {
			w.admit(&e, strip, color)
		}
		k.Square(squares, strip, color > 0)
		if w.centered() && w.mask == nil {
			copy(w.sums[color].strip(i), strip)
			w.maskColumns(w.sums[color].strip(i))
		}
		forward(k, strip)
	}
	if w.floats() {
		e.squares = k.Energy(squares)
		w.energies[i] = e
	}
	for limb := len(w.squares) - 1; limb > 0; limb-- {
		k.Split(w.squares[limb].strip(i), squares, w.squareUnits[limb])
		w.maskColumns(w.squares[limb].strip(i))
	}
	w.maskColumns(squares)
}

// maskColumns is the first sweep's share of summing a plane under the mask.
func (w *pair) maskColumns(strip []kernel.Cell) {
	if w.mask == nil {
		w.kernels.Slide(strip, w.pattern.Height)
	} else {
		forward(w.kernels, strip)
	}
}

func (w *pair) filterRows(worker, i int) {
	k, d := w.kernels, &w.desks[worker]
	for color, samples := range w.samples {
		samples.readRows(k, d.spectra[color], i)
		forward(k, d.spectra[color])
	}
	for limb, cross := range w.cross {
		for color, pattern := range w.spectra[limb] {
			k.Multiply(d.product, d.spectra[color], w.rows(pattern, i), color > 0)
		}
		inverse(k, d.product)
		w.keepRows(cross, d.product, i)
	}
	for color, sums := range w.sums {
		if w.mask == nil {
			w.maskRows(sums, d.product, i)
		} else {
			w.maskSpectrum(sums, d.spectra[color], i)
		}
	}
	for _, squares := range w.squares {
		w.maskRows(squares, d.product, i)
	}
	if w.hasHoles {
		w.maskRows(w.holes, d.product, i)
	}
}

// maskRows is the second sweep's share of summing a plane under the mask.
func (w *pair) maskRows(p plane, strip []kernel.Cell, i int) {
	switch {
	case w.mask != nil:
		p.readRows(w.kernels, strip, i)
		forward(w.kernels, strip)
		w.maskSpectrum(p, strip, i)
	case i*lanes < w.yield.Y:
		p.readRows(w.kernels, strip, i)
		w.kernels.Slide(strip, w.pattern.Width)
		w.keepRows(p, strip, i)
	}
}

func (w *pair) maskSpectrum(p plane, strip []kernel.Cell, i int) {
	w.kernels.Multiply(strip, strip, w.rows(w.mask, i), false)
	inverse(w.kernels, strip)
	w.keepRows(p, strip, i)
}

// keepRows writes back the columns that have scores.
func (w *pair) keepRows(p plane, strip []kernel.Cell, i int) {
	p.writeRows(w.kernels, strip[:ceilDiv(w.yield.X, lanes)*lanes], i)
}

func (w *pair) scoreColumns(worker, i int) {
	k, d := w.kernels, &w.desks[worker]
	finish := func(terms []kernel.Term, planes []plane, transformed bool) {
		for j, p := range planes {
			terms[j].Strip = p.strip(i)
			if transformed {
				inverse(k, terms[j].Strip)
			}
		}
	}
	finish(d.windows.Cross, w.cross, true)
	finish(d.windows.Squares, w.squares, w.mask != nil)
	finish(d.windows.Sums, w.sums, w.mask != nil)
	if w.hasHoles {
		inverse(k, w.holes.strip(i))
	}
	for part := range w.tiles {
		switch scores := w.tiles[part].scores.Region(image.Rect(i*lanes, 0, (i+1)*lanes, w.Height)); {
		case scores.Pix == nil:
		case w.totals != nil:
			w.addStrip(scores, d, part, i)
		default:
			w.scoreStrip(scores, d, part, i)
		}
	}
}

func (w *pair) scoreStrip(scores pixel.Image, d *desk, part, i int) {
	out, refused := scores, false
	if scores.Width < lanes || w.round > 0 {
		out = d.scores.Region(image.Rect(0, 0, lanes, scores.Height))
	}
	if w.floats() {
		refused = w.kernels.Estimate(out, w.lowered, &d.windows, part, w.noise)
	} else {
		w.kernels.Score(out, w.pattern, &d.windows, part)
	}
	if scores.Width < lanes && w.round == 0 {
		copyScores(scores, out)
	}
	if refused || w.hasHoles || w.round > 0 {
		w.amend(scores, out, d, part, i)
	}
}
