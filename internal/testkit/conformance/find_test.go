package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane"
)

// matchTable has a row for each match, placed relative to origin, and a last row that tells whether there are more.
func matchTable(matches []pixlane.Match, more bool, origin image.Point) table {
	tb := table{row: "match", columns: matchColumns}
	for _, m := range matches {
		atLimit := map[bool]float64{true: 1}[m.AtLimit]
		tb.values = append(tb.values,
			float64(m.X-origin.X), float64(m.Y-origin.Y), m.CX-float64(origin.X), m.CY-float64(origin.Y), float64(m.Score),
			float64(m.Visible), float64(m.Contrast), float64(m.Width), float64(m.Height), atLimit)
	}
	if more {
		tb.values = append(tb.values, slices.Repeat([]float64{-1}, len(matchColumns))...)
	}
	return tb
}

var matchColumns = []string{"x", "y", "cx", "cy", "score", "visible", "contrast", "width", "height", "at_limit"}

var nearCenters = within(func(i int, want float64) float64 {
	switch matchColumns[i%len(matchColumns)] {
	case "cx", "cy":
		return 1e-6
	case "contrast":
		return 1e-6 * math.Abs(want)
	}
	return 0
})

// findTrial checks the scores against the reference, and the matches against a plain selection from those scores.
func (s scene) findTrial(r *rand.Rand, at placement, opts pixlane.FindOptions) trial {
	tr := s.trial(r, route{})
	verifyScores := tr.verify
	tr.run = func(t *testing.T, d *pixlane.Device) outcome {
		p, f := s.patternOn(t, d), at.place(t, d, s.frame)
		matches, more, err := p.Find(f.Frame, opts)
		must(t, err)
		return outcome{s.scoresOf(t, d, p, route{src: at}), matchTable(matches, more, f.Bounds().Min)}
	}
	tr.verify = func(t *testing.T, got outcome) {
		verifyScores(t, got)
		want, more := s.selectMatches(got.pixels, opts)
		report(t, "matches (a row of -1 stands for more)", got.numbers.difference(matchTable(want, more, image.Point{}), nearCenters))
	}
	return tr
}

func (s *suite) addFind(name string, opts pixlane.FindOptions, draw func(r *rand.Rand) scene) {
	if opts.Threshold != nil {
		name += fmt.Sprintf(",threshold=%v", *opts.Threshold)
	}
	if opts.MaxOverlap != nil {
		name += fmt.Sprintf(",overlap=%v", *opts.MaxOverlap)
	}
	if opts.MinContrast != 0 {
		name += fmt.Sprintf(",contrast=%v", opts.MinContrast)
	}
	at := anySource(seeded(name))
	s.add(fmt.Sprintf("%s,most=%d,%v", name, opts.MaxMatches, at), func(r *rand.Rand) trial {
		return firstUsable(func() scene { return draw(r) }).findTrial(r, at, opts)
	})
}

var overlaps = []float64{0, 0.1, 0.25, 0.5, 0.75, 0.99, 1}

// anything is a threshold that every score passes.
func anything(method pixlane.Method) *float64 {
	if method == pixlane.SqDiff {
		return new(math.Inf(1))
	}
	return new(-1.0)
}

// scattered returns a scene with copies of the pattern, exact and spoilt, some of them in the frame's corners.
func scattered(r *rand.Rand, f format, method pixlane.Method, size, scores image.Point) scene {
	sc := cutFrom(r, noise(r, frameSize(size, scores), f), size, pick(r, "full", "disc", "random"), method)
	sc.copies = nil
	for range 8 {
		spoilt := sc.pattern.clone()
		spoilt.sprinkle(r, r.IntN(1+len(spoilt.values)/8), 0, 100)
		sc.frame.paste(image.Pt(pick(r, 0, scores.X-1, r.IntN(scores.X), r.IntN(scores.X)), pick(r, 0, scores.Y-1, r.IntN(scores.Y))), spoilt)
	}
	return sc
}

func TestFind(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	for _, f := range thin(r, 6, deviceFormats) {
		for _, method := range methods {
			size := image.Pt(3+r.IntN(14), 3+r.IntN(14))
			opts := pixlane.FindOptions{Threshold: anything(method), MaxOverlap: new(pick(r, overlaps...)), MaxMatches: pick(r, 1, 5, 0, math.MaxInt)}
			for _, opts := range thin(r, 1, []pixlane.FindOptions{{}, opts}) {
				scores := pick(r, pick(r, smallSizes...), scaled(image.Pt(150, 70), image.Pt(40, 20)))
				s.addFind(fmt.Sprintf("%v,%s,%s,map=%s", f, method, sizeName(size), sizeName(scores)), opts, func(r *rand.Rand) scene {
					return scattered(r, f, method, size, scores)
				})
			}
		}
	}
	for _, size := range scaled([]image.Point{{32, 32}, {64, 64}, {128, 128}, {240, 230}}, nil) {
		for _, f := range []format{gray8, gray16} {
			s.addFind(fmt.Sprintf("%v,%s", f, sizeName(size)), pixlane.FindOptions{Threshold: new(0.0), MaxOverlap: new(0.9)}, func(r *rand.Rand) scene {
				return scattered(r, f, pixlane.ZNCC, size, image.Pt(70, 37))
			})
		}
	}
	for _, method := range methods {
		s.addFind("nonfinite,"+string(method), pixlane.FindOptions{Threshold: anything(method), MaxMatches: 1000}, func(r *rand.Rand) scene {
			sc := scattered(r, gray32f, method, image.Pt(5, 4), image.Pt(40, 20))
			sc.frame.sprinkle(r, 10, nan, inf)
			return sc
		})
	}
	s.run(t)
}

// Frames of very few values give maps full of ties, in which the order of selection decides everything.
func TestFindTies(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	for i := range scaled(90, 6) {
		method, size, scores := methods[i%3], image.Pt(2+r.IntN(3), 1+r.IntN(3)), image.Pt(1+r.IntN(90), 1+r.IntN(scaled(70, 20)))
		opts := pixlane.FindOptions{
			Threshold: pick(r, anything(method), new(0.0), new(0.5), new(1.0)), MaxOverlap: new(overlaps[i%len(overlaps)]),
			MaxMatches: pick(r, 1, 2, 100, 1023, 1024, 1025, 1<<20),
		}
		s.addFind(fmt.Sprintf("%s,%s,map=%s", method, sizeName(size), sizeName(scores)), opts, func(r *rand.Rand) scene {
			oneIn := pick(r, 2, 8)
			frame := painted(frameSize(size, scores), gray8, func(_, _, _ int) float64 { return float64(r.IntN(oneIn) / (oneIn - 1)) })
			return cutFrom(r, frame, size, "full", method)
		})
	}
	s.run(t)
}

// manyPeaks adds maps with far more peaks than one search of a device can return.
func (s *suite) manyPeaks(scores image.Point, overlaps []float64) {
	size := image.Pt(4, 3)
	for _, overlap := range overlaps {
		for _, most := range []int{0, math.MaxInt} {
			opts := pixlane.FindOptions{Threshold: anything(pixlane.SqDiff), MaxOverlap: &overlap, MaxMatches: most}
			s.addFind("plateau", opts, func(r *rand.Rand) scene {
				return cutFrom(r, even(frameSize(size, scores), gray8, 9), size, "full", pixlane.SqDiff)
			})
		}
		opts := pixlane.FindOptions{Threshold: anything(pixlane.ZNCC), MaxOverlap: &overlap, MaxMatches: scores.X * scores.Y / 40}
		s.addFind("noise", opts, func(r *rand.Rand) scene {
			return cutFrom(r, noise(r, frameSize(size, scores), gray8), size, "full", pixlane.ZNCC)
		})
	}
	// The peaks that a device meets first are the worst ones.
	s.addFind("best-last", pixlane.FindOptions{Threshold: anything(pixlane.SqDiff), MaxMatches: 3000}, func(*rand.Rand) scene {
		frame := painted(scores, gray16, func(x, y, _ int) float64 { return float64(60000 - y/2*20 - x/64 + (x|y)&1*5000) })
		return scene{frame: frame, pattern: blank(image.Pt(1, 1), gray16), method: pixlane.SqDiff}
	})
}

func TestFindManyPeaks(t *testing.T) {
	var s suite
	s.manyPeaks(scaled(image.Pt(301, 150), image.Pt(90, 50)), scaled(overlaps, []float64{0.25, 1}))
	s.run(t)
}
