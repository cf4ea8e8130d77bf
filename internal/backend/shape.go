package backend

// A Shape is a pattern made ready for a search from coarse to fine. It never changes once made.
type Shape struct {
	Method   Method // ZNCC or Edges
	Polarity Polarity
	// Sweeps holds the fans of each sweep.
	Sweeps [][]Fan
	Stages []Stage
}

// The most that a fan has.
const (
	MaxTaps   = 384 // its spots in all planes
	MaxRank   = 12
	MaxProbes = 64
)

// A Fan is the pattern at a run of angles, as seen on the same few pixels of a canvas. Neighbouring angles are much
// alike, so all are mixtures of a few basic patterns. A window's products with those are worked out once, and are
// divided by the root of its spread under ZNCC. A probe's score is then its own mixture of them.
type Fan struct {
	Width, Height int
	Spots         []Spot
	// Basis holds the basic patterns at each spot of each plane in turn. Rank, which is 1 or a multiple of 4, says how
	// many there are. Under ZNCC each sums to 0 in every plane.
	Basis   [][MaxRank]float32
	Rank    int
	Probes  []Probe
	Outlook Outlook
}

// A Spot is a pixel of a fan.
type Spot struct{ X, Y uint16 }

// A Probe is the pattern at one angle and scale.
type Probe struct {
	// Pose is the pattern's when the fan's top-left pixel is the level's.
	Pose Pose
	// Mixture has a length of at most 1.
	Mixture [MaxRank]float32
}

// A Stage is the pattern at the sharpness of one level, as points that a pose lays on the frame.
type Stage struct {
	// Clusters holds the same points for each colour in turn. Count is the number of one colour's that have weight.
	Clusters []Cluster
	Count    int
	// Reach is the distance of the furthest sample from the centre.
	Reach float32
	Build Build
}

// A Build is what a climb has to know of a stage besides its points.
type Build struct {
	// Radius is a point's typical distance from the centre.
	Radius float32
	// A climb moves at most Stride at a time, and ends when it would move less than Tolerance.
	Stride, Tolerance float32
	// Contrast is the pattern's: the root of its spread, or the height of a typical edge.
	Contrast float32
	// An edge that is found Stray steps from its place pulls half as hard. Yield turns the pulls into a Reading's Error.
	Stray float32
	Yield [4][4]float32
}

// ClusterSize is the number of points in a cluster.
const ClusterSize = 32

// A Cluster is some points that lie close together.
type Cluster struct {
	X, Y [ClusterSize]float32 // from the point that the pattern turns about, in its pixels
	// Weights sum to 1 over a colour's points. One that only fills the cluster has 0.
	Weights [ClusterSize]float32
	// Under ZNCC, each colour's Values have a weighted mean of 0, and all together a weighted spread of 1. The weighted
	// sum of the frame's samples × Terms, divided by that of the samples × Values, is a Reading's Error.
	//
	// Under Edges, a value is the edge's height. The first two terms are a step across it, towards the light, and the
	// third is the point's weight in the fit.
	Values [ClusterSize]float32
	Terms  [4][ClusterSize]float32
}
