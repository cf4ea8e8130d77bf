package conformance

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane"
)

var methods = []pixlane.Method{pixlane.ZNCC, pixlane.NCC, pixlane.SqDiff}

// maskOf returns a gray8 mask of the named shape, or none for "full".
func maskOf(r *rand.Rand, shape string, size image.Point) picture {
	if shape == "full" {
		return picture{}
	}
	lone := image.Pt(r.IntN(size.X), r.IntN(size.Y))
	radius := func(x, y int) float64 {
		return math.Hypot(float64(2*x+1-size.X)/float64(size.X), float64(2*y+1-size.Y)/float64(size.Y))
	}
	inside := map[string]func(x, y int) bool{
		"disc":    func(x, y int) bool { return radius(x, y) <= 1 },
		"ring":    func(x, y int) bool { return radius(x, y) <= 1 && radius(x, y) > 0.6 },
		"island":  func(x, y int) bool { return radius(x, y) <= 0.5 },
		"random":  func(int, int) bool { return r.IntN(2) == 0 },
		"dense":   func(int, int) bool { return r.IntN(50) != 0 },
		"sparse":  func(int, int) bool { return r.IntN(20) == 0 },
		"checker": func(x, y int) bool { return (x+y)%2 == 0 },
		"rows":    func(_, y int) bool { return y%3 == 1 },
		"columns": func(x, _ int) bool { return x%3 == 1 },
		"outline": func(x, y int) bool { return x == 0 || y == 0 || x == size.X-1 || y == size.Y-1 },
		"corners": func(x, y int) bool { return x+y == 0 || x+y == size.X+size.Y-2 },
		"wedge":   func(x, y int) bool { return x*size.Y <= y*size.X },
		"pixel":   func(x, y int) bool { return image.Pt(x, y) == lone },
	}[shape]
	return painted(size, gray8, func(x, y, _ int) float64 {
		if inside(x, y) {
			return float64(1 + r.IntN(255))
		}
		return 0
	})
}

// opaque sets the alpha of every pixel, if there is one, so that all count.
func (p picture) opaque() picture {
	top := float32(min(p.whiteLevel(), 65535))
	for i := 3; i < len(p.values) && p.format.channels() == 4; i += 4 {
		p.values[i] = top
	}
	return p
}

// frameSize returns the size of frame in which a pattern has a map of the given size.
func frameSize(pattern, scores image.Point) image.Point {
	return pattern.Add(scores).Sub(image.Pt(1, 1))
}

// cutFrom returns a scene whose pattern comes from some place in the frame.
func cutFrom(r *rand.Rand, frame picture, size image.Point, shape string, method pixlane.Method) scene {
	at := image.Pt(r.IntN(frame.size.X-size.X+1), r.IntN(frame.size.Y-size.Y+1))
	return scene{frame: frame, pattern: frame.cut(at, size).opaque(), mask: maskOf(r, shape, size), method: method, copies: []image.Point{at}}
}

// firstUsable draws scenes until one has a pattern that can be scored.
func firstUsable(draw func() scene) scene {
	for range 1000 {
		if s := draw(); s.scorer().usable() {
			return s
		}
	}
	panic("the case has no usable pattern")
}

func (s scene) patternOn(t *testing.T, d *pixlane.Device) *pixlane.Pattern {
	t.Helper()
	img := storages[s.pattern.size.X%len(storages)].hold(s.pattern).Image
	p, err := d.NewPattern(img, pixlane.PatternOptions{Mask: s.mask.image(), Method: s.method, Gray: s.gray, Polarity: s.polarity})
	must(t, err)
	closeLater(t, p)
	return p
}

func (s scene) scoresOf(t *testing.T, d *pixlane.Device, p *pixlane.Pattern, rt route) picture {
	t.Helper()
	src, dst := rt.src.place(t, d, s.frame), rt.dst.place(t, d, clutter(s.mapSize(), gray32f))
	must(t, p.Scores(dst.Frame, src.Frame))
	src.unchanged(t)
	return dst.read(t)
}

// scoreMatcher returns how near to the reference a score must be.
func (s scene) scoreMatcher() matcher {
	tolerance := 1e-4
	if s.frame.format.integer() {
		tolerance = 1e-6
	}
	switch {
	case s.method == pixlane.SqDiff && s.frame.format.integer():
		return sameValue
	case s.method == pixlane.SqDiff:
		return withinShare(tolerance)
	}
	near := within(func(int, float64) float64 { return tolerance })
	return func(i int, got, want float64) bool { return near(i, got, want) && math.Abs(got) <= 1 }
}

// checkedPositions returns the whole map if that is cheap. Otherwise it returns the borders, the copies with their
// neighbours, and a sample of the rest.
func (s scene) checkedPositions(r *rand.Rand, cost int) []bool {
	const budget = 2e6
	size := s.mapSize()
	checked := make([]bool, size.X*size.Y)
	share := max(budget/float64(cost), 40) / float64(len(checked))
	for i := range checked {
		p := image.Pt(i%size.X, i/size.X)
		checked[i] = p.X == 0 || p.Y == 0 || p.X == size.X-1 || p.Y == size.Y-1 || r.Float64() < share
		for _, at := range s.copies {
			checked[i] = checked[i] || p.Sub(at).In(image.Rect(-1, -1, 2, 2))
		}
	}
	return checked
}

// verifier returns a check of a score map against the reference.
func (s scene) verifier(r *rand.Rand) func(t *testing.T, got outcome) {
	sc, want := s.scorer(), blank(s.mapSize(), gray32f)
	checked := s.checkedPositions(r, len(sc.offsets)*len(sc.pattern))
	for i, check := range checked {
		if check {
			want.values[i] = float32(sc.score(image.Pt(i%want.size.X, i/want.size.X)))
		}
	}
	ok, perfect := s.scoreMatcher(), 1.0
	if s.method == pixlane.SqDiff {
		perfect = 0
	}
	return func(t *testing.T, got outcome) {
		t.Helper()
		report(t, "scores", got.pixels.difference(want, func(i int, got, want float64) bool {
			return finite(got) && (!checked[i] || ok(i, got, want))
		}))
		for _, at := range s.copies {
			if score := got.pixels.at(at.X, at.Y, 0); score != perfect && (s.frame.format.integer() || perfect == 0) {
				t.Errorf("the exact copy at %v: got %v, want %v", at, score, perfect)
			}
		}
	}
}

func (s scene) trial(r *rand.Rand, rt route) trial {
	tr := trial{verify: s.verifier(r), run: func(t *testing.T, d *pixlane.Device) outcome {
		return outcome{pixels: s.scoresOf(t, d, s.patternOn(t, d), rt)}
	}}
	if !s.frame.format.integer() {
		tr.agree = func(t *testing.T, got, portable outcome) {
			report(t, "against the portable kernels", got.pixels.difference(portable.pixels, s.scoreMatcher()))
		}
	}
	return tr
}
