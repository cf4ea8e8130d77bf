package pose

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
)

// shades is the method ZNCC.
type shades struct {
	full   *grid
	limits backend.Limits
}

// What it takes for a sweep to start on a level. With less, chance would pass for the pattern nearly everywhere.
const (
	minCells = 64
	// minFloor is for the floor that the usual threshold comes to there, for a part that lies midway between pixels.
	usualThreshold, minFloor = 0.8, 0.33
)

// fewShades is the most points on a rung.
const fewShades = 1024

func (s shades) whole() view { return view{grid: s.full, cells: s.full.cells(), energy: 1} }

// views ends with the smallest level that shows the pattern well, or failing that with the sharpest.
func (s shades) views(scale float64) []view {
	views := []view{s.whole()}
	views[0].halvings = lossless(scale)
	whole := s.full.moments(views[0].cells)
	for halvings := firstBlurred(scale); ; halvings++ {
		g := s.full.reduce(math.Ldexp(1, halvings)/scale, 0)
		v := view{grid: g, cells: g.cells(), halvings: halvings}
		if len(v.cells) < minCells {
			break
		}
		seen := g.moments(v.cells)
		v.energy = min(1, seen.energy()*g.spacing*g.spacing/whole.energy())
		views = append(views, v)
	}
	for {
		top := &views[len(views)-1]
		moved := s.full.reduce(top.spacing, 0.5)
		top.steadiness = top.likeness(top.cells, func(cell int) ([3]float32, float32) { return moved.values(cell), moved.cover[cell] })
		if len(views) == 1 || s.outlook(*top, top.steadiness, 1).Floor(usualThreshold) >= minFloor {
			return views
		}
		views = views[:len(views)-1]
	}
}

func (s shades) stage(v view, few bool) (stage backend.Stage, all bool) {
	most, margin := len(v.cells), 0
	if few {
		most = fewShades
	}
	if v.grid == s.full {
		margin = int(math.Ceil(1.5 / min(float64(s.limits.MinScale), 1)))
	}
	return newStage(v.grid, v.pick(v.cells, most), s.limits, margin), len(v.cells) <= most
}

// outlook supposes the worst: that all that spoils a part, such as a shadow or something lying on it, is coarse enough to
// be seen in the view. A part that scores s in the frame then has s² × energy of signal there, against 1 − s² of noise.
func (s shades) outlook(v view, score, energy float64) backend.Outlook {
	// More noise comes from the background that gets in at the edge, and from a blur that is not quite the frame's.
	noise := 0.04
	if score, energy = max(score, 0.2), energy*v.energy; v.grid == s.full && score == 1 {
		noise, energy = 0.005, 0.8 // as much as chance in picking the points comes to
	} else {
		score *= 0.97
	}
	return backend.Outlook{Seen: float32(score * score * energy / (1 + noise)), Unseen: float32((1 - energy) / (1 + noise))}
}
