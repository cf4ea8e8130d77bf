package backend

import "errors"

// A Level is a frame, or one of the ever smaller copies that make its pyramid.
// Pixel x of a level that has been halved n times is centred on (x + ½) × 2ⁿ − ½ of the frame.
type Level struct {
	// Surface is the frame itself, or for a copy the gray32f plane of its first colour, which the others follow in Pix.
	Surface
	Colors int
	// Offsets holds how many bytes after the start of a pixel its sample of each colour lies.
	Offsets  [3]int
	Halvings int
}

// A Reduction makes one level from another. With as many halvings it is a copy, in float32. With one more, its size is
// half, rounded up, and its pixel x is (1, 3, 3, 1)/8 of pixels 2x−1 to 2x+2 each way, where the edge's pixels repeat.
// If that is not finite, it is the mean of those of the sixteen that are.
type Reduction struct{ Dst, Src Level }

// Reduce carries out reductions, in order.
type Reduce struct{ Reductions []Reduction }

// A Shape is a pattern made ready for a search from coarse to fine. It never changes once made.
type Shape struct {
	Colors int
	Limits Limits
	// Sweeps holds the probes of each sweep.
	Sweeps [][]Probe
	Stages []Stage
}

// MaxSpots is the most that a probe has.
const MaxSpots = 128

// A Probe is a few of the pattern's values at one angle and scale, on the pixels of a level.
type Probe struct {
	// Pose is the pattern's when the probe's top-left pixel is the level's.
	Pose          Pose
	Width, Height int
	Spots         []Spot
}

// A Spot is one pixel of a probe. Each colour's values sum to 0 over the probe, and all their squares to 1.
type Spot struct {
	X, Y   uint16
	Values [3]float32
}

// A Stage is the pattern at the sharpness of one level, as points that a pose lays on the frame.
type Stage struct {
	// Clusters holds the same points for each colour in turn. Count is the number of one colour's that count.
	Clusters []Cluster
	Count    int
	// Radius is a point's typical distance from the centre, and Reach the largest.
	Radius, Reach float32
	// A climb moves at most Stride at a time, and ends when it would move less than Tolerance.
	Stride, Tolerance float32
}

// ClusterSize is the number of points in a cluster.
const ClusterSize = 32

// A Cluster is some points that lie close together.
type Cluster struct {
	X, Y [ClusterSize]float32 // from the point that the pattern turns about, in its pixels
	// Counts is 1, or 0 for a point that only fills the cluster.
	Counts [ClusterSize]float32
	// Values are as a Spot's, so the frame's samples × Values make the numerator of the score.
	Values [ClusterSize]float32
	// The samples × Errors, divided by that numerator, make a Reading's Error.
	Errors [4][ClusterSize]float32
}

// Even is the share of the sum of a window's squares that rounding may leave as its spread when it has none.
const Even = 0x1p-17

// A Leg is a climb on one stage, which poses last through if they end at Floor or above.
type Leg struct {
	Stage int
	Level Level
	Floor float32
	// Hope is how much a score may yet rise after the first reading. It halves with each.
	Hope float32
	// Readings is the most that a climb takes. With one, it only scores its pose.
	Readings int
	// A climb goes back to its best score if it would end below Floor, or more than Slack below that score.
	Slack float32
}

// A Sweep scores some probes at every position where they fit in a level that is a copy.
// A position that scores at least Floor, which is positive, and no less than its eight neighbours, is a seed.
type Sweep struct {
	Probes int // an index of Shape.Sweeps
	Level  Level
	Floor  float32
}

// MaxSeeds is the most that a sweep may find. With more, it fails with ErrCrowded.
const MaxSeeds = 1 << 22

// ErrCrowded is for the search to put in the user's words.
var ErrCrowded = errors.New("too many seeds")

// A Locator is a shape kept on a device. Its scores are ZNCC, worked out in float32, and 0 for a window that is even or
// not finite. A climb samples its level bilinearly, and beyond the edge it finds the edge's values.
// The same call gives the same poses every time.
type Locator interface {
	// Sweep returns the seeds that last through the legs, as the last leaves them, in any order.
	Sweep(sweep Sweep, legs []Leg) ([]Pose, error)
	// Climb replaces each pose with the end of its climb.
	Climb(poses []Pose, leg Leg) error
	Close() error
}
