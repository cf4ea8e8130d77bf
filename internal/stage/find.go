package stage

import (
	"math"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/pose"
)

// The limits of a pyramid search.
const (
	maxAngle = 360
	maxScale = 10
)

// Poses holds the angles and scales of a pyramid search.
type Poses struct{ Angles, Scales pose.Range }

// NewPoses checks what a pixlane.PatternOptions says of the search. It returns nil for an exact one.
func NewPoses(search, method string, angle, scale pose.Range) (*Poses, error) {
	edges := method == "edges"
	ranged := angle != pose.Range{} || scale != pose.Range{}
	if scale == (pose.Range{}) {
		scale = pose.Range{Min: 1, Max: 1}
	}
	switch {
	case search != "" && search != "exact" && search != "pyramid":
		return nil, fault.Invalid("unknown search %q: use exact or pyramid", search)
	case search == "exact" && ranged:
		return nil, fault.Invalid("the exact search cannot turn or scale a pattern: use the pyramid search")
	case search == "exact" && edges:
		return nil, fault.Invalid("the method edges needs the pyramid search, and not the exact one")
	case search != "pyramid" && !ranged && !edges:
		return nil, nil
	case method != "" && method != "zncc" && !edges:
		return nil, fault.Invalid("the pyramid search, which angles and scales need, scores by zncc or edges, and not by %s", method)
	case !(-maxAngle <= angle.Min && angle.Min <= angle.Max && angle.Max <= min(maxAngle, angle.Min+360)):
		return nil, fault.Invalid("the angles are %v to %v; they must rise, by at most a whole turn, and lie between %d and %d degrees",
			angle.Min, angle.Max, -maxAngle, maxAngle)
	case !(1.0/maxScale <= scale.Min && scale.Min <= scale.Max && scale.Max <= maxScale):
		return nil, fault.Invalid("the scales are %v to %v; they must rise, and lie between %v and %d, where 1 is the pattern's own size",
			scale.Min, scale.Max, 1.0/maxScale, maxScale)
	}
	return &Poses{angle, scale}, nil
}

// CheckThreshold refuses a threshold that no score can have.
func CheckThreshold(threshold float32, sqdiff bool) error {
	switch {
	case math.IsNaN(float64(threshold)):
		return fault.Invalid("the threshold is not a number")
	case sqdiff && threshold < 0:
		return fault.Invalid("the threshold is %v, but sqdiff scores are never below 0", threshold)
	case !sqdiff && (threshold < -1 || threshold > 1):
		return fault.Invalid("the threshold is %v, but zncc, ncc and edges scores run from -1 to 1", threshold)
	}
	return nil
}

// Polarity checks what a pixlane.PatternOptions says of it.
func Polarity(name, method string) (backend.Polarity, error) {
	polarity, known := map[string]backend.Polarity{"": backend.Same, "same": backend.Same, "reversed": backend.Reversed, "any": backend.Either}[name]
	switch {
	case !known:
		return 0, fault.Invalid("unknown polarity %q: use same, reversed or any", name)
	case polarity != backend.Same && (method == "ncc" || method == "sqdiff"):
		return 0, fault.Invalid("the polarity %s needs the method zncc or edges, and not %s", name, method)
	}
	return polarity, nil
}
