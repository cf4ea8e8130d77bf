package backend

import "math"

// A Reading is what a stage's points make of a level at one pose. The level is sampled bilinearly, and beyond its edge
// has the edge's values. A point counts if it lies within half a pixel of the level's pixels.
type Reading struct {
	// Score is 0 for a window that is even or not finite.
	Score float32
	// Visible is the weight of the points that count. Contrast is the window's, in the level's units.
	Visible, Contrast float32
	// Error estimates how the frame's samples are displaced from the pattern's: along the pattern's x and y in its
	// pixels, by a turn in radians, and by a share of its size.
	Error [4]float32
}

// A Tally holds the weighted sums of something at the points of one colour: of itself, its square, and its products with
// the values and the terms.
type Tally struct {
	Sum, Squares, Cross float64
	Terms               [4]float64
}

// A Correlation adds up to a Reading under ZNCC.
type Correlation struct {
	spread, squares, cross, lost, hidden float64
	terms, filling                       [4]float64
}

// Add takes in one colour. seen is of the samples that count, less any constant. hidden is of 1 at the other points,
// and hiddenValues of the values there.
//
// The score leaves the hidden points out. For the error they are filled with what a perfect part would show.
func (c *Correlation) Add(seen, hidden, hiddenValues *Tally) {
	visible := 1 - hidden.Sum
	mean, shift := seen.Sum/visible, hidden.Cross/visible
	c.spread, c.squares = c.spread+seen.Squares-seen.Sum*mean, c.squares+seen.Squares
	c.cross, c.lost, c.hidden = c.cross+seen.Cross+mean*hidden.Cross, c.lost+hiddenValues.Cross+shift*hidden.Cross, hidden.Sum
	for i := range c.terms {
		c.terms[i] += seen.Terms[i] + mean*hidden.Terms[i]
		c.filling[i] += hiddenValues.Terms[i] + shift*hidden.Terms[i]
	}
}

// Reading returns the result.
func (c *Correlation) Reading() Reading {
	// Rounding may leave this share of a window's squares as its spread when it has none.
	const even, blank = 0x1p-17, 0.01
	r, energy := Reading{Visible: float32(1 - c.hidden)}, 1-c.lost
	if !(c.spread > even*c.squares && energy > blank) {
		return r
	}
	r.Score, r.Contrast = float32(max(-1, min(c.cross/math.Sqrt(c.spread*energy), 1))), float32(math.Sqrt(c.spread/energy))
	for i := range r.Error {
		r.Error[i] = float32(c.terms[i]*energy/c.cross + c.filling[i])
	}
	return r
}

// A Profile is the samples around an edge point, a step apart: seven across the edge, on the lines a step to either side of it.
type Profile [2][7]float32

// ProfileAt returns the profile at a point whose step across the edge is (du, dv).
func ProfileAt(u, v, du, dv float32, sample func(u, v float32) float32) (p Profile) {
	for i := range p[0] {
		onU, onV := u+float32(i-3)*du, v+float32(i-3)*dv
		p[0][i], p[1][i] = sample(onU+dv, onV-du), sample(onU-dv, onV+du)
	}
	return p
}

// Faint is the share of its height below which an edge fades from sight.
const Faint = 0.05

// Edge returns the light's rise across and along the edge at the point. If the rise across has a peak within a step
// and a half, it also returns how many steps away that is, and a score from 0 to 1 for how much that looks like an edge of some height.
func (p *Profile) Edge(height float32) (across, along, offset, score float32) {
	var rises [5]float32
	for i := range rises {
		rises[i] = ((p[0][i+2] - p[0][i]) + (p[1][i+2] - p[1][i])) / 2
	}
	sideways := func(i int) float32 {
		return ((p[1][i] - p[0][i]) + (p[1][i+2] - p[0][i+2]) + 2*(p[1][i+1]-p[0][i+1])) / 4
	}
	peak := 2
	if rises[1] > rises[peak] {
		peak = 1
	}
	if rises[3] > rises[peak] {
		peak = 3
	}
	rise, side := rises[peak], sideways(peak)
	if before, after := rise-rises[peak-1], rise-rises[peak+1]; rise > 0 && min(before, after) >= 0 && before+after > 0 {
		offset = float32(peak-2) + (before-after)/(2*(before+after))
		// That is 0 beyond 30°, and less for a peak so low that it may be noise.
		score = max(0, 4*rise*rise/max(rise*rise+side*side, 9*Faint*Faint*height*height)-3)
	}
	return rises[2], sideways(2), offset, score
}

// A Sighting holds the sums over edge points that make a Reading under Edges.
type Sighting struct {
	// Hidden is the weight of the points that do not count, and Facing the others' weighted sum of the cosine between the
	// frame's direction and the pattern's.
	Hidden, Facing float32
	// Pulling is the weight in the fit, times the edge's score. With that, Heights and Own add up the frame's and the pattern's heights.
	Pulling, Heights, Own float32
	Pulls                 [4]float32
}

// Add takes in a point that counts. Its profile has been multiplied by the gain and the pose's sign.
func (s *Sighting) Add(c *Cluster, lane int, p *Profile, stray float32) {
	height := c.Values[lane]
	across, along, offset, score := p.Edge(height)
	facing, _ := Direction(across, along, Faint*height)
	s.Facing += c.Weights[lane] * facing
	weight := c.Terms[2][lane] * score / (1 + offset*offset/(stray*stray))
	if !(weight > 0 && across <= maxFloat) {
		return
	}
	u, v, x, y := c.X[lane], c.Y[lane], weight*offset*c.Terms[0][lane], weight*offset*c.Terms[1][lane]
	s.Pulling, s.Heights, s.Own = s.Pulling+weight, s.Heights+weight*across, s.Own+weight*height
	for i, pull := range [4]float32{x, y, v*x - u*y, u*x + v*y} {
		s.Pulls[i] += pull
	}
}

// Reading returns the result. Its contrast is in the units of the profiles.
func (s *Sighting) Reading(b *Build) Reading {
	r := Reading{Visible: 1 - s.Hidden}
	if s.Pulling > 0 {
		r.Score, r.Contrast = min(s.Facing/r.Visible, 1), b.Contrast*s.Heights/s.Own
		for i, row := range b.Yield {
			r.Error[i] = dot(row, s.Pulls) / s.Pulling
		}
	}
	return r
}

const maxFloat = math.MaxFloat32

func root(v float32) float32 { return float32(math.Sqrt(float64(v))) }
