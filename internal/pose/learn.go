// Package pose finds a pattern at any angle and size, from coarse to fine. It is the same on every back end.
//
// A sweep tries every position, angle and scale on a small copy of the frame. The places that look promising then
// climb through ever sharper copies, the best first, and at each are moved to where the pattern fits best, or dropped if
// they cannot be among the matches any more. The last climb is on the frame itself, and gives the score.
package pose

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A Range holds the least and the most.
type Range struct{ Min, Max float64 }

// A Model is what has been learned from a pattern.
type Model struct {
	// Shape's first stage is the whole pattern as it is.
	Shape backend.Shape

	angles  Range
	limits  backend.Limits
	unit    float64 // what the pattern's values are multiplied by in the stages
	outline outline
	// routes go with Shape.Sweeps. Each serves the scales of up to an octave.
	routes []route
	// seeds is how many a sweep makes room for. It grows to what the frames need, and is all that ever changes.
	seeds atomic.Int64
}

// A route is the way from a sweep down to the frame.
type route struct {
	scales   Range
	halvings int
	// faint is as in backend.Prime, in the stages' units.
	faint float64
	// overhang holds by how many of the level's pixels a fan can stick out while 0, 1 and so on tenths of it are hidden.
	overhang [10]int
	// rungs have few enough points for any number of poses to climb them. The last is on the frame.
	rungs []rung
}

// A rung is a stage on a level.
type rung struct {
	halvings, stage int
	outlook         backend.Outlook
}

// A method is what a way of scoring makes of a pattern.
type method interface {
	// views returns the pattern as the levels show it at some scale, from the lossless one to the one that is swept.
	views(scale float64) []view
	// whole returns the pattern as it is.
	whole() view
	// stage returns a view's stage: with all its points, or with few, and whether those are all.
	stage(v view, few bool) (s backend.Stage, all bool)
	// outlook is for a view's stage with few points, or with a share of its scores and its energy for a fan.
	outlook(v view, score, energy float64) backend.Outlook
}

// A view is what a level shows of the pattern.
type view struct {
	// The grid holds what a sweep compares: colours, or with directions set, vectors as long as their weight.
	*grid
	directions bool
	cells      []int
	halvings   int
	// energy is the share of the pattern's that can be seen, and steadiness the share of its score that a part keeps
	// when it lies midway between pixels.
	energy, steadiness float64
	faint              float64
}

// How near its goal a climb ends, in the cells of its grid.
const (
	roughTolerance = 0.1
	finalTolerance = 0.01
)

// MaxProbes is the most pairs of an angle and a scale that a search tries.
const MaxProbes = 1 << 16

// Learn prepares a search for a pattern that was made ready for float frames. Unless part is nil, it is 1 for each of the
// pattern's pixels by which matches overlap.
func Learn(p *backend.Pattern, part []uint8, angles, scales Range) (*Model, error) {
	bounds := counted(p)
	m := &Model{angles: angles, unit: unitOf(p), outline: outlineOf(p, bounds, part)}
	m.Shape.Method, m.Shape.Polarity = p.Method, p.Polarity
	m.limits = backend.Limits{MinAngle: float32(angles.Min), MaxAngle: float32(angles.Max), MinScale: float32(scales.Min), MaxScale: float32(scales.Max)}
	if m.turnsRound() {
		m.limits.MinAngle, m.limits.MaxAngle = float32(math.Inf(-1)), float32(math.Inf(1))
	}
	m.seeds.Store(1 << 15)

	var by method = shades{full: gridOf(p, bounds), limits: m.limits}
	if p.Method == backend.Edges {
		by = newContours(gridOf(p, bounds), m.limits)
	}
	whole := by.whole()
	final, _ := by.stage(whole, false)
	if final.Count == 0 {
		return nil, fmt.Errorf("%w: the pattern has too few edges; cut it, and its mask, with a few pixels of the background around the part", pixel.ErrInvalid)
	}
	last := rung{stage: m.add(final, finalTolerance), outlook: m.finalOutlook()}
	if sample, all := by.stage(whole, true); !all {
		last = rung{stage: m.add(sample, 3*finalTolerance), outlook: by.outlook(whole, 1, 1)}
	}

	octaves := max(1, math.Ceil(math.Log2(scales.Max/scales.Min)))
	border := func(i float64) float64 { return scales.Min * math.Pow(scales.Max/scales.Min, i/octaves) }
	for i := 0.0; i < octaves; i++ {
		if err := m.addRoute(by, Range{border(i), border(i + 1)}, last); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Model) turnsRound() bool { return m.angles.Max-m.angles.Min >= 360 }

// add returns the index of a new stage.
func (m *Model) add(s backend.Stage, tolerance float64) int {
	s.Build.Tolerance = float32(tolerance)
	m.Shape.Stages = append(m.Shape.Stages, s)
	return len(m.Shape.Stages) - 1
}

// finalOutlook allows for what a score may yet gain when its pose is refitted or snapped.
func (m *Model) finalOutlook() backend.Outlook {
	if lossless(float64(m.limits.MaxScale)) > 0 {
		return backend.Outlook{Seen: 0.9}
	}
	return backend.Outlook{Seen: 0.99}
}

func (m *Model) addRoute(by method, scales Range, last rung) error {
	views := by.views(math.Sqrt(scales.Min * scales.Max))
	top := views[len(views)-1]
	fans, least, err := m.sweep(by, top, scales)
	if err != nil {
		return err
	}
	views[len(views)-1] = top.within(least)
	r, above := route{scales: scales, halvings: top.halvings, faint: top.faint, overhang: overhangOf(fans)}, view{}
	for _, v := range slices.Backward(views) {
		if v.spacing == 1 || v.energy == 0 {
			continue
		}
		// A pose is good enough for two levels down, so one with many points is left out unless it shows much that is new.
		stage, all := by.stage(v, true)
		if stage.Count > 0 && (all || v.directions || above.halvings != v.halvings+1 || above.energy < 0.85*v.energy) {
			r.rungs, above = append(r.rungs, rung{v.halvings, m.add(stage, roughTolerance*v.spacing), by.outlook(v, 1, 1)}), v
		}
	}
	r.rungs = append(r.rungs, last)
	m.routes, m.Shape.Sweeps = append(m.routes, r), append(m.Shape.Sweeps, fans)
	return nil
}

// lossless returns the halvings of the smallest level that shows all of the pattern at some scale.
func lossless(scale float64) int { return max(0, int(math.Log2(1.25*scale))) }

// firstBlurred returns the halvings of the first level that shows less than all.
func firstBlurred(scale float64) int {
	if 1.25*scale < 1 {
		return 0
	}
	return lossless(scale) + 1
}

// within returns the part of a view that lies on a part which is smaller than its pose says, as a seed's may be.
func (v view) within(least float64) view {
	cells := slices.DeleteFunc(slices.Clone(v.cells), func(cell int) bool {
		x, y := v.at(cell)
		_, cover := v.sample(x/least, y/least)
		return cover < pure
	})
	if all, kept := v.moments(v.cells), v.moments(cells); !v.directions && 2*kept.energy() > all.energy() {
		v.cells, v.energy = cells, v.energy*kept.energy()/all.energy()
	}
	return v
}

// sweep returns fans that cover the angles and scales, and the smallest size, as a share of its own, that a probe serves.
func (m *Model) sweep(by method, v view, scales Range) (fans []backend.Fan, least float64, err error) {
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
	for _, earlier := range slices.Concat(m.Shape.Sweeps...) {
		total += len(earlier.Probes)
	}
	if total > MaxProbes {
		return nil, 0, fmt.Errorf("%w: the pattern is so fine for its size that %d angles at %d scales would have to be tried, past the limit of %d in all; "+
			"narrow the ranges, or cut a smaller pattern", pixel.ErrTooLarge, turns, sizes, MaxProbes)
	}
	least = math.Pow(scales.Min/scales.Max, 0.5/float64(sizes))
	f := newFanner(v, least, func(score, energy float64) backend.Outlook {
		return by.outlook(v, score*turned*sized*v.steadiness, energy)
	})
	for size := range sizes {
		poses := make([]backend.Pose, turns)
		for i := range poses {
			poses[i].Angle, poses[i].Scale = float32(first+float64(i)*step), float32(scales.Min*math.Pow(scales.Max/scales.Min, (float64(size)+0.5)/float64(sizes)))
		}
		fans = f.appendFans(fans, poses)
	}
	if len(fans) == 0 {
		return nil, 0, fmt.Errorf("%w: nothing is left of the pattern at a scale of %.3g; use a larger one", pixel.ErrInvalid, scales.Min)
	}
	return fans, least, nil
}

// steps cuts a span of turning or growing into as few steps as leave the pattern much like itself over half of one.
// It returns their number and that likeness.
func (v view) steps(span float64, moved func(by float64) backend.Pose) (n int, likeness float64) {
	_, reach := v.radii(v.cells)
	// However alike the pattern stays, a climb starts well only from within little more than half a cell.
	const stepCells, alike = 1.3, 0.9
	for n = max(1, int(math.Ceil(span*reach/v.spacing/stepCells))); ; n += (n + 7) / 8 {
		cos, sin := moved(span / float64(2*n)).Axes()
		likeness = v.likeness(v.cells, func(cell int) ([3]float32, float32) {
			x, y := v.at(cell)
			return v.sample(cos*x+sin*y, cos*y-sin*x)
		})
		if likeness >= alike || n > MaxProbes {
			return n, likeness
		}
	}
}
