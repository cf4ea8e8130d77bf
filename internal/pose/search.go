package pose

import (
	"cmp"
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
	Model   *Model
	Locator backend.Locator
	// These are as in pixlane.FindOptions.
	Threshold, MinVisible, MinContrast float32
	MaxOverlap                         float64
	MaxMatches                         int
	// Gain turns the frame's samples into the pattern's units.
	Gain float64

	queue   *core.Queue
	pyramid pyramid
	// bar is the least promise that is followed up. It rises once there are as many matches as are wanted.
	bar    float32
	wanted int
	// found holds the poses that have climbed to the end, and taken the matches among them, best first.
	found []backend.Pose
	taken crowd
}

// A Match is a pose as users know it: by the pattern's centre, and with an angle in the range that they asked for.
type Match struct {
	backend.Pose
	AtLimit bool
}

// MaxSeeds is the most that a sweep may find.
const MaxSeeds = 1 << 22

// Fits reports whether the pattern fits in a frame of some size at any of its angles, at its least scale.
func (m *Model) Fits(size image.Point) bool {
	leeway := 0.0
	if m.limits.MinAngle < m.limits.MaxAngle {
		// The angle that fits best may lie between two probes.
		leeway = math.Ldexp(3, m.routes[0].halvings)
	}
	return slices.ContainsFunc(m.Shape.Sweeps[0], func(fan backend.Fan) bool {
		return slices.ContainsFunc(fan.Probes, func(probe backend.Probe) bool {
			least, most := m.outline.extent(backend.Pose{Angle: probe.Pose.Angle, Scale: m.limits.MinScale})
			return most.x-least.x-leeway < float64(size.X) && most.y-least.y-leeway < float64(size.Y)
		})
	})
}

// Run returns the matches in a frame that has the model's colours, best first, and whether MaxMatches cut the list.
// It waits for the queue.
func (s Search) Run(q *core.Queue, frame backend.Surface) (matches []Match, more bool, err error) {
	deepest := slices.MaxFunc(s.Model.routes, func(a, b route) int { return a.halvings - b.halvings }).halvings
	if s.pyramid, err = newPyramid(q, frame, max(deepest, lossless(float64(s.Model.limits.MaxScale)))); err != nil {
		return nil, false, err
	}
	// Some more are wanted than will be given, since a better match that comes later can take the place of several.
	s.queue, s.wanted = q, min(s.MaxMatches, MaxSeeds)*9/8+2
	const least, plausible = 0.1, 0.5
	// The frame's border spoils a reduced copy, so a part that sticks far out can promise a fifth less than it scores.
	lowest := max(least, s.Threshold*max(0.75, min(s.MinVisible+0.1, 1)))
	// Nearly everything passes a low threshold, so good matches are sought first. They may be enough.
	for start := max(lowest, plausible); ; {
		if err := s.seek(start); err != nil {
			return nil, false, err
		}
		if more = len(s.taken.poses) > s.MaxMatches; more || s.bar <= max(lowest, s.Threshold) {
			break
		} else if s.bar == start {
			start = lowest
		} else {
			s.wanted *= 4
		}
	}
	matches, err = s.judge(s.taken.poses[:min(len(s.taken.poses), s.MaxMatches)])
	return matches, more, err
}

// seek finds the matches that pass a bar, or at least as many of the best as are wanted.
func (s *Search) seek(bar float32) error {
	s.bar, s.found, s.taken = bar, nil, s.newCrowd(0)
	for i := range s.Model.routes {
		if err := s.follow(i); err != nil {
			return err
		}
	}
	return s.lookAround()
}

func (s *Search) gain() float64 { return s.Gain * s.Model.unit }

// follow sweeps for the seeds of a route, and takes them down to the frame in growing batches, the most promising first.
func (s *Search) follow(index int) error {
	r := &s.Model.routes[index]
	sweep := backend.Sweep{With: s.Locator, Fans: index, Margin: 2 + r.overhang[min(int(math.Ceil(9.99*float64(1-s.MinVisible))), 9)], Bar: s.bar}
	var err error
	if sweep.Canvas, err = s.pyramid.canvas(s.queue, r.halvings, sweep.Margin, float32(r.faint/s.gain())); err != nil {
		return err
	}
	for batch := (backend.Descend{With: s.Locator, Most: s.Locator.Batch()}); batch.First <= backend.Class(s.bar); {
		if batch.Seeds.Width == 0 {
			if sweep.Seeds.Surface, err = s.queue.Scratch(backend.SeedsSize(int(s.Model.seeds.Load()))); err != nil {
				return err
			}
			if err := s.queue.Run(&sweep); err != nil {
				return err
			}
		}
		batch.Seeds, batch.Last, batch.Legs = sweep.Seeds, backend.Class(s.bar), s.legs(r.rungs)
		if err := s.queue.Now(&batch); err != nil {
			return err
		}
		switch seeds := int(batch.Progress.Seeds); {
		case seeds > MaxSeeds:
			return fmt.Errorf("%w: more than %d places in the frame look like the pattern; raise the threshold, or narrow the ranges or the region",
				pixel.ErrTooLarge, MaxSeeds)
		case seeds > batch.Seeds.Room():
			s.Model.seeds.Store(int64(min(2*seeds, MaxSeeds)))
			batch.Seeds = backend.Seeds{}
			continue
		}
		if err := s.finish(batch.Poses, r.rungs[len(r.rungs)-1]); err != nil {
			return err
		}
		batch.First, batch.Most = int(batch.Progress.Next), min(6*batch.Most, int(batch.Progress.Left))
	}
	return nil
}

// legs returns the climbs on some rungs, of which the first starts from a seed.
func (s *Search) legs(rungs []rung) []backend.Leg {
	legs := make([]backend.Leg, len(rungs))
	for i, r := range rungs {
		legs[i] = s.leg(r)
	}
	legs[0].Rules.Hope = max(legs[0].Rules.Hope, 0.25)
	return legs
}

func (s *Search) leg(r rung) backend.Leg {
	rules := backend.Rules{
		Limits: s.Model.limits, Outlook: r.outlook, Bar: s.bar, Gain: float32(s.gain()),
		MinVisible: s.MinVisible - 0.2, MinContrast: s.MinContrast / 2, Hope: 0.1, Slack: 0.01, Readings: 5,
	}
	// In the frame the true pose is wanted, although the best score may lie a little off it. Noise is smoothed between
	// pixels, and a tight mask lets in less of the background when it is a little too small.
	if r.halvings == 0 {
		rules.Slack = 0.1
	}
	// Edges score alike a pixel off, and far worse two pixels off.
	if s.Model.Shape.Method == backend.Edges {
		rules.Hope, rules.Slack, rules.Readings = 0.4, 0.1, 6
	}
	if r.stage == 0 {
		rules.Readings = 10
	}
	return backend.Leg{Stage: r.stage, Level: s.pyramid[r.halvings], Rules: rules}
}

// climb takes poses through some legs.
func (s *Search) climb(poses []backend.Pose, legs ...backend.Leg) error {
	if len(poses) == 0 {
		return nil
	}
	return s.queue.Now(&backend.Climb{With: s.Locator, Poses: poses, Legs: legs})
}

// byScore and byPromise put the best first. No two poses tie, so the order in which a device gives them cannot matter.
func byScore(a, b backend.Pose) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X), cmp.Compare(a.Angle, b.Angle), cmp.Compare(a.Scale, b.Scale), cmp.Compare(b.Sign, a.Sign))
}

func byPromise(a, b backend.Pose) int {
	if a.Promise != b.Promise {
		return cmp.Compare(b.Promise, a.Promise)
	}
	return byScore(a, b)
}
