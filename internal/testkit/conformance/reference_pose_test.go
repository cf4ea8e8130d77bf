package conformance

import (
	"math"

	"github.com/pixlane/pixlane"
)

// A pose is a pattern's centre, its angle in degrees counter-clockwise on screen, and its scale.
type pose struct{ x, y, angle, scale float64 }

func poseOf(m pixlane.Match) pose { return pose{m.CX, m.CY, float64(m.Angle), float64(m.Scale)} }

// from returns how far p is from q: in pixels, in degrees, and as a share of the scale.
func (p pose) from(q pose) (distance, angle, scale float64) {
	return math.Hypot(p.x-q.x, p.y-q.y), math.Abs(math.Remainder(p.angle-q.angle, 360)), math.Abs(p.scale/q.scale - 1)
}

// between interpolates bilinearly. Beyond the edge, the edge goes on.
func (p picture) between(x, y float64) (values [4]float64) {
	x, y = max(0, min(x, float64(p.size.X-1))), max(0, min(y, float64(p.size.Y-1)))
	left, top, samples := int(x), int(y), p.samples()
	right, bottom, across, down := min(left+1, p.size.X-1), min(top+1, p.size.Y-1), x-float64(left), y-float64(top)
	for c := range samples {
		at := func(x, y int) float64 { return float64(p.values[(y*p.size.X+x)*samples+c]) }
		values[c] = (at(left, top)*(1-across)+at(right, top)*across)*(1-down) + (at(left, bottom)*(1-across)+at(right, bottom)*across)*down
	}
	return values
}

func (b belt) scoreAt(at pose) float64 {
	score, _, _ := b.readAt(at)
	return score
}

// readAt returns the masked ZNCC of the pattern with the frame at a pose, over the pixels that lie in the frame, and
// their share and contrast. Both pictures have the same colours and white level.
func (b belt) readAt(at pose) (score, visible, contrast float64) {
	var count float64
	sin, cos := math.Sincos(at.angle * math.Pi / 180)
	var pattern, window [3][]float64
	for y := range b.pattern.size.Y {
		for x := range b.pattern.size.X {
			if b.mask.values != nil && b.mask.values[y*b.mask.size.X+x] == 0 {
				continue
			}
			u, v := (float64(x)-float64(b.pattern.size.X-1)/2)*at.scale, (float64(y)-float64(b.pattern.size.Y-1)/2)*at.scale
			// The y axis points down, so turning counter-clockwise takes the pattern's right-hand side up.
			across, down := at.x+u*cos+v*sin, at.y-u*sin+v*cos
			if count++; min(across, down, float64(b.frame.size.X-1)-across, float64(b.frame.size.Y-1)-down) < -0.5 {
				continue
			}
			seen := b.frame.between(across, down)
			for c := range b.pattern.format.colors() {
				pattern[c], window[c] = append(pattern[c], b.pattern.at(x, y, c)), append(window[c], seen[c])
			}
		}
	}
	var cross, own, seen float64
	for c := range pattern {
		var patternMean, windowMean float64
		for i, v := range pattern[c] {
			patternMean, windowMean = patternMean+v/float64(len(pattern[c])), windowMean+window[c][i]/float64(len(pattern[c]))
		}
		for i, v := range pattern[c] {
			p, w := v-patternMean, window[c][i]-windowMean
			cross, own, seen = cross+p*w, own+p*p, seen+w*w
		}
	}
	return cross / math.Sqrt(own*seen), float64(len(pattern[0])) / count, math.Sqrt(seen / own)
}
