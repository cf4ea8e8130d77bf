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
	polarity             pixlane.Polarity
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
	method   pixlane.Method
	polarity pixlane.Polarity
	frame    picture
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
	sc := scorer{method: s.method, polarity: s.polarity, frame: frame, pattern: make([][]float64, frame.format.colors())}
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
	case sc.polarity == pixlane.ReversedPolarity:
		cross = -cross
	case sc.polarity == pixlane.AnyPolarity:
		cross = math.Abs(cross)
	}
	return cross / math.Sqrt(squares) / math.Sqrt(sc.energy)
}

// contrast returns the standard deviation of a window over the pattern's.
func (sc scorer) contrast(at image.Point, gain float64) float32 {
	spread := func(values []float64) (squares float64) {
		first := values[0]
		for i := range values {
			values[i] -= first
		}
		m := mean(values)
		for _, v := range values {
			squares += (v - m) * (v - m)
		}
		return squares
	}
	var ofWindow, ofPattern float64
	for c, pattern := range sc.pattern {
		var window []float64
		for _, offset := range sc.offsets {
			window = append(window, float64(sc.frame.values[(at.Y*sc.frame.size.X+at.X)*sc.frame.samples()+c+int(offset)]))
		}
		ofWindow, ofPattern = ofWindow+spread(window), ofPattern+spread(slices.Clone(pattern))
	}
	switch {
	case ofPattern == 0:
		return 1
	case !finite(ofWindow):
		return 0
	}
	return float32(min(gain*math.Sqrt(ofWindow/ofPattern), math.MaxFloat32))
}

// selectMatches chooses from a whole score map, the slow way.
func (s scene) selectMatches(scores picture, opts pixlane.FindOptions) (matches []pixlane.Match, more bool) {
	sc, size, method := s.scorer(), s.pattern.size, s.method
	gain := s.pattern.whiteLevel() / s.frame.onDevice().whiteLevel()
	if gain == 0 || !finite(gain) {
		gain = 1
	}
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
		x, y := i%width, i/width
		contrast := sc.contrast(image.Pt(x, y), gain)
		if contrast < float32(opts.MinContrast) {
			continue
		}
		if len(matches) == limit {
			return matches, true
		}
		m := pixlane.Match{
			X: x, Y: y, CX: float64(x) + float64(size.X-1)/2, CY: float64(y) + float64(size.Y-1)/2, Scale: 1, Score: scores.values[i],
			Visible: 1, Contrast: contrast, Width: float32(size.X), Height: float32(size.Y),
		}
		shortfall := func(step image.Point) float64 {
			p := step.Add(image.Pt(x, y))
			if !p.In(bounds) || !step.In(image.Rect(-2, -2, 3, 3)) || scores.at(p.X, p.Y, 0) == math.MaxFloat32 {
				return math.Inf(1)
			}
			return float64(sign) * (float64(perfect) - scores.at(p.X, p.Y, 0))
		}
		if inside := x > 0 && y > 0 && x < width-1 && y < scores.size.Y-1; m.Score != perfect && inside {
			dx, dy := bestFit(shortfall)
			m.CX, m.CY = m.CX+dx, m.CY+dy
		} else if m.Score != perfect {
			m.AtLimit = fitsBetterOutside(shortfall)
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

// bestFit follows docs/maths.md, from the shortfall of the score at each step from a peak.
func bestFit(shortfall func(image.Point) float64) (dx, dy float64) {
	here := shortfall(image.Point{})
	bend := func(step image.Point) float64 {
		before, after := shortfall(step.Mul(-1))-here, shortfall(step)-here
		if !(before >= 0 && after >= 0) {
			return math.Inf(1)
		}
		return before + after
	}
	slope := func(step image.Point) float64 { return (shortfall(step) - shortfall(step.Mul(-1))) / 2 }
	a, b := image.Pt(1, 0), image.Pt(0, 1)
	for {
		if bend(b) < bend(a) {
			a, b = b, a
		}
		if bend(a.Sub(b)) < bend(a.Add(b)) {
			b = b.Mul(-1)
		}
		if bend(a.Add(b)) >= bend(b) {
			break
		}
		b = a.Add(b)
	}
	ka, kb, kc := bend(a), bend(b), bend(a.Add(b))
	excess, cross := (slope(a)+slope(b)-slope(a.Add(b)))/(ka+kb+kc), (kc-ka-kb)/2
	ga, gb, det := slope(a)-excess*ka, slope(b)-excess*kb, ka*kb-cross*cross
	along := []float64{(cross*gb - kb*ga) / det, (cross*ga - ka*gb) / det}
	fitted := det > 0 && math.Abs(along[0]) < 1 && math.Abs(along[1]) < 1
	for i, step := range []image.Point{a, b} {
		if !fitted {
			along[i] = -slope(step) / bend(step)
		}
		if finite(along[i]) {
			dx, dy = dx+along[i]*float64(step.X), dy+along[i]*float64(step.Y)
		}
	}
	return dx, dy
}

// fitsBetterOutside does so too, for a peak on the map's border.
func fitsBetterOutside(shortfall func(image.Point) float64) bool {
	return slices.ContainsFunc([]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}, func(in image.Point) bool {
		line := func(n int) float64 {
			var all []float64
			for i := -2; i <= 2; i++ {
				all = append(all, shortfall(image.Pt(n*in.X+i*in.Y, n*in.Y+i*in.X)))
			}
			return slices.Min(all)
		}
		here := shortfall(image.Point{})
		first, second := line(1)-here, line(2)-line(1)
		inside := here <= first/8 || finite(second) && (first <= second/2 || first >= 2*second && first >= 2*here)
		return !finite(line(-1)) && finite(line(1)) && !inside
	})
}
