package backend

import "math"

// A Pose is where a pattern lies in a frame. The CUDA kernels read and write this struct as it is.
type Pose struct {
	X, Y  float64 // of the point that the pattern turns about, in the frame's pixels
	Angle float32 // in degrees, counter-clockwise as seen on screen
	Scale float32
	Score float32
	_     float32
}

// Axes returns the scaled cosine and sine of the pose: the pattern's point (u, v) from there lies at
// (X + cos×u + sin×v, Y − sin×u + cos×v). They are exact at right angles.
func (p Pose) Axes() (cos, sin float64) {
	quarters := math.Round(float64(p.Angle) / 90)
	sin, cos = math.Sincos((float64(p.Angle) - 90*quarters) * (math.Pi / 180))
	for range int(quarters) & 3 {
		cos, sin = -sin, cos
	}
	return cos * float64(p.Scale), sin * float64(p.Scale)
}

// Limits bound the poses of a search. Angles that may go right round have infinite ones.
type Limits struct{ MinAngle, MaxAngle, MinScale, MaxScale float32 }

// A Reading is what a stage's points make of the frame at one pose.
type Reading struct {
	Score float32
	// Error estimates how the frame's samples are displaced from the pattern's: along the pattern's x and y in its
	// pixels, by a turn in radians, and by a share of its size.
	Error [4]float32
}

// Climb moves a pose until read finds no error in it, and gives it its score.
// It gives up early if that will not reach the leg's floor.
func (s *Stage) Climb(p Pose, limits Limits, leg *Leg, read func(Pose) Reading) Pose {
	var best Pose
	var last [4]float32
	hope, share := leg.Hope, float32(1)
	for i := 1; ; i++ {
		r := read(p)
		if p.Score = r.Score; i == 1 || p.Score > best.Score {
			best = p
		}
		if i == leg.Readings || p.Score <= 0 || best.Score+hope < leg.Floor {
			break
		}
		// The move, in the pattern's pixels at a typical distance from its centre.
		move := [4]float32{r.Error[0], r.Error[1], r.Error[2] * s.Radius, r.Error[3] * s.Radius}
		if i > 1 {
			// What the last move left along its own line shows by how much moves fall short, or overshoot.
			share = max(0.3, min(share/max(1-share*dot(move, last)/dot(last, last), 0.1), 1.7))
		}
		share = min(share, s.Stride/length(move))
		next := p
		next.Angle = max(limits.MinAngle, min(p.Angle-share*r.Error[2]*(180/math.Pi), limits.MaxAngle))
		next.Scale = max(limits.MinScale, min(p.Scale/(1+share*r.Error[3]), limits.MaxScale))
		last = [4]float32{share * move[0], share * move[1], (p.Angle - next.Angle) * (math.Pi / 180) * s.Radius, (p.Scale/next.Scale - 1) * s.Radius}
		if !(length(last) >= s.Tolerance) {
			break
		}
		cos, sin := next.Axes()
		next.X -= cos*float64(last[0]) + sin*float64(last[1])
		next.Y -= cos*float64(last[1]) - sin*float64(last[0])
		p, hope = next, hope/2
	}
	if p.Score < leg.Floor || p.Score < best.Score-leg.Slack {
		return best
	}
	return p
}

func dot(a, b [4]float32) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

func length(a [4]float32) float32 { return float32(math.Sqrt(float64(dot(a, a)))) }
