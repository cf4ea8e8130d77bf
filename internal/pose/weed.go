package pose

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// rivals is how many poses may climb on the frame itself for the room that one match takes. Each halving allows four
// times as many, for the same work. Without a limit, a smooth slope of light would send every pose on it down to the frame.
const rivals = 16

// weed sorts poses, and drops those that need not climb a leg: they would come to the same place as a better one, have
// too many better ones around them, or lie where no match can.
func (s *Search) weed(poses []backend.Pose, leg backend.Leg) []backend.Pose {
	slices.SortFunc(poses, bestFirst)
	shape := &s.Model.Shape
	stage := &shape.Stages[leg.Stage]
	near := float64(stage.Stride * shape.Limits.MaxScale)
	kept := newCrowd(near)
	room := crowd{side: max(1, math.Sqrt(float64(shape.Stages[0].Count))*float64(shape.Limits.MinScale)*min(1, 1.25-s.MaxOverlap*1.25))}
	inRoom := map[image.Point]int{}
	return slices.DeleteFunc(poses, func(p backend.Pose) bool {
		if inRoom[room.cell(p)] >= rivals<<(2*leg.Level.Halvings) ||
			kept.has(p, func(other backend.Pose) bool { return apart(p, other, stage) < 0.5*stage.Stride }) {
			return true
		}
		if kept.add(p); !s.Model.outline.inside(p, s.size(), 4*near) || s.covered(p, 0.1) {
			return true
		}
		inRoom[room.cell(p)]++
		return false
	})
}

// covered reports whether p is a match already taken, or overlaps one by more than is allowed and a margin.
func (s *Search) covered(p backend.Pose, margin float64) bool {
	return s.taken.has(p, func(taken backend.Pose) bool {
		// Rounding must not make boxes that only touch, or overlap by just the limit, overlap by more.
		return apart(p, taken, &s.Model.Shape.Stages[0]) < 1 || s.Model.outline.overlap(p, taken) > s.MaxOverlap+margin+1e-3
	})
}

// apart returns how far a typical point of a stage moves from one pose to the other, in the pattern's pixels.
func apart(a, b backend.Pose, stage *backend.Stage) float32 {
	x, y := (a.X-b.X)/float64(a.Scale), (a.Y-b.Y)/float64(a.Scale)
	turns, growth := float64(a.Angle-b.Angle)/360, float64(b.Scale/a.Scale-1)
	turn := (turns - math.Round(turns)) * 2 * math.Pi
	return float32(math.Sqrt(x*x + y*y + float64(stage.Radius*stage.Radius)*(turn*turn+growth*growth)))
}

// A crowd holds poses in square cells, so that a pose is compared only with those within a cell's side of it.
type crowd struct {
	side  float64
	cells map[image.Point][]backend.Pose
}

func newCrowd(side float64) crowd { return crowd{side, map[image.Point][]backend.Pose{}} }

func (c crowd) cell(p backend.Pose) image.Point {
	return image.Pt(int(math.Floor(p.X/c.side)), int(math.Floor(p.Y/c.side)))
}

func (c crowd) add(p backend.Pose) { c.cells[c.cell(p)] = append(c.cells[c.cell(p)], p) }

// has reports whether a pose near p clashes with it.
func (c crowd) has(p backend.Pose, clashes func(other backend.Pose) bool) bool {
	for _, step := range [...]image.Point{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		if slices.ContainsFunc(c.cells[c.cell(p).Add(step)], clashes) {
			return true
		}
	}
	return false
}
