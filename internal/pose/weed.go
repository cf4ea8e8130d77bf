package pose

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
)

// rivals is how many poses may be finished for the room that one match takes.
// Without a limit, a smooth slope of light would send every pose on it through the whole pattern.
const rivals = 16

// weed returns the poses that are worth finishing. The others would come to the same place as a more promising one,
// lie under a match that they cannot beat, or have enough better ones before them.
func (s *Search) weed(poses []backend.Pose) (kept []backend.Pose) {
	places, leaders := s.Model.newPlaces(len(poses)), s.newCrowd(min(len(poses), s.wanted))
	var followers []int
	for _, class := range byClass(poses) {
		if len(class) == 0 || backend.Class(class[0].Promise) > backend.Class(s.bar) || s.cancelled(0) {
			continue
		}
		slices.SortFunc(class, byPromise)
		for i := range class {
			p := &class[i]
			if s.cancelled(i) {
				break
			}
			if p.Promise < s.bar || !places.claim(p) {
				continue
			}
			if s.taken.find(p, func(taken *backend.Pose) bool { return taken.Score > p.Promise && s.covers(p, taken, 0.1) }) >= 0 {
				continue
			}
			leader := leaders.find(p, func(leader *backend.Pose) bool { return s.covers(p, leader, 0.1) })
			switch {
			case leader < 0:
				leaders.add(p)
				followers = append(followers, 0)
			case leaders.poses[leader].Score > p.Promise || followers[leader] == rivals:
				continue
			default:
				followers[leader]++
			}
			// Leaders may yet turn out to overlap, so there are more of them than are wanted.
			if kept = append(kept, *p); leader < 0 && len(followers) == 3*s.wanted/2 {
				s.bar = max(s.bar, min(p.Promise, slices.MaxFunc(leaders.poses, byScore).Score))
			}
		}
	}
	return kept
}

// byClass groups poses by the class of their promise, since only the first few groups may need sorting.
func byClass(poses []backend.Pose) (classes [backend.Classes][]backend.Pose) {
	var counts [backend.Classes]int
	for i := range poses {
		counts[backend.Class(poses[i].Promise)]++
	}
	room := make([]backend.Pose, len(poses))
	for i, count := range counts {
		classes[i], room = room[:0:count], room[count:]
	}
	for i := range poses {
		class := backend.Class(poses[i].Promise)
		classes[class] = append(classes[class], poses[i])
	}
	return classes
}

// choose takes the matches from all the poses that have been finished, and raises the bar if they are enough.
//
// Of those that have come to one place it keeps the most promising. That one is there at any threshold at which
// the others are, so a match's pose does not depend on the threshold.
func (s *Search) choose(found []backend.Pose) {
	slices.SortFunc(found, byPromise)
	places := s.Model.newPlaces(len(found))
	s.found = slices.DeleteFunc(found, func(p backend.Pose) bool {
		// Rounding must not hide a part that is wholly visible.
		return !places.claim(&p) || p.Score < s.Threshold || p.Visible < s.MinVisible-1e-6 || p.Contrast < s.MinContrast
	})
	slices.SortFunc(s.found, byScore)
	s.taken = s.newCrowd(min(len(found), s.wanted))
	for i := 0; i < len(s.found) && !s.cancelled(i); i++ {
		p := &s.found[i]
		if s.taken.find(p, func(taken *backend.Pose) bool { return s.covers(p, taken, 0) }) >= 0 {
			continue
		}
		if s.taken.add(p); len(s.taken.poses) == s.wanted {
			s.bar = max(s.bar, p.Score)
			return
		}
	}
}

// cancelled is for the turns of a long loop, and asks only now and then. What is left undone is never used.
func (s *Search) cancelled(turn int) bool { return turn%256 == 0 && s.queue.Cancelled() != nil }

// covers reports whether p overlaps a match by more than is allowed and a margin.
func (s *Search) covers(p, taken *backend.Pose, margin float64) bool {
	// Rounding must not make boxes that only touch, or overlap by just the limit, overlap by more.
	return s.Model.outline.overlaps(p, taken, s.MaxOverlap+margin+1e-3)
}

// apart returns how far a typical point moves from one pose to the other, in the pattern's pixels.
func (m *Model) apart(a, b *backend.Pose) float64 {
	x, y, radius := (a.X-b.X)/float64(a.Scale), (a.Y-b.Y)/float64(a.Scale), float64(m.Shape.Stages[0].Build.Radius)
	turns, growth := float64(a.Angle-b.Angle)/360, float64(b.Scale/a.Scale-1)
	turn := (turns - math.Round(turns)) * 2 * math.Pi
	return math.Sqrt(x*x + y*y + radius*radius*(turn*turn+growth*growth))
}

// places tells the poses that have come to the same place as an earlier one.
type places struct {
	crowd
	model *Model
}

func (m *Model) newPlaces(n int) places { return places{newCrowd(float64(m.limits.MaxScale), n), m} }

func (s *places) claim(p *backend.Pose) bool {
	if s.find(p, func(other *backend.Pose) bool { return s.model.apart(p, other) < 1 }) >= 0 {
		return false
	}
	s.add(p)
	return true
}

// A crowd files poses in square cells, so that one is compared only with those around it.
type crowd struct {
	poses []backend.Pose
	reach float64
	// The cells repeat every 2^bits each way. first holds 1 more than the index of each one's latest pose, and next that of the one before.
	bits        int
	first, next []int32
}

// newCrowd returns one for about n poses, which may clash up to reach apart.
func newCrowd(reach float64, n int) crowd {
	size := bits.Len(uint(n))/2 + 1
	return crowd{poses: make([]backend.Pose, 0, n), reach: reach, bits: size, first: make([]int32, 1<<(2*size)), next: make([]int32, 0, n)}
}

// newCrowd returns one for poses that may overlap.
func (s *Search) newCrowd(n int) crowd {
	return newCrowd(2*s.Model.outline.reach*float64(s.Model.limits.MaxScale), n)
}

// cell returns that of a place. One is twice the reach wide, so four hold all that is within reach of any place.
func (c *crowd) cell(x, y float64) image.Point {
	return image.Pt(int(math.Floor(x/(2*c.reach))), int(math.Floor(y/(2*c.reach))))
}

func (c *crowd) slot(cell image.Point) *int32 {
	mask := 1<<c.bits - 1
	return &c.first[cell.Y&mask<<c.bits|cell.X&mask]
}

func (c *crowd) add(p *backend.Pose) {
	slot := c.slot(c.cell(p.X, p.Y))
	c.poses, c.next = append(c.poses, *p), append(c.next, *slot)
	*slot = int32(len(c.poses))
}

// find returns the index of a pose within reach of p that clashes with it, or −1.
func (c *crowd) find(p *backend.Pose, clashes func(other *backend.Pose) bool) int {
	corner := c.cell(p.X-c.reach, p.Y-c.reach)
	for i := range 4 {
		for n := *c.slot(corner.Add(image.Pt(i%2, i/2))); n != 0; n = c.next[n-1] {
			if other := &c.poses[n-1]; math.Abs(other.X-p.X) <= c.reach && math.Abs(other.Y-p.Y) <= c.reach && clashes(other) {
				return int(n - 1)
			}
		}
	}
	return -1
}
