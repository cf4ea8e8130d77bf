package pose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// narrowly is the most by which a part's score at its true pose is expected to fall short of its best nearby.
// Noise is smoothed between pixels, and a tight mask lets in less of the background when it is a little too small.
const narrowly = 0.1

// rescore gives poses their scores in the frame.
func (s *Search) rescore(poses []backend.Pose) error {
	if len(poses) == 0 {
		return nil
	}
	return s.Locator.Climb(poses, backend.Leg{Level: s.pyramid.frame, Readings: 1})
}

// refit fits the parts that are much larger than the pattern on their lossless level. In the frame the pattern's points
// lie pixels apart, and a sharp edge can move between two of them unseen.
func (s *Search) refit(found []backend.Pose) error {
	slices.SortFunc(found, func(a, b backend.Pose) int { return cmp.Compare(a.Scale, b.Scale) })
	for len(found) > 0 {
		halvings, n := lossless(float64(found[0].Scale)), 1
		for n < len(found) && lossless(float64(found[n].Scale)) == halvings {
			n++
		}
		if halvings > 0 {
			leg := backend.Leg{Level: s.pyramid.level(halvings), Readings: 6, Slack: narrowly}
			if err := cmp.Or(s.Locator.Climb(found[:n], leg), s.rescore(found[:n])); err != nil {
				return err
			}
		}
		found = found[n:]
	}
	return nil
}

// snap gives an exact copy of the pattern its exact pose and a score of 1, which a climb only comes near.
func (s *Search) snap(found []backend.Pose) error {
	limits := s.Model.Shape.Limits
	var snapped []backend.Pose
	var owners []int
	for i, p := range found {
		whole := backend.Pose{Angle: 90*float32(math.Round(float64(p.Angle)/90)) + 0, Scale: 1}
		pixel := layer(whole)(s.Model.outline.hull[0])
		whole.X, whole.Y = math.Round(p.X+pixel.x)-pixel.x, math.Round(p.Y+pixel.y)-pixel.y
		allowed := limits.MinAngle <= whole.Angle && whole.Angle <= limits.MaxAngle && limits.MinScale <= 1 && 1 <= limits.MaxScale
		if allowed && p.Score > 0.99 && apart(whole, p, &s.Model.Shape.Stages[0]) < 0.1 {
			snapped, owners = append(snapped, whole), append(owners, i)
		}
	}
	err := s.rescore(snapped)
	for i, p := range snapped {
		if p.Score >= 1-5e-6 {
			p.Score = 1
			found[owners[i]] = p
		}
	}
	return err
}

// takeNearMisses nudges the poses that just miss the threshold towards a better score, and takes those that then pass,
// as they would if every pose were tried.
func (s *Search) takeNearMisses(found []backend.Pose) error {
	const shortest, longest, rounds = 0.2, 0.8, 8
	poses := s.weed(slices.DeleteFunc(found, func(p backend.Pose) bool { return p.Score >= s.Threshold || s.covered(p, 0) }), backend.Leg{})
	steps := slices.Repeat([]float32{shortest}, len(poses))
	var passed []backend.Pose
	for round := 0; round < rounds && len(poses) > 0; round++ {
		var tries []backend.Pose
		for i, p := range poses {
			tries = s.Model.appendNudges(tries, p, steps[i])
		}
		if err := s.rescore(tries); err != nil {
			return err
		}
		each, going := len(tries)/len(poses), 0
		for i, p := range poses {
			switch best := slices.MinFunc(tries[i*each:][:each], bestFirst); {
			case best.Score >= s.Threshold:
				passed = append(passed, best)
			// The slope lessens towards the top, which is within a couple of pixels.
			case best.Score+(best.Score-p.Score)*2/steps[i] >= s.Threshold:
				poses[going], steps[going], going = best, min(2*steps[i], longest), going+1
			case steps[i] > shortest:
				poses[going], steps[going], going = p, shortest, going+1
			}
		}
		poses = poses[:going]
	}
	s.take(passed, s.Threshold)
	return nil
}

// appendNudges appends the poses that lie so many pixels from p, each way that it is free to move.
func (m *Model) appendNudges(poses []backend.Pose, p backend.Pose, pixels float32) []backend.Pose {
	limits := m.Shape.Limits
	for _, step := range [...]float32{-pixels, pixels} {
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
