// Package pose finds a pattern at any angle and size, from coarse to fine. It is the same on every back end.
//
// A sweep tries every position, angle and scale on a small copy of the frame. Each place that looks promising then
// climbs through ever sharper copies, and at each is moved to where the pattern fits best, or dropped if it cannot
// reach the threshold any more. The last climb is on the frame itself, and gives the score.
package pose

import (
	"fmt"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A Range holds the least and the most.
type Range struct{ Min, Max float64 }

// A Model is what has been learned from a pattern. It never changes once made.
type Model struct {
	Shape backend.Shape

	angles  Range
	outline outline
	// routes go with Shape.Sweeps. Each serves the scales of up to an octave, and all end on the first stage.
	routes []route
}

// A route is the way from a sweep down to the frame.
type route struct {
	top rung
	// blur is the share of its score that a part keeps when it lies midway between the poses that the sweep tries.
	blur  float64
	rungs []rung
	// quick is how many of the rungs the seeds climb before they are first weeded.
	quick int
}

// A rung is one level of a route.
type rung struct {
	halvings, stage int
	// energy is the share of the pattern's that can be seen there.
	energy float64
}

// What it takes for a sweep to start on a level. With less, chance would pass for the pattern nearly everywhere.
const (
	minCells = 64
	// minFloor is for the floor that the usual threshold comes to there, for a part that lies midway between pixels.
	usualThreshold, minFloor = 0.8, 0.3
)

// How near its goal a climb ends, in the cells of its grid.
const (
	roughTolerance = 0.1
	finalTolerance = 0.01
)

// quickPoints is how many points a stage may have for a climb on it to cost less than weeding its poses first.
// That does not hold for a pattern that is mostly a slope of light: on a like slope, every position is a seed that lasts.
const quickPoints = 1024

// MaxProbes is the most pairs of an angle and a scale that a search tries.
const MaxProbes = 1 << 16

// Learn prepares a search for a pattern that was made ready for float frames under ZNCC.
func Learn(p *backend.Pattern, angles, scales Range) (*Model, error) {
	part := counted(p)
	m := &Model{angles: angles, outline: outlineOf(p, part)}
	m.Shape.Colors = len(p.Planes)
	m.Shape.Limits = backend.Limits{MinAngle: float32(angles.Min), MaxAngle: float32(angles.Max), MinScale: float32(scales.Min), MaxScale: float32(scales.Max)}
	if m.turnsRound() {
		m.Shape.Limits.MinAngle, m.Shape.Limits.MaxAngle = float32(math.Inf(-1)), float32(math.Inf(1))
	}
	full := gridOf(p, part)
	m.Shape.Stages = []backend.Stage{newStage(full, m.Shape.Limits, int(math.Ceil(1.5/min(scales.Min, 1))), finalTolerance)}

	octaves := max(1, math.Ceil(math.Log2(scales.Max/scales.Min)))
	border := func(i float64) float64 { return scales.Min * math.Pow(scales.Max/scales.Min, i/octaves) }
	for i := 0.0; i < octaves; i++ {
		if err := m.addRoute(full, Range{border(i), border(i + 1)}); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Model) turnsRound() bool { return m.angles.Max-m.angles.Min >= 360 }

// A view is a grid and what it keeps of the pattern.
type view struct {
	*grid
	rung
	pure []int
}

// addRoute starts from the smallest level that shows the pattern well, or failing that from the sharpest.
func (m *Model) addRoute(full *grid, scales Range) error {
	views := viewsOf(full, math.Sqrt(scales.Min*scales.Max))
	top := len(views) - 1
	steadiness := views[top].steadiness(full)
	for top > 0 && views[top].floor(usualThreshold, steadiness) < minFloor {
		top--
		steadiness = views[top].steadiness(full)
	}
	probes, blur, err := m.sweep(views[top], scales)
	if err != nil {
		return err
	}
	r := route{top: views[top].rung, blur: blur * steadiness}
	for _, v := range slices.Backward(views[:top+1]) {
		if v.grid != full && v.energy > 0 {
			v.stage = len(m.Shape.Stages)
			m.Shape.Stages = append(m.Shape.Stages, newStage(v.grid, m.Shape.Limits, 0, roughTolerance))
			r.rungs = append(r.rungs, v.rung)
		}
	}
	r.rungs = append(r.rungs, rung{energy: 1})
	if !views[top].isSlope() {
		for i, rung := range r.rungs {
			if m.Shape.Stages[rung.stage].Count <= quickPoints {
				r.quick = i + 1
			}
		}
	}
	m.routes, m.Shape.Sweeps = append(m.routes, r), append(m.Shape.Sweeps, probes)
	return nil
}

// lossless returns the halvings of the smallest level that shows all of the pattern at some scale.
func lossless(scale float64) int { return max(0, int(math.Log2(1.25*scale))) }

// viewsOf returns the pattern as the levels show it at some scale, from the lossless one on.
func viewsOf(full *grid, scale float64) []view {
	all := full.cells()
	whole := full.moments(all)
	halvings := lossless(scale)
	views := []view{{full, rung{halvings: halvings, energy: 1}, all}}
	if 1.25*scale >= 1 {
		halvings++
	}
	for ; ; halvings++ {
		g := full.reduce(math.Ldexp(1, halvings)/scale, 0)
		v := view{g, rung{halvings: halvings}, g.cells()}
		if len(v.pure) < minCells {
			return views
		}
		seen := g.moments(v.pure)
		v.energy = min(1, seen.energy()*g.spacing*g.spacing/whole.energy())
		views = append(views, v)
	}
}

// steadiness returns the likeness of a view to the same with the pattern moved by half a cell each way.
func (v view) steadiness(full *grid) float64 {
	moved := full.reduce(v.spacing, 0.5)
	return v.likeness(v.pure, func(cell int) ([3]float32, float32) { return moved.values(cell), moved.cover[cell] })
}

// isSlope reports whether an even slope holds more than half of a view's energy.
func (v view) isSlope() bool {
	level := v.moments(v.pure)
	var across, down moments
	var alongX, alongY [3]float64
	for _, cell := range v.pure {
		x, y := v.at(cell)
		across.add([3]float32{float32(x)})
		down.add([3]float32{float32(y)})
		for c, plane := range v.planes {
			value := float64(plane[cell]) - level.mean(c)
			alongX[c], alongY[c] = alongX[c]+value*x, alongY[c]+value*y
		}
	}
	var slope float64
	for c := range v.planes {
		slope += alongX[c]*alongX[c]/max(across.energy(), 1) + alongY[c]*alongY[c]/max(down.energy(), 1)
	}
	return 2*slope > level.energy()
}

// sweep returns probes that cover the angles and scales, and the likeness of a pose midway between them to the nearest.
func (m *Model) sweep(v view, scales Range) (probes []backend.Probe, likeness float64, err error) {
	turns, turned := v.steps((m.angles.Max-m.angles.Min)*math.Pi/180, func(by float64) backend.Pose {
		return backend.Pose{Angle: float32(by * 180 / math.Pi), Scale: 1}
	})
	sizes, sized := v.steps(math.Log(scales.Max/scales.Min), func(by float64) backend.Pose { return backend.Pose{Scale: float32(math.Exp(by))} })
	// Each probe stands in the middle of its step, except that a whole turn takes in the right angles.
	first, step := m.angles.Min+(m.angles.Max-m.angles.Min)/float64(2*turns), (m.angles.Max-m.angles.Min)/float64(turns)
	if m.turnsRound() {
		turns = (turns + 3) / 4 * 4
		first, step = 0, 360/float64(turns)
	}
	total := turns * sizes
	for _, earlier := range m.Shape.Sweeps {
		total += len(earlier)
	}
	if total > MaxProbes {
		return nil, 0, fmt.Errorf("%w: the pattern is so fine for its size that %d angles at %d scales would have to be tried, past the limit of %d in all; "+
			"narrow the ranges, or cut a smaller pattern", pixel.ErrTooLarge, turns, sizes, MaxProbes)
	}
	prober := newProber(v.grid, v.pure, v.halvings)
	for i := range turns * sizes {
		scale := scales.Min * math.Pow(scales.Max/scales.Min, (float64(i/turns)+0.5)/float64(sizes))
		if probe, ok := prober.probe(first+float64(i%turns)*step, scale); ok {
			probes = append(probes, probe)
		}
	}
	if len(probes) == 0 {
		return nil, 0, fmt.Errorf("%w: nothing is left of the pattern at a scale of %.3g; use a larger one", pixel.ErrInvalid, scales.Min)
	}
	return probes, turned * sized, nil
}

// steps cuts a span of turning or growing into as few steps as leave the pattern much like itself over half of one.
// It returns their number and that likeness.
func (v view) steps(span float64, moved func(by float64) backend.Pose) (n int, likeness float64) {
	_, reach := v.radii(v.pure)
	// However alike the pattern stays, a climb starts well only from within little more than half a cell.
	const stepCells, alike = 1.3, 0.9
	for n = max(1, int(math.Ceil(span*reach/v.spacing/stepCells))); ; n += (n + 7) / 8 {
		cos, sin := moved(span / float64(2*n)).Axes()
		likeness = v.likeness(v.pure, func(cell int) ([3]float32, float32) {
			x, y := v.at(cell)
			return v.sample(cos*x+sin*y, cos*y-sin*x)
		})
		if likeness >= alike || n > MaxProbes {
			return n, likeness
		}
	}
}
