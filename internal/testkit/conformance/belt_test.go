package conformance

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"

	"github.com/pixlane/pixlane"
)

// A drawing gives a shade from 0 to 1 at any point from its centre, so that it can be photographed at any pose.
type drawing func(u, v float64) float64

// A blot is an ellipse or a rectangle.
type blot struct {
	x, y, cos, sin, long, short, shade float64
	round                              bool
}

func anyBlot(r *rand.Rand, x, y, long, short float64) blot {
	sin, cos := math.Sincos(r.Float64() * math.Pi)
	return blot{x, y, cos, sin, long, short, r.Float64(), r.IntN(2) == 0}
}

func (b blot) covers(x, y float64) bool {
	u, v := ((x-b.x)*b.cos+(y-b.y)*b.sin)/b.long, ((y-b.y)*b.cos-(x-b.x)*b.sin)/b.short
	return math.Abs(u) < 1 && math.Abs(v) < 1 && (!b.round || u*u+v*v < 1)
}

func between(r *rand.Rand, low, high float64) float64 { return low + r.Float64()*(high-low) }

func blots(r *rand.Rand, side float64, count int, ground float64, restyle func(*blot)) drawing {
	all := make([]blot, count)
	for i := range all {
		all[i] = anyBlot(r, between(r, -0.45, 0.45)*side, between(r, -0.45, 0.45)*side, between(r, 0.05, 0.25)*side, between(r, 0.03, 0.12)*side)
		restyle(&all[i])
	}
	return func(u, v float64) float64 {
		for _, b := range all {
			if b.covers(u, v) {
				return b.shade
			}
		}
		return ground
	}
}

func waves(r *rand.Rand, count int, shortest, longest float64) drawing {
	all := make([][3]float64, count)
	for i := range all {
		sin, cos := math.Sincos(r.Float64() * math.Pi)
		k := 2 * math.Pi / (shortest * math.Pow(longest/shortest, r.Float64()))
		all[i] = [3]float64{k * cos, k * sin, r.Float64() * 2 * math.Pi}
	}
	return func(u, v float64) (shade float64) {
		for _, w := range all {
			shade += math.Sin(w[0]*u + w[1]*v + w[2])
		}
		return 0.5 + 0.22*shade/math.Sqrt(float64(count))
	}
}

var coarseLooks = []string{"blots", "waves", "lines", "faint", "gear"}

func drawingOf(r *rand.Rand, look string, side float64) drawing {
	switch look {
	case "waves":
		return waves(r, 16, 7, side)
	case "grain":
		return waves(r, 24, 4, 6.5)
	case "lines":
		return blots(r, side, 14, 0.85, func(b *blot) { b.long, b.short, b.shade, b.round = 2*b.long, between(r, 0.8, 1.6), 0.1, false })
	case "faint":
		return blots(r, side, 24, 0.85, func(b *blot) { b.shade = 0.75 + 0.2*b.shade })
	case "gear": // only a small mark tells one tooth from the next
		teeth, mark := float64(5+r.IntN(8)), anyBlot(r, 0.2*side, 0, 0.08*side, 0.05*side)
		return func(u, v float64) float64 {
			if radius := math.Hypot(u, v) / side; radius < 0.1 || mark.covers(u, v) || radius > 0.38+0.06*math.Sin(teeth*math.Atan2(v, u)) {
				return 0.9
			}
			return 0.2
		}
	}
	return blots(r, side, 24, 0.5, func(*blot) {})
}

var silhouettes = map[string]func(x, y float64) bool{
	"box":  func(_, _ float64) bool { return true },
	"disc": func(x, y float64) bool { return x*x+y*y <= 1 },
	"ring": func(x, y float64) bool { return x*x+y*y <= 1 && x*x+y*y > 0.12 },
	"ell":  func(x, y float64) bool { return x < 0.2 || y > -0.2 },
}

// A part is a drawing on a silhouette, in a raster that is finer than any frame.
type part struct {
	size   image.Point
	raster picture // grey or colour, then whether the part is there
}

const rasterZoom = 3

func newPart(r *rand.Rand, look, silhouette string, size image.Point, colors int) part {
	var drawings []drawing
	for range colors {
		drawings = append(drawings, drawingOf(r, look, float64(max(size.X, size.Y))))
	}
	p := part{size, blank(size.Mul(rasterZoom), format{"rgba", "32f"})}
	for y := range p.raster.size.Y {
		for x := range p.raster.size.X {
			u, v := (float64(x)+0.5)/rasterZoom-float64(size.X)/2, (float64(y)+0.5)/rasterZoom-float64(size.Y)/2
			for c, draw := range drawings {
				p.raster.pixel(x, y)[c] = float32(draw(u, v))
			}
			if silhouettes[silhouette](2*u/float64(size.X), 2*v/float64(size.Y)) {
				p.raster.pixel(x, y)[3] = 1
			}
		}
	}
	return p
}

// lay photographs the part on a picture: each pixel is the mean of what lies on it. It returns how much of each is the part.
func (p part) lay(on picture, at pose) (cover picture) {
	const rays = 3
	cover = blank(on.size, gray32f)
	reach := int(math.Hypot(float64(p.size.X), float64(p.size.Y))*at.scale/2) + 2
	sin, cos := math.Sincos(at.angle * math.Pi / 180)
	for y := max(0, int(at.y)-reach); y < min(on.size.Y, int(at.y)+reach); y++ {
		for x := max(0, int(at.x)-reach); x < min(on.size.X, int(at.x)+reach); x++ {
			var seen [4]float64
			for ray := range rays * rays {
				dx, dy := float64(x)+(float64(ray%rays)+0.5)/rays-0.5-at.x, float64(y)+(float64(ray/rays)+0.5)/rays-0.5-at.y
				u, v := (dx*cos-dy*sin)/at.scale+float64(p.size.X)/2, (dx*sin+dy*cos)/at.scale+float64(p.size.Y)/2
				if u < 0 || v < 0 || u >= float64(p.size.X) || v >= float64(p.size.Y) {
					continue
				}
				shade := p.raster.between(u*rasterZoom-0.5, v*rasterZoom-0.5)
				for c := range 3 {
					seen[c] += shade[c] * shade[3] / (rays * rays)
				}
				seen[3] += shade[3] / (rays * rays)
			}
			for c := range on.samples() {
				on.pixel(x, y)[c] = float32(seen[c] + (1-seen[3])*on.at(x, y, c))
			}
			cover.pixel(x, y)[0] = float32(seen[3])
		}
	}
	return cover
}

// A belt is a frame with parts on it at known poses.
type belt struct {
	frame, pattern, mask picture
	angles, scales       pixlane.Range
	parts                []pose
	method               pixlane.Method
	polarity             pixlane.Polarity
	autoMask             bool
}

// A beltPlan says what a belt is like.
type beltPlan struct {
	look, silhouette string
	size             image.Point // of the pattern
	places           image.Point // how many parts across and down
	angles, scales   pixlane.Range
	// noise is relative to the pattern's contrast. If soiled is set, something lies on every third part.
	noise  float64
	soiled bool
	format format
}

// draw puts parts among clutter, which includes other parts of the same kind, under light that varies by a factor of 1.7.
func (plan beltPlan) draw(r *rand.Rand) belt {
	shades := gray32f
	if plan.format.colors() == 3 {
		shades = rgb32f
	}
	wanted, other := newPart(r, plan.look, plan.silhouette, plan.size, shades.colors()), newPart(r, plan.look, plan.silhouette, plan.size, shades.colors())
	b := belt{angles: plan.angles, scales: plan.scales}
	pattern := blank(plan.size, shades)
	cover := wanted.lay(pattern, pose{float64(plan.size.X-1) / 2, float64(plan.size.Y-1) / 2, 0, 1})
	b.mask = painted(plan.size, gray8, func(x, y, _ int) float64 { return 255 * math.Floor(cover.at(x, y, 0)+1e-3) })

	scales := cmp.Or(plan.scales, pixlane.Range{Min: 1, Max: 1})
	side := float64(max(plan.size.X, plan.size.Y)) * scales.Max
	pitch := math.Hypot(float64(plan.size.X), float64(plan.size.Y))*scales.Max + 6
	frame := even(image.Pt(int(pitch*float64(plan.places.X))+r.IntN(8), int(pitch*float64(plan.places.Y))+r.IntN(8)), shades, 0.4)
	for range 40 * plan.places.X * plan.places.Y {
		frame.blot(r, r.Float64()*float64(frame.size.X), r.Float64()*float64(frame.size.Y), between(r, 0.03, 0.3)*side)
	}
	for i := range plan.places.X * plan.places.Y {
		at := pose{
			(float64(i%plan.places.X)+0.5)*pitch + between(r, -2, 2), (float64(i/plan.places.X)+0.5)*pitch + between(r, -2, 2),
			between(r, plan.angles.Min, plan.angles.Max), scales.Min * math.Pow(scales.Max/scales.Min, r.Float64()),
		}
		if i == 4 && plan.look != "gear" {
			other.lay(frame, at)
			continue
		}
		wanted.lay(frame, at)
		if b.parts = append(b.parts, at); plan.soiled && i%3 == 0 {
			frame.blot(r, at.x+between(r, -0.3, 0.3)*side, at.y+between(r, -0.3, 0.3)*side, between(r, 0.1, 0.2)*float64(plan.size.X)*at.scale)
		}
	}

	light, grain := waves(r, 2, 5*side, 12*side), plan.noise*contrastOf(pattern, b.mask)
	b.frame = frame.expose(plan.format, func(x, y int, shade float64) float64 {
		return (shade + grain*r.NormFloat64()) * (0.78 + 0.65*(light(float64(x), float64(y))-0.5))
	})
	b.pattern = pattern.expose(plan.format, func(x, y int, shade float64) float64 {
		if b.mask.at(x, y, 0) == 0 {
			return r.Float64()
		}
		return shade
	})
	return b
}

func (p picture) blot(r *rand.Rand, x, y, size float64) {
	b, shades := anyBlot(r, x, y, size, size*between(r, 0.1, 1)), [3]float32{r.Float32(), r.Float32(), r.Float32()}
	for j := max(0, int(y-1.5*size)); j < min(p.size.Y, int(y+1.5*size)); j++ {
		for i := max(0, int(x-1.5*size)); i < min(p.size.X, int(x+1.5*size)); i++ {
			if b.covers(float64(i), float64(j)) {
				copy(p.pixel(i, j), shades[:])
			}
		}
	}
}

// expose turns shades into samples. 16-bit ones are bright and use little of their range, which is hard on float32.
func (p picture) expose(f format, change func(x, y int, shade float64) float64) picture {
	return painted(p.size, f, func(x, y, c int) float64 {
		switch shade := change(x, y, p.at(x, y, min(c, p.samples()-1))); {
		case c == 3:
			return min(f.max(), 65535)
		case f.sample == "8":
			return math.Round(max(0, min(255*shade, 255)))
		case f.sample == "16":
			return math.Round(60000 + 1000*shade)
		default:
			return 1e-3 * shade
		}
	})
}

func contrastOf(p, mask picture) float64 {
	var n, sum, squares float64
	for i, counts := range mask.values {
		if v := float64(p.values[i*p.samples()]); counts != 0 {
			n, sum, squares = n+1, sum+v, squares+v*v
		}
	}
	return math.Sqrt(squares/n - sum*sum/(n*n))
}
