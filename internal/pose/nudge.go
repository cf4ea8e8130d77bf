package pose

import (
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// narrowly is the most by which a part's score at its true pose is expected to fall short of its best nearby.
// Noise is smoothed between pixels, and a tight mask lets in less of the background when it is a little too small.
const narrowly = 0.1

// takeNearMisses nudges the poses that just miss the threshold towards a better score, and takes those that then pass.
// A part is thus found whenever trying every pose would find it.
func (s *Search) takeNearMisses(found []backend.Pose) error {
	poses := s.weed(slices.DeleteFunc(found, func(p backend.Pose) bool { return p.Score >= s.Threshold || s.covered(p, 0) }), 0)
	var passed []backend.Pose
	for round := 0; round < 10 && len(poses) > 0; round++ {
		var tries []backend.Pose
		for _, p := range poses {
			tries = s.Model.appendNudges(tries, p)
		}
		if err := s.Locator.Climb(tries, backend.Leg{Level: s.pyramid.frame, Readings: 1}); err != nil {
			return err
		}
		each, rising := len(tries)/len(poses), poses[:0]
		for i, p := range poses {
			// Each nudge gains less than the one before.
			switch best := slices.MinFunc(tries[i*each:][:each], bestFirst); {
			case best.Score >= s.Threshold:
				passed = append(passed, best)
			case best.Score+6*(best.Score-p.Score) >= s.Threshold:
				rising = append(rising, best)
			}
		}
		poses = rising
	}
	s.take(passed, s.Threshold)
	return nil
}

// appendNudges appends the poses that lie part of a pixel from p, each way that it is free to move.
func (m *Model) appendNudges(poses []backend.Pose, p backend.Pose) []backend.Pose {
	limits := m.Shape.Limits
	for _, step := range [...]float32{-0.2, 0.2} {
		across, down, turned, sized, share := p, p, p, p, step/(m.Shape.Stages[0].Radius*p.Scale)
		across.X, down.Y = p.X+float64(step), p.Y+float64(step)
		turned.Angle = max(limits.MinAngle, min(p.Angle+share*(180/math.Pi), limits.MaxAngle))
		sized.Scale = max(limits.MinScale, min(p.Scale*(1+share), limits.MaxScale))
		poses = append(poses, across, down)
		if limits.MinAngle < limits.MaxAngle {
			poses = append(poses, turned)
		}
		if limits.MinScale < limits.MaxScale {
			poses = append(poses, sized)
		}
	}
	return poses
}
