package backend

import "math"

// A Pose is where a pattern lies in a frame, and how well. The CUDA kernels read and write this struct as it is.
type Pose struct {
	X, Y  float64 // of the point that the pattern turns about, in the frame's pixels
	Angle float32 // in degrees, counter-clockwise as seen on screen
	Scale float32
	// Sign is −1 for a part that is light where the pattern is dark, and otherwise 1.
	Sign float32
	// Score, Visible and Contrast are those of the latest climb. Contrast is a share of the pattern's.
	Score, Visible, Contrast float32
	// Promise is the most that the part is expected to score in the frame: the least that any score so far has promised.
	// A pose is dropped when that is below a bar, so the bar decides nothing else about it.
	Promise float32
	_       float32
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

// An Outlook says what a score on some level promises.
type Outlook struct{ Seen, Unseen float32 }

// Promise rises with the score.
func (o Outlook) Promise(score float32) float32 { return score / root(o.Seen+o.Unseen*score*score) }

// Floor returns the score that promises so much.
func (o Outlook) Floor(promise float32) float32 {
	return promise * root(o.Seen/(1-o.Unseen*promise*promise))
}

// Limits bound the poses of a search. Angles that may go right round have infinite ones.
type Limits struct{ MinAngle, MaxAngle, MinScale, MaxScale float32 }

// A Leg is a climb on one stage and level.
type Leg struct {
	Stage int
	Level Level
	Rules Rules
}

// Rules steer a climb. A pose lasts through it if its promise is then at least Bar.
type Rules struct {
	Limits  Limits
	Outlook Outlook
	Bar     float32
	// A pose that ends with less than either of these promises nothing.
	MinVisible, MinContrast float32
	// Gain turns the level's samples into the units of the stage.
	Gain float32
	// Hope is how much a score may yet rise after the first reading. It halves with each.
	Hope float32
	// A climb goes back to its best score if it would end more than Slack below that.
	Slack float32
	// Readings is the most that a climb takes. With one, it only scores its pose.
	Readings int32
}

// Climb moves a pose until read finds no error in it, and gives it its score. It gives up early if the pose will not last.
func (r *Rules) Climb(p Pose, b *Build, read func(Pose) Reading) Pose {
	var best Pose
	var last [4]float32
	promise, hope, share := p.Promise, r.Hope, float32(1)
	for i := int32(1); ; i++ {
		seen := read(p)
		if p.Score, p.Visible, p.Contrast = seen.Score, seen.Visible, seen.Contrast/b.Contrast; i == 1 || p.Score > best.Score {
			best = p
		}
		if promise = min(promise, r.Outlook.Promise(best.Score+hope)); i == r.Readings || p.Score <= 0 || promise < r.Bar {
			break
		}
		// The move, in the pattern's pixels at a typical distance from its centre.
		move := [4]float32{seen.Error[0], seen.Error[1], seen.Error[2] * b.Radius, seen.Error[3] * b.Radius}
		if i > 1 {
			// What the last move left along its own line shows by how much moves fall short, or overshoot.
			share = max(0.3, min(share/max(1-share*dot(move, last)/dot(last, last), 0.1), 1.7))
		}
		share = min(share, b.Stride/root(dot(move, move)))
		next := p
		next.Angle = max(r.Limits.MinAngle, min(p.Angle-share*seen.Error[2]*(180/math.Pi), r.Limits.MaxAngle))
		next.Scale = max(r.Limits.MinScale, min(p.Scale/(1+share*seen.Error[3]), r.Limits.MaxScale))
		last = [4]float32{share * move[0], share * move[1], (p.Angle - next.Angle) * (math.Pi / 180) * b.Radius, (p.Scale/next.Scale - 1) * b.Radius}
		if !(dot(last, last) >= b.Tolerance*b.Tolerance) {
			break
		}
		cos, sin := next.Axes()
		next.X -= cos*float64(last[0]) + sin*float64(last[1])
		next.Y -= cos*float64(last[1]) - sin*float64(last[0])
		p, hope = next, hope/2
	}
	if p.Score < best.Score-r.Slack {
		p = best
	}
	if p.Promise = min(promise, r.Outlook.Promise(p.Score)); p.Visible < r.MinVisible || p.Contrast < r.MinContrast {
		p.Promise = 0
	}
	return p
}

func dot(a, b [4]float32) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
