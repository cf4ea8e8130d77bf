package pose

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A Search is for one frame.
type Search struct {
	Model      *Model
	Locator    backend.Locator
	Threshold  float32
	MaxOverlap float64
	MaxMatches int

	pyramid pyramid
	matches []backend.Pose
	taken   crowd
}

// Fits reports whether the pattern fits in a frame of some size at any of its angles, at its least scale.
func (m *Model) Fits(size image.Point) bool {
	limits, leeway := m.Shape.Limits, 0.0
	if limits.MinAngle < limits.MaxAngle {
		// The angle that fits best may lie between two probes.
		leeway = math.Ldexp(3, m.routes[0].top.halvings)
	}
	return slices.ContainsFunc(m.Shape.Sweeps[0], func(probe backend.Probe) bool {
		least, most := m.outline.extent(backend.Pose{Angle: probe.Pose.Angle, Scale: limits.MinScale})
		return most.x-least.x-leeway < float64(size.X) && most.y-least.y-leeway < float64(size.Y)
	})
}

// Run returns the matches in a frame that has the model's colours, best first, and whether MaxMatches cut the list.
func (s *Search) Run(device *core.Device, frame backend.Surface) (matches []backend.Pose, more bool, err error) {
	routes := s.Model.routes
	byDepth := func(a, b route) int { return a.top.halvings - b.top.halvings }
	s.pyramid, s.matches = pyramid{device: device}, nil
	defer s.pyramid.release()
	deepest := max(slices.MaxFunc(routes, byDepth).top.halvings, lossless(float64(s.Model.Shape.Limits.MaxScale)))
	if err := s.pyramid.build(frame, slices.MinFunc(routes, byDepth).top.halvings, deepest); err != nil {
		return nil, false, err
	}
	s.taken = newCrowd(2 * s.Model.outline.reach() * float64(s.Model.Shape.Limits.MaxScale))

	// Nearly everything passes a low threshold, so good matches are sought first: they may be enough, and they save
	// following whatever lies under them.
	for _, bar := range [...]float32{0.7, 0.5, 0.3, 0} {
		if bar < s.Threshold+0.1 {
			bar = s.Threshold
		}
		if err := s.takeAbove(bar); err != nil {
			return nil, false, err
		}
		if bar == s.Threshold || len(s.matches) > s.MaxMatches {
			break
		}
	}
	slices.SortFunc(s.matches, bestFirst)
	return s.matches[:min(len(s.matches), s.MaxMatches)], len(s.matches) > s.MaxMatches, nil
}

// take adds the poses that qualify to the matches, until there is one too many.
func (s *Search) take(poses []backend.Pose, bar float32) {
	slices.SortFunc(poses, bestFirst)
	for _, p := range poses {
		if p.Score >= bar && len(s.matches) <= s.MaxMatches && s.Model.outline.inside(p, s.size(), 0) && !s.covered(p, 0) {
			s.taken.add(p)
			s.matches = append(s.matches, s.Model.report(p))
		}
	}
}

func (s *Search) size() image.Point { return s.pyramid.frame.Bounds().Size() }

func (s *Search) takeAbove(bar float32) error {
	var found []backend.Pose
	for i := range s.Model.routes {
		poses, err := s.descend(i, bar)
		if errors.Is(err, backend.ErrCrowded) {
			return fmt.Errorf("%w: more than %d places in the frame look like the pattern; raise the threshold, or narrow the ranges or the region",
				pixel.ErrTooLarge, backend.MaxSeeds)
		} else if err != nil {
			return err
		}
		found = append(found, poses...)
	}
	if err := s.refit(found); err != nil {
		return err
	}
	if err := s.snap(found); err != nil {
		return err
	}
	if s.take(found, bar); bar != s.Threshold || len(s.matches) > s.MaxMatches {
		return nil
	}
	return s.takeNearMisses(found)
}

// How much a climb may gain from a seed, and from the end of another climb.
const firstHope, laterHope = 0.3, 0.1

// leg returns the climb on a rung.
func (s *Search) leg(r rung, bar float32) backend.Leg {
	if r.stage == 0 {
		// The true pose is wanted here, although the best score may lie a little off it.
		return backend.Leg{Level: s.pyramid.frame, Floor: bar - narrowly, Hope: laterHope, Readings: 10, Slack: narrowly}
	}
	return backend.Leg{Stage: r.stage, Level: s.pyramid.level(r.halvings), Floor: r.floor(bar, 1), Hope: laterHope, Readings: 6, Slack: 0.01}
}

// descend follows a route, and returns the poses that score at least bar or miss it narrowly.
func (s *Search) descend(index int, bar float32) ([]backend.Pose, error) {
	r := s.Model.routes[index]
	legs := make([]backend.Leg, len(r.rungs))
	for i, rung := range r.rungs {
		legs[i] = s.leg(rung, bar)
	}
	legs[0].Hope = firstHope
	sweep := backend.Sweep{Probes: index, Level: s.pyramid.copies[r.top.halvings], Floor: r.top.floor(bar, r.blur)}
	poses, err := s.Locator.Sweep(sweep, legs[:r.quick])
	for _, leg := range legs[r.quick:] {
		if poses = s.weed(poses, leg); err == nil && len(poses) > 0 {
			err = s.Locator.Climb(poses, leg)
			poses = slices.DeleteFunc(poses, func(p backend.Pose) bool { return p.Score < leg.Floor })
		}
	}
	return poses, err
}

// floor returns the least that a part which scores bar in the frame is expected to score on a rung. It supposes the
// worst: that all that spoils the part, such as a shadow or something lying on it, is coarse enough to be seen there.
func (r rung) floor(bar float32, blur float64) float32 {
	// The safety is for the background that gets in at the edge, and for a blur that is not quite the frame's.
	const safety, least = 0.85, 0.1
	signal := float64(max(bar, least) * max(bar, least))
	return float32(max(least, safety*blur*math.Sqrt(signal*r.energy/(signal*r.energy+max(0, 1-signal)))))
}

func bestFirst(a, b backend.Pose) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X), cmp.Compare(a.Angle, b.Angle), cmp.Compare(a.Scale, b.Scale))
}

// report returns a pose as users know it: by the pattern's centre, and with an angle in the range that they asked for.
func (m *Model) report(p backend.Pose) backend.Pose {
	center := layer(p)(m.outline.center)
	if p.X, p.Y = center.x, center.y; m.turnsRound() {
		p.Angle -= float32(360 * math.Floor((float64(p.Angle)-m.angles.Min)/360))
	}
	return p
}
