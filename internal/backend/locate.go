package backend

import (
	"unsafe"

	"github.com/pixlane/pixlane/pixel"
)

// A Locator is a shape kept on a device. Its scores are worked out in float32, and the same kernel gives the same
// poses every time, though not in the same order.
type Locator interface {
	// Batch is how many seeds it takes to keep the device busy.
	Batch() int
	Close() error
}

// Sweep scores the probes of some fans at every position where they fit on a canvas, and keeps the seeds.
//
// A seed scores better than the four neighbours that come before it, no worse than the other four, and at most
// AngleSlack worse than the probes on either side. Its promise is that of its score over Shelter, and is at least Bar.
type Sweep struct {
	With   Locator
	Fans   int // an index of Shape.Sweeps
	Canvas Level
	Margin int
	Bar    float32
	Seeds  Seeds
}

// AngleSlack lets every angle of a part that is nearly round be a seed, since only a sharper level can tell them apart.
const AngleSlack = 0.02

// Within returns the share of a fan's side that lies within the margins of a canvas's side, when it starts at some pixel.
func Within(start, side, canvas, margin int) float32 {
	return float32(max(0, min(start+side, canvas-margin)-max(start, margin))) / float32(side)
}

// Shelter returns the share of its score that a part is expected to keep when only a share of its fan lies in the frame.
func Shelter(within float32) float32 { return (1 + within) / 2 }

// Seeds is memory on a device, which holds a Census and then poses in no order.
type Seeds struct{ Surface }

// A Census counts the seeds in all, and by their Class. It goes on counting when there is no more room.
type Census struct {
	Count   uint32
	Classes [Classes]uint32
}

// Classes is the number of those.
const Classes = 255

// Class sorts promises, the best first.
func Class(promise float32) int { return int(max(0, min((1.27-promise)*200, Classes-1))) }

const censusSize, poseSize = int(unsafe.Sizeof(Census{})), int(unsafe.Sizeof(Pose{}))

// SeedsSize returns the size of a surface with room for so many seeds.
func SeedsSize(room int) (width, height int, format pixel.Format) {
	const row = 1 << 16
	return row, (censusSize + room*poseSize + row - 1) / row, pixel.Gray8
}

// Room returns how many seeds fit.
func (s Seeds) Room() int { return (s.Width*s.Height - censusSize) / poseSize }

// Descend takes a batch of seeds through some legs.
type Descend struct {
	With  Locator
	Seeds Seeds
	// The batch is the seeds of the classes from First to Last, or of as many of those as have no more than Most.
	First, Last, Most int
	Legs              []Leg

	// Poses receives those that last through the legs, and Progress says how far the batch went.
	Poses    []Pose
	Progress Progress
}

// Progress holds the count of a Census, the first class after a batch, and the number of seeds from there to the last.
type Progress struct{ Seeds, Next, Left uint32 }

// Batch returns the progress that a Descend makes.
func (c *Census) Batch(first, last, most int) Progress {
	p := Progress{Seeds: c.Count, Next: uint32(first)}
	for _, count := range c.Classes[first : last+1] {
		if most -= int(count); most >= 0 {
			p.Next++
		} else {
			p.Left += count
		}
	}
	return p
}

// Climb replaces each pose with its end after some legs, or after the first that it does not last through.
type Climb struct {
	With  Locator
	Poses []Pose
	Legs  []Leg
}
