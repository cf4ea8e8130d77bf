package pose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// finish takes poses from the last rung of a route to their end, and chooses the matches anew.
func (s *Search) finish(poses []backend.Pose, from rung) error {
	if poses = s.weed(poses); len(poses) == 0 {
		return s.queue.Cancelled()
	}
	if from.stage != 0 {
		if err := s.climb(poses, s.leg(rung{outlook: s.Model.finalOutlook()})); err != nil {
			return err
		}
		poses = slices.DeleteFunc(poses, func(p backend.Pose) bool { return p.Promise < s.bar })
	}
	if err := cmp.Or(s.refit(poses), s.snap(poses)); err != nil {
		return err
	}
	s.choose(append(s.found, poses...))
	return s.queue.Cancelled()
}

// lookAround starts again from poses around each match that shows only some of its edges. Slid along its sides or turned
// along its arcs, such a part still fits fairly well, and on a small level may fit better than where it is.
func (s *Search) lookAround() error {
	const doubtful, steps = 0.75, 5
	for i := range s.Model.routes {
		r := &s.Model.routes[i]
		var poses []backend.Pose
		for _, p := range s.taken.poses {
			if s.Model.Shape.Method != backend.Edges || p.Score >= doubtful || s.Model.routeOf(p) != i {
				continue
			}
			cos, sin := p.Axes()
			for step := -steps; step <= steps; step++ {
				// The promise is the least there is, so that these take the place of no pose that was found anyway.
				by := math.Ldexp(1.5*float64(step), r.halvings) / float64(p.Scale)
				p.Promise = s.bar
				across, down, turned := p, p, p
				across.X, across.Y, down.X, down.Y = p.X+by*cos, p.Y-by*sin, p.X+by*sin, p.Y+by*cos
				turned.Angle += float32(by*180/math.Pi) / s.Model.Shape.Stages[0].Build.Radius
				turned.Angle = max(s.Model.limits.MinAngle, min(turned.Angle, s.Model.limits.MaxAngle))
				poses = append(poses, across, down, turned)
			}
		}
		if len(poses) == 0 {
			continue
		}
		if err := s.climb(poses, append(s.legs(r.rungs), s.leg(rung{outlook: s.Model.finalOutlook()}))...); err != nil {
			return err
		}
		poses = slices.DeleteFunc(poses, func(p backend.Pose) bool { return p.Promise < s.bar })
		if err := s.refit(poses); err != nil {
			return err
		}
		s.choose(append(s.found, poses...))
	}
	return s.queue.Cancelled()
}

// routeOf returns the index of the route that serves a pose's scale.
func (m *Model) routeOf(p backend.Pose) int {
	for i, r := range m.routes {
		if float64(p.Scale) <= r.scales.Max {
			return i
		}
	}
	return len(m.routes) - 1
}

// freely returns a climb on the whole pattern that drops no pose, and leaves its promise alone.
func (s *Search) freely(halvings int, readings int32) backend.Leg {
	leg := s.leg(rung{halvings: halvings, outlook: backend.Outlook{Seen: 1e-9}})
	leg.Rules.Bar, leg.Rules.Readings, leg.Rules.Slack = 0, readings, 0.1
	return leg
}

// refit fits the parts that are much larger than the pattern on their lossless level. In the frame the pattern's points
// lie pixels apart, and a sharp edge can move between two of them unseen.
func (s *Search) refit(poses []backend.Pose) error {
	if lossless(float64(s.Model.limits.MaxScale)) == 0 {
		return nil
	}
	slices.SortFunc(poses, func(a, b backend.Pose) int { return cmp.Compare(a.Scale, b.Scale) })
	for len(poses) > 0 {
		halvings, n := lossless(float64(poses[0].Scale)), 1
		for n < len(poses) && lossless(float64(poses[n].Scale)) == halvings {
			n++
		}
		if halvings > 0 {
			if err := s.climb(poses[:n], s.freely(halvings, 6), s.freely(0, 1)); err != nil {
				return err
			}
		}
		poses = poses[n:]
	}
	return nil
}

// snap gives an exact copy of the pattern its exact pose and a score of 1, which a climb only comes near.
func (s *Search) snap(poses []backend.Pose) error {
	limits := s.Model.limits
	var snapped []backend.Pose
	var owners []int
	for i, p := range poses {
		if p.Score <= 0.99 || s.Model.Shape.Method != backend.ZNCC {
			continue
		}
		whole := p
		whole.X, whole.Y, whole.Angle, whole.Scale = 0, 0, 90*float32(math.Round(float64(p.Angle)/90))+0, 1
		pixel := layer(whole)(s.Model.outline.hull[0])
		whole.X, whole.Y = math.Round(p.X+pixel.x)-pixel.x, math.Round(p.Y+pixel.y)-pixel.y
		allowed := limits.MinAngle <= whole.Angle && whole.Angle <= limits.MaxAngle && limits.MinScale <= 1 && 1 <= limits.MaxScale
		if allowed && s.Model.apart(&whole, &p) < 0.1 {
			snapped, owners = append(snapped, whole), append(owners, i)
		}
	}
	err := s.climb(snapped, s.freely(0, 1))
	for i, p := range snapped {
		if p.Score >= 1-5e-6 {
			if p.Score = 1; math.Abs(float64(p.Contrast)-1) < 5e-6 {
				p.Contrast = 1
			}
			poses[owners[i]] = p
		}
	}
	return err
}

// judge returns the matches of some poses. Each climbs once more from its smallest level, but past the limits of the
// search, to see whether the best fit lies there.
func (s *Search) judge(poses []backend.Pose) ([]Match, error) {
	m, matches := s.Model, make([]Match, len(poses))
	wide := m.limits
	if wide.MinAngle < wide.MaxAngle {
		wide.MinAngle, wide.MaxAngle = float32(math.Inf(-1)), float32(math.Inf(1))
	}
	if wide.MinScale < wide.MaxScale {
		wide.MinScale, wide.MaxScale = wide.MinScale/1.5, wide.MaxScale*1.5
	}
	for r := 0; r < len(m.routes) && wide != m.limits; r++ {
		var free []backend.Pose
		var owners []int
		for i, p := range poses {
			if p.Score < 1 && m.routeOf(p) == r {
				free, owners = append(free, p), append(owners, i)
			}
		}
		legs := s.legs(m.routes[r].rungs)
		for i := range legs {
			legs[i].Rules.Limits, legs[i].Rules.Bar = wide, -1
		}
		if err := s.climb(free, legs...); err != nil {
			return nil, err
		}
		for i, p := range free {
			matches[owners[i]].AtLimit = m.liesBeyond(p, poses[owners[i]])
		}
	}
	for i, p := range poses {
		center := layer(p)(m.outline.center)
		if p.X, p.Y = center.x, center.y; m.turnsRound() {
			p.Angle -= float32(360 * math.Floor((float64(p.Angle)-m.angles.Min)/360))
		}
		matches[i].Pose = p
	}
	return matches, nil
}

// liesBeyond reports whether a free climb shows that a pose is held back by the limits.
func (m *Model) liesBeyond(free, p backend.Pose) bool {
	// past returns how far past the limits a pose lies, in pixels at a typical distance from its centre.
	past := func(p backend.Pose) float32 {
		turn, growth := max(m.limits.MinAngle-p.Angle, p.Angle-m.limits.MaxAngle)*(math.Pi/180), max(m.limits.MinScale/p.Scale, p.Scale/m.limits.MaxScale)-1
		if m.limits.MinAngle == m.limits.MaxAngle {
			turn = growth
		} else if m.limits.MinScale == m.limits.MaxScale {
			growth = turn
		}
		return max(turn, growth) * p.Scale * m.Shape.Stages[0].Build.Radius
	}
	// A pose that is clear of the limits may be a lesser fit of a part beyond them, or a round part's, which is as good as any.
	const noise, better = 0.25, 0.02
	return past(free) > noise && (past(p) > -noise || free.Score > p.Score+better)
}
