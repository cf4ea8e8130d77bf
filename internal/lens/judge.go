package lens

import (
	"errors"
	"fmt"
	"math"

	"github.com/pixlane/pixlane/internal/geom"
)

const (
	tiltAdvice        = "with the board tilted by 20 to 45 degrees in different directions"
	telecentricAdvice = `. A telecentric lens has no focal length to find, and needs only "calibrate plane"`
)

// Loose reports whether an RMS error is more than a flat board and a fitting model leave in frames of the lens's size.
func (l Lens) Loose(rms float64) bool { return rms > max(0.5, float64(max(l.Width, l.Height))/1500) }

// judge refuses a fit that the views do not fix, and warns of one that they fix badly. A small error shows neither.
func (b bundle) judge() (warnings []string, err error) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	tilt, spread := b.tilts()
	doubt := b.doubt()
	switch {
	case math.IsInf(b.total(), 0):
		return nil, errors.New("no lens fits these views; check that they are all from one camera, and that the board is flat")
	case spread < 8 && tilt < 8:
		return nil, errors.New("the board is square to the camera in every view, so the focal length cannot be found; take views " + tiltAdvice + telecentricAdvice)
	case spread < 8:
		return nil, errors.New("the board faces the same way in every view, so the focal length cannot be found; take views " + tiltAdvice)
	case !(doubt < 0.1):
		return nil, errors.New("the views show too little perspective to find the focal length; take more, " + tiltAdvice + telecentricAdvice)
	case doubt > 0.01:
		warn("the focal length is known only to %.1f%%; add views %s", 100*doubt, tiltAdvice)
	case spread < 20:
		warn("the board's tilt differs by only %.0f degrees between the views; add some %s", spread, tiltAdvice)
	}
	if len(b.shots) < 6 {
		warn("there are only %d views, so the lens may be worse than its error says; take 10 or more", len(b.shots))
	}
	if b.lens.Loose(b.rms()) {
		warn("an error of %.2f pixels is large; the board may be bent or blurred, or the lens a fisheye, which the model does not fit", b.rms())
	}
	if !b.lens.whole() {
		warn("the model does not hold in the frame's corners, where positions get no millimetres; add views with the board there")
	}
	if share := b.covered(); share < 0.3 {
		warn("the views cover only %.0f%% of the frame, and outside that the distortion is a guess; add some near its edges and corners", 100*share)
	}
	return warnings, nil
}

// tilts returns the largest angle between a board and the sensor, and the largest between two boards, in degrees.
func (b bundle) tilts() (tilt, spread float64) {
	angle := func(v, w vector) float64 { return math.Acos(min(math.Abs(v.dot(w)), 1)) * 180 / math.Pi }
	for i, s := range b.shots {
		tilt = max(tilt, angle(s.pose.facing(), vector{0, 0, 1}))
		for _, other := range b.shots[:i] {
			spread = max(spread, angle(s.pose.facing(), other.pose.facing()))
		}
	}
	return tilt, spread
}

// covered returns the share of the frame that the box around all the corners takes.
func (b bundle) covered() float64 {
	low, high := b.shots[0].corners[0], b.shots[0].corners[0]
	for _, s := range b.shots {
		for _, p := range s.corners {
			low, high = geom.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, geom.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
		}
	}
	return (high.X - low.X) * (high.Y - low.Y) / float64(b.lens.Width*b.lens.Height)
}
