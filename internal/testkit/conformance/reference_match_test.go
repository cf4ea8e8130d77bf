package conformance

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane"
)

// A scene is a frame and what is looked for in it.
type scene struct {
	frame, pattern, mask picture
	method               pixlane.Method
	gray                 bool
	// copies are positions where the frame holds the pattern's very pixels.
	copies []image.Point
}

func (s scene) mapSize() image.Point { return s.frame.size.Sub(s.pattern.size).Add(image.Pt(1, 1)) }

// luma returns BT.601 luma in the picture's own sample type.
func (p picture) luma() picture {
	if p.format.layout == "gray" {
		return p
	}
	return painted(p.size, format{"gray", p.onDevice().format.sample}, func(x, y, _ int) float64 {
		v := (299*p.at(x, y, 0) + 587*p.at(x, y, 1) + 114*p.at(x, y, 2)) / 1000
		if p.format.integer() {
			return math.Round(v)
		}
		return v
	})
}

func (p picture) halfOpaque(x, y int) bool {
	opaque := p.whiteLevel()
	if !finite(opaque) {
		opaque = 1
	}
	return p.format.channels() < 4 || p.at(x, y, 3) >= opaque/2
}

func (s scene) counts(x, y int) bool {
	if s.mask.values == nil {
		return s.pattern.halfOpaque(x, y)
	}
	colors := s.mask.pixel(x, y)[:s.mask.format.colors()]
	return slices.ContainsFunc(colors, func(v float32) bool { return v != 0 }) && s.mask.halfOpaque(x, y)
}

// A scorer computes scores straight from their definitions.
type scorer struct {
	method pixlane.Method
	frame  picture
	// offsets lead from a window's first sample to each pixel that counts, and pattern holds each channel's values there.
	offsets []int32
	pattern [][]float64
	energy  float64
}

func (s scene) scorer() scorer {
	frame, pattern := s.frame, s.pattern
	if s.gray || frame.format.colors() != pattern.format.colors() {
		frame, pattern = frame.luma(), pattern.luma()
	}
	sc := scorer{method: s.method, frame: frame, pattern: make([][]float64, frame.format.colors())}
	for y := range pattern.size.Y {
		for x := range pattern.size.X {
			if s.counts(x, y) {
				sc.offsets = append(sc.offsets, int32((y*frame.size.X+x)*frame.samples()))
				for c := range sc.pattern {
					sc.pattern[c] = append(sc.pattern[c], pattern.at(x, y, c))
				}
			}
		}
	}
	for _, values := range sc.pattern {
		var m float64
		if s.method == pixlane.ZNCC {
			m = mean(values)
		}
		for i := range values {
			values[i] -= m
			sc.energy += values[i] * values[i]
		}
	}
	return sc
}

// usable reports whether the pattern can be scored at all.
func (sc scorer) usable() bool {
	return len(sc.offsets) > 0 && (sc.method == pixlane.SqDiff || sc.energy > 0)
}

func (sc scorer) score(at image.Point) float64 {
	var cross, squares float64
	for c, pattern := range sc.pattern {
		window := sc.frame.values[(at.Y*sc.frame.size.X+at.X)*sc.frame.samples()+c:]
		if sc.method == pixlane.SqDiff {
			for i, offset := range sc.offsets {
				d := float64(window[offset]) - pattern[i]
				squares += d * d
			}
			continue
		}
		var m float64
		if sc.method == pixlane.ZNCC {
			for _, offset := range sc.offsets {
				m += float64(window[offset])
			}
			m /= float64(len(sc.offsets))
		}
		for i, offset := range sc.offsets {
			v := float64(window[offset]) - m
			cross += v * pattern[i]
			squares += v * v
		}
	}
	switch {
	case sc.method == pixlane.SqDiff && squares <= math.MaxFloat32:
		return squares
	case sc.method == pixlane.SqDiff:
		return math.MaxFloat32
	case squares == 0 || !finite(squares):
		return 0
	}
	return cross / math.Sqrt(squares) / math.Sqrt(sc.energy)
}

// selectMatches chooses from a whole score map, the slow way.
func selectMatches(scores picture, size image.Point, method pixlane.Method, opts pixlane.FindOptions) (matches []pixlane.Match, more bool) {
	sign, perfect, threshold, overlap, limit := float32(1), float32(1), float32(0.8), 0.25, cmp.Or(opts.MaxMatches, 100)
	if method == pixlane.SqDiff {
		sign, perfect, threshold = -1, 0, inf
	}
	if opts.Threshold != nil {
		threshold = float32(*opts.Threshold)
	}
	if opts.MaxOverlap != nil {
		overlap = *opts.MaxOverlap
	}
	width, bounds := scores.size.X, image.Rectangle{Max: scores.size}
	around := func(i int, reach image.Point, visit func(j, dx, dy int)) {
		p := image.Pt(i%width, i/width)
		r := image.Rectangle{p.Sub(reach), p.Add(reach).Add(image.Pt(1, 1))}.Intersect(bounds)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				visit(y*width+x, max(x-p.X, p.X-x), max(y-p.Y, p.Y-y))
			}
		}
	}
	var peaks []int
	for i, v := range scores.values {
		peak := sign*v >= sign*threshold
		if peak {
			around(i, image.Pt(1, 1), func(j, _, _ int) { peak = peak && sign*v >= sign*scores.values[j] })
		}
		if peak {
			peaks = append(peaks, i)
		}
	}
	slices.SortFunc(peaks, func(i, j int) int { return cmp.Or(cmp.Compare(sign*scores.values[j], sign*scores.values[i]), i-j) })

	covered := make([]bool, len(scores.values))
	for _, i := range peaks {
		if covered[i] {
			continue
		}
		if len(matches) == limit {
			return matches, true
		}
		x, y := i%width, i/width
		m := pixlane.Match{X: x, Y: y, CX: float64(x) + float64(size.X-1)/2, CY: float64(y) + float64(size.Y-1)/2, Scale: 1, Score: scores.values[i]}
		if x > 0 && y > 0 && x < width-1 && y < scores.size.Y-1 && m.Score != perfect {
			m.CX += parabolaVertex(scores.at(x-1, y, 0), scores.at(x, y, 0), scores.at(x+1, y, 0))
			m.CY += parabolaVertex(scores.at(x, y-1, 0), scores.at(x, y, 0), scores.at(x, y+1, 0))
		}
		if matches = append(matches, m); method == pixlane.SqDiff && opts.Threshold == nil {
			break
		}
		if overlap < 1 {
			around(i, size, func(j, dx, dy int) {
				covered[j] = covered[j] || float64((size.X-dx)*(size.Y-dy))/float64(size.X*size.Y) > overlap
			})
		}
	}
	return matches, false
}

func parabolaVertex(before, middle, after float64) float64 {
	curvature := before - 2*middle + after
	if curvature == 0 || max(before, after) == math.MaxFloat32 {
		return 0
	}
	return (before - after) / (2 * curvature)
}
