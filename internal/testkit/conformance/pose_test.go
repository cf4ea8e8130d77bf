package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane"
)

var anyAngle = pixlane.Range{Min: -180, Max: 180}

// find returns the matches, placed relative to the frame.
func (b belt) find(t *testing.T, d *pixlane.Device, at placement, opts pixlane.FindOptions) (matches []pixlane.Match, more bool) {
	t.Helper()
	p, err := d.NewPattern(b.pattern.image(), pixlane.PatternOptions{
		Mask: b.mask.image(), Angle: b.angles, Scale: b.scales, Search: pixlane.Pyramid, Method: b.method, Polarity: b.polarity, AutoMask: b.autoMask,
	})
	must(t, err)
	defer func() { must(t, p.Close()) }()
	f := at.place(t, d, b.frame)
	matches, more, err = p.Find(f.Frame, opts)
	must(t, err)
	origin := f.Bounds().Min
	for i := range matches {
		m := &matches[i]
		m.X, m.Y, m.CX, m.CY = m.X-origin.X, m.Y-origin.Y, m.CX-float64(origin.X), m.CY-float64(origin.Y)
	}
	return matches, more
}

func poseTable(matches []pixlane.Match) table {
	tb := table{row: "match", columns: []string{"cx", "cy", "angle", "scale", "score", "x", "y"}}
	for _, m := range matches {
		tb.values = append(tb.values, m.CX, m.CY, float64(m.Angle), float64(m.Scale), float64(m.Score), float64(m.X), float64(m.Y))
	}
	return tb
}

func matchesIn(tb table) (matches []pixlane.Match) {
	for v := range slices.Chunk(tb.values, len(tb.columns)) {
		matches = append(matches, pixlane.Match{CX: v[0], CY: v[1], Angle: float32(v[2]), Scale: float32(v[3]), Score: float32(v[4]), X: int(v[5]), Y: int(v[6])})
	}
	return matches
}

func matchNear(matches []pixlane.Match, at pose, within float64) (pixlane.Match, bool) {
	i := slices.IndexFunc(matches, func(m pixlane.Match) bool { return math.Hypot(m.CX-at.x, m.CY-at.y) < within })
	if i < 0 {
		return pixlane.Match{}, false
	}
	return matches[i], true
}

// wantPoses checks that the matches are the poses, to within so many pixels, degrees and percent.
func wantPoses(t *testing.T, matches []pixlane.Match, poses []pose, within float64) {
	t.Helper()
	if len(matches) != len(poses) {
		t.Errorf("got %d matches, want %d: %+v", len(matches), len(poses), matches)
	}
	for _, want := range poses {
		m, found := matchNear(matches, want, 3)
		if distance, angle, scale := poseOf(m).from(want); !found || max(distance, angle, 100*scale) > within {
			t.Errorf("got %+v for the part at %+v", m, want)
		}
	}
}

// trial checks that the belt's parts are found and nothing else, and that each score is that of its pose.
func (b belt) trial(at placement, within float64) trial {
	return trial{
		run: func(t *testing.T, d *pixlane.Device) outcome {
			matches, _ := b.find(t, d, at, pixlane.FindOptions{})
			return outcome{numbers: poseTable(matches)}
		},
		verify: func(t *testing.T, got outcome) {
			matches := matchesIn(got.numbers)
			wantPoses(t, matches, b.parts, within)
			for i, m := range matches {
				if want := b.scoreAt(poseOf(m)); b.method != pixlane.Edges && math.Abs(float64(m.Score)-want) > 1e-5 {
					t.Errorf("%+v has the score %v there", m, want)
				}
				if math.Abs(float64(m.X)+float64(b.pattern.size.X-1)/2-m.CX) > 0.5 || math.Abs(float64(m.Y)+float64(b.pattern.size.Y-1)/2-m.CY) > 0.5 {
					t.Errorf("%+v has a corner that does not follow from its centre", m)
				}
				if m.Angle < float32(b.angles.Min) || m.Angle > float32(b.angles.Max) || i > 0 && m.Score > matches[i-1].Score {
					t.Errorf("%+v is out of order, or of the angles %v", m, b.angles)
				}
			}
		},
		agree: func(t *testing.T, got, portable outcome) {
			var poses []pose
			for _, m := range matchesIn(portable.numbers) {
				poses = append(poses, poseOf(m))
			}
			wantPoses(t, matchesIn(got.numbers), poses, min(within, 0.1))
		},
	}
}

func TestPosesInEveryFormat(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	for _, f := range thin(r, 3, deviceFormats) {
		plan := beltPlan{
			look: pick(r, "blots", "waves"), silhouette: pick(r, "box", "disc", "ring", "ell"), size: image.Pt(64+r.IntN(9), 64+r.IntN(9)),
			places: image.Pt(2, scaled(2, 1)), noise: 0.1, format: f,
			angles: pick(r, anyAngle, pixlane.Range{Max: 360}, pixlane.Range{Min: 150, Max: 200}, pixlane.Range{Min: 30, Max: 30}, pixlane.Range{}),
			scales: pick(r, pixlane.Range{}, pixlane.Range{Min: 0.9, Max: 1.1}, pixlane.Range{Min: 1.2, Max: 1.2}),
		}
		at := anySource(r)
		s.add(fmt.Sprintf("%v,%s,%v,%v,%v", f, plan.silhouette, plan.angles, plan.scales, at), func(r *rand.Rand) trial { return plan.draw(r).trial(at, 0.3) })
	}
	s.run(t)
}

func TestPosesAtFarScales(t *testing.T) {
	skipIfShort(t)
	var s suite
	for _, c := range []struct {
		side   int
		scales pixlane.Range
	}{{160, pixlane.Range{Min: 0.25, Max: 0.4}}, {80, pixlane.Range{Min: 0.5, Max: 2.2}}, {40, pixlane.Range{Min: 3, Max: 5}}} {
		plan := beltPlan{
			look: "waves", silhouette: "box", size: image.Pt(c.side, c.side), places: image.Pt(2, 2),
			angles: pixlane.Range{Min: -30, Max: 30}, scales: c.scales, noise: 0.05, format: gray8,
		}
		s.add(fmt.Sprint(c.scales), func(r *rand.Rand) trial { return plan.draw(r).trial(placement{}, 0.4) })
	}
	s.run(t)
}

// quarterTurn returns p turned counter-clockwise, which takes its top-right pixel to the top left.
func (p picture) quarterTurn() picture {
	return painted(image.Pt(p.size.Y, p.size.X), p.format, func(x, y, c int) float64 { return p.at(p.size.X-1-y, x, c) })
}

// pastedBelt has a pattern of noise at each right angle, one in each corner of a frame of noise.
func pastedBelt(r *rand.Rand, size image.Point, mask string, f format) belt {
	grain := func(size image.Point) picture {
		return painted(size, f, func(_, _, _ int) float64 { return float64(r.IntN(256)) }).opaque()
	}
	side := 2*max(size.X, size.Y) + 5
	b := belt{frame: grain(image.Pt(side+r.IntN(9), side)), pattern: grain(size), mask: maskOf(r, mask, size), angles: anyAngle}
	for i, part := 0, b.pattern; i < 4; i, part = i+1, part.quarterTurn() {
		at := image.Pt(i%2*(b.frame.size.X-part.size.X), i/2*(b.frame.size.Y-part.size.Y))
		b.frame.paste(at, part)
		b.parts = append(b.parts, pose{float64(at.X) + float64(part.size.X-1)/2, float64(at.Y) + float64(part.size.Y-1)/2, 90 * float64(i), 1})
	}
	return b
}

// No pyramid shows these patterns, so the search has to start on the frame itself.
func TestPatternsTooSmallOrFineForAPyramid(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	for _, c := range []struct {
		size image.Point
		mask string
	}{
		{image.Pt(7, 8), "full"}, {image.Pt(24, 2), "full"}, {image.Pt(16, 16), "disc"}, {image.Pt(17, 14), "outline"},
		{image.Pt(20, 20), "checker"}, {image.Pt(21, 21), "rows"}, {image.Pt(24, 19), "random"}, {image.Pt(40, 33), "full"},
	}[:scaled(8, 2)] {
		f := pick(r, gray8, gray16, rgb8, gray32f)
		s.add(fmt.Sprintf("%s,%s,%v", sizeName(c.size), c.mask, f), func(r *rand.Rand) trial { return pastedBelt(r, c.size, c.mask, f).trial(placement{}, 0.2) })
	}
	if !testing.Short() {
		plan := beltPlan{look: "grain", silhouette: "disc", size: image.Pt(64, 64), places: image.Pt(2, 1), angles: pixlane.Range{Min: 10, Max: 70}, noise: 0.3, format: gray8}
		s.add("grain", func(r *rand.Rand) trial { return plan.draw(r).trial(placement{}, 0.2) })
	}
	s.run(t)
}

// A survey is many belts, with the parts on them that pass the usual threshold at their true poses.
type survey struct {
	belt
	soiled bool
}

func surveyOf(i int) survey {
	r := seeded(fmt.Sprint("survey", i))
	plan := beltPlan{
		look: coarseLooks[i%len(coarseLooks)], silhouette: pick(r, "box", "disc", "ring", "ell"), places: image.Pt(4, 3),
		size:   image.Pt(64+r.IntN(3)*r.IntN(33), 64+r.IntN(3)*r.IntN(33)),
		angles: pick(r, anyAngle, anyAngle, pixlane.Range{Min: -20, Max: 35}),
		scales: pick(r, pixlane.Range{}, pixlane.Range{Min: 0.8, Max: 1.25}, pixlane.Range{Min: 0.8, Max: 1.25}, pixlane.Range{Min: 0.7, Max: 1.6}),
		noise:  between(r, 0.05, 0.5), soiled: i%2 == 1, format: gray8,
	}
	if plan.look == "gear" {
		plan.silhouette, plan.size.Y = "disc", plan.size.X
	}
	s := survey{plan.draw(r), plan.soiled}
	s.parts = slices.DeleteFunc(s.parts, func(p pose) bool { return s.scoreAt(p) < 0.8 })
	return s
}

// wantAccuracy holds the search to finding 99.5% of the parts, with errors under 0.1 pixel, 0.1° and 0.5% of scale.
// The errors are those on belts where nothing lies on the parts. The portable kernels would take too long.
func wantAccuracy(t *testing.T, belts int) {
	eachFastVariant(t, func(t *testing.T, d *pixlane.Device) {
		var sum struct {
			sync.Mutex
			parts, found, measured, scaled float64
			squares                        [3]float64
		}
		t.Run("belts", func(t *testing.T) {
			for i := range belts {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					t.Parallel()
					s := surveyOf(i)
					matches, _ := s.find(t, d, placement{}, pixlane.FindOptions{})
					sum.Lock()
					defer sum.Unlock()
					for _, part := range s.parts {
						sum.parts++
						m, found := matchNear(matches, part, 2)
						distance, angle, scale := poseOf(m).from(part)
						// Where a gear's mark is hidden, another tooth may fit better.
						if !found || angle > 2 && float64(m.Score) < s.scoreAt(part) {
							t.Logf("missed %+v, which scores %.3f", part, s.scoreAt(part))
							continue
						}
						if sum.found++; s.soiled {
							continue
						}
						sum.measured, sum.squares = sum.measured+1, [3]float64{sum.squares[0] + distance*distance, sum.squares[1] + angle*angle, sum.squares[2] + scale*scale}
						if s.scales != (pixlane.Range{}) {
							sum.scaled++
						}
					}
				})
			}
		})
		distance, angle, scale := math.Sqrt(sum.squares[0]/sum.measured), math.Sqrt(sum.squares[1]/sum.measured), 100*math.Sqrt(sum.squares[2]/sum.scaled)
		t.Logf("found %v of %v parts, with RMS errors of %.3f pixel, %.3f° and %.3f%%", sum.found, sum.parts, distance, angle, scale)
		if sum.found < 0.995*sum.parts || !(distance < 0.1 && angle < 0.1 && scale < 0.5) {
			t.Error("that is not good enough")
		}
	})
}

func TestPoseAccuracy(t *testing.T) {
	skipIfShort(t)
	wantAccuracy(t, 20)
}

func TestLongPoseAccuracy(t *testing.T) {
	skipUnlessLong(t)
	wantAccuracy(t, 400)
}

func TestRealTurnedParts(t *testing.T) {
	skipIfShort(t)
	set := func(frame, pattern string) belt {
		return belt{frame: realPicture(t, "fastest-ipm/"+frame), pattern: realPicture(t, "fastest-ipm/"+pattern), angles: anyAngle}
	}
	bearing, clips, coils := set("Src4.bmp", "Dst4.bmp"), set("Src8.bmp", "Dst8.bmp"), set("Src6.jpg", "Dst6.bmp")
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		gaps, _ := bearing.find(t, d, placement{}, pixlane.FindOptions{})
		for _, m := range gaps {
			// The gaps lie on a circle, and each points at its middle.
			x, y := m.CX-130.8, m.CY-133.5
			if _, angle, _ := poseOf(m).from(pose{angle: math.Atan2(-y, x)*180/math.Pi + 3.5}); math.Abs(math.Hypot(x, y)-104.4) > 1 || angle > 4 {
				t.Errorf("%+v is not a gap between two balls", m)
			}
		}
		if len(gaps) != 24 {
			t.Errorf("got %d gaps, want 24", len(gaps))
		}
		got, _ := clips.find(t, d, placement{}, pixlane.FindOptions{MaxOverlap: new(0.8)})
		wantPoses(t, got, []pose{{168, 344, -12, 1}, {356, 168, 26, 1}, {464, 198, 68, 1}}, 1.5)
		if got, _ = coils.find(t, d, placement{}, pixlane.FindOptions{MinVisible: 1}); len(got) != 15 {
			t.Fatalf("got %d whole coils, want 15: %+v", len(got), got)
		}
		if got, _ = coils.find(t, d, placement{}, pixlane.FindOptions{}); len(got) != 18 {
			t.Fatalf("got %d coils, want those and the 3 that touch the top: %+v", len(got), got)
		}
		if worst := got[17]; math.Abs(float64(worst.Score)-coils.scoreAt(poseOf(worst))) > 1e-5 {
			t.Errorf("%+v has the score %v there", worst, coils.scoreAt(poseOf(worst)))
		}
	})
}
