package calibrate

import (
	"cmp"
	"math"
	"strings"

	"github.com/pixlane/pixlane/internal/fault"
)

// A Shot is what is known of how a frame was taken, and of what was done to it. What is not known is zero.
type Shot struct {
	Name     string  `json:"-"`
	Exposure float64 `json:"exposure,omitempty"`
	Binning  [2]int  `json:"binning,omitzero"`
	Filter   string  `json:"filter,omitempty"`
	Less     Removed `json:"less,omitempty"`
	// Kind is that of an imageio.Shot. Unlit is set for what is, or serves as, a bias or a dark.
	Kind  string `json:"-"`
	Unlit bool   `json:"-"`
	// Master is set if it was made of several frames. Unsure is if it may have had more subtracted than Less says.
	Master, Unsure bool `json:"-"`
	// Camera has the values of the cards that a dark should share with its frames.
	Camera [2]string `json:"-"`
}

// Removed says what has been subtracted from a frame already.
type Removed string

// What can be subtracted. A dark never is without the bias.
const (
	Nothing     Removed = ""
	Bias        Removed = "bias"
	BiasAndDark Removed = "bias and dark"
)

// Clash returns why two frames cannot be from one setting of the camera, if so.
func (s Shot) Clash(other Shot) error {
	switch {
	case s.Binning != other.Binning && s.Binning != [2]int{} && other.Binning != [2]int{}:
		return fault.New(fault.ErrMismatch, "it is binned %dx%d, but %s is binned %dx%d; use frames of one binning",
			s.Binning[0], s.Binning[1], other.Name, other.Binning[0], other.Binning[1])
	case !s.Unlit && !other.Unlit && s.Filter != "" && other.Filter != "" && !SameFilter(s.Filter, other.Filter):
		return fault.New(fault.ErrMismatch, "it has the filter %s, but %s has the filter %s; use frames of one filter", s.Filter, other.Name, other.Filter)
	}
	return nil
}

// SameFilter minds the case of a single letter, since r and R are different bands.
func SameFilter(a, b string) bool { return a == b || len(a) > 1 && strings.EqualFold(a, b) }

// joins returns why a frame cannot be combined with another, if so.
func (s Shot) joins(other Shot) error {
	switch err := s.Clash(other); {
	case err != nil:
		return err
	case s.Kind != other.Kind && s.Kind != "" && other.Kind != "":
		return fault.New(fault.ErrMismatch, "it is a %s frame, but %s is a %s frame; use frames of one kind", s.Kind, other.Name, other.Kind)
	case s.Less != other.Less:
		return fault.New(fault.ErrMismatch, "it has had %s subtracted, but %s has had %s subtracted; leave out any master frames",
			cmp.Or(s.Less, "nothing"), other.Name, cmp.Or(other.Less, "nothing"))
	case s.Master && !other.Master:
		return fault.New(fault.ErrMismatch, "it is a master frame, but %s is not; leave out one kind or the other", other.Name)
	case other.Master && !s.Master:
		return fault.New(fault.ErrMismatch, "it is not a master frame, but %s is one; leave out one kind or the other", other.Name)
	case s.Unlit && other.Unlit && ExposuresDiffer(s.Exposure, other.Exposure):
		return fault.New(fault.ErrMismatch, "it was exposed for %g s, but %s for %g s; use darks of one exposure", s.Exposure, other.Name, other.Exposure)
	}
	return nil
}

// ExposuresDiffer reports whether two exposures are known, and further apart than a shutter's timing explains.
func ExposuresDiffer(a, b float64) bool {
	return a > 0 && b > 0 && math.Abs(a-b) > max(0.01*a, 0.01*b, 0.001)
}
