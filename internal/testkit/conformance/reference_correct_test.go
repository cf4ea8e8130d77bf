package conformance

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// A calibration is the inputs of a flat-field correction.
type calibration struct {
	flats, darks, flatDarks []picture
	median                  bool
	badPixels               picture
	bayer                   string
	offset                  float64
	transmission, repair    bool
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

func median(values []float64) float64 {
	if slices.ContainsFunc(values, math.IsNaN) {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (c calibration) combine(frames []picture, x, y, channel int) float64 {
	switch len(frames) {
	case 0:
		return 0
	case 1:
		return frames[0].at(x, y, channel)
	}
	var values []float64
	for _, f := range frames {
		values = append(values, f.at(x, y, channel))
	}
	if c.median {
		return median(values)
	}
	return mean(values)
}

// A site is one colour sample of the sensor.
type site struct {
	x, y, channel, group int
	dark, response, gain float64
	bad                  bool
}

// sites works out the dark and the gain of every colour sample, row by row.
func (c calibration) sites(size image.Point, colors int) []site {
	sites := make([]site, size.X*size.Y*colors)
	for i := range sites {
		s := site{x: i / colors % size.X, y: i / colors / size.X, channel: i % colors, group: i % colors, gain: 1}
		if c.bayer != "" {
			s.group = s.y%2*2 + s.x%2
		}
		s.dark = c.combine(c.darks, s.x, s.y, s.channel)
		s.response = c.combine(c.flats, s.x, s.y, s.channel) - s.dark
		if c.flatDarks != nil {
			s.response = c.combine(c.flats, s.x, s.y, s.channel) - c.combine(c.flatDarks, s.x, s.y, s.channel)
		}
		if !finite(s.dark) {
			s.dark, s.bad = 0, true
		}
		if marks := c.badPixels; marks.values != nil {
			own := marks.pixel(s.x, s.y)[:marks.format.colors()]
			if len(own) == colors {
				own = own[s.channel:][:1]
			}
			s.bad = s.bad || slices.ContainsFunc(own, func(v float32) bool { return v != 0 })
		}
		sites[i] = s
	}
	if c.flats == nil {
		return sites
	}
	meanResponses := func(counts func(site) bool) (means [4]float64) {
		var responses [4][]float64
		for _, s := range sites {
			if counts(s) {
				responses[s.group] = append(responses[s.group], s.response)
			}
		}
		for group := range means {
			means[group] = mean(responses[group])
		}
		return means
	}
	usual := meanResponses(func(s site) bool { return finite(s.response) && s.response > 0 })
	for i, s := range sites {
		sites[i].bad = s.bad || !finite(s.response) || s.response <= usual[s.group]/1000
	}
	good := meanResponses(func(s site) bool { return !s.bad })
	for i, s := range sites {
		m := good[s.group]
		if s.bad {
			s.response = m
		}
		if c.transmission {
			m = 1
		}
		sites[i].gain = m / s.response
	}
	return sites
}

// narrow rounds and clamps v if the picture holds integers.
func (p picture) narrow(v float32) float32 {
	if !p.format.integer() {
		return v
	}
	return float32(min(max(math.RoundToEven(float64(v)), 0), p.whiteLevel()))
}

// correct returns the corrected picture and the number of bad samples.
func (c calibration) correct(raw picture, toFloat bool) (out picture, bad int) {
	out = raw.onDevice().clone()
	if toFloat {
		out.white, out.format.sample = out.whiteLevel(), "32f"
	}
	if c.transmission {
		out.white = 0
	}
	colors, integer, white := raw.format.colors(), out.format.integer(), float32(out.whiteLevel())
	sites := c.sites(raw.size, colors)
	for _, s := range sites {
		v := &out.pixel(s.x, s.y)[s.channel]
		if integer && *v >= white {
			*v = white
		} else {
			*v = out.narrow(float32(float32(*v-float32(s.dark))*float32(s.gain)) + float32(c.offset))
		}
	}
	for _, s := range sites {
		if !s.bad {
			continue
		}
		if bad++; !c.repair {
			continue
		}
		var good []float64
		for _, n := range c.nearestOfSameColor(image.Pt(s.x, s.y)) {
			if n.In(image.Rectangle{Max: raw.size}) && !sites[(n.Y*raw.size.X+n.X)*colors+s.channel].bad {
				good = append(good, out.at(n.X, n.Y, s.channel))
			}
		}
		if good = slices.DeleteFunc(good, math.IsNaN); len(good) > 0 {
			out.pixel(s.x, s.y)[s.channel] = out.narrow(float32(median(good)))
		}
	}
	return out, bad
}

// nearestOfSameColor returns eight pixels, as if the sensor had no edge.
func (c calibration) nearestOfSameColor(p image.Point) []image.Point {
	color := func(q image.Point) byte { return cmp.Or(c.bayer, "YYYY")[q.Y&1*2+q.X&1] }
	var near []image.Point
	for i := range 25 {
		if q := p.Add(image.Pt(i%5-2, i/5-2)); q != p && color(q) == color(p) {
			near = append(near, q)
		}
	}
	distance := func(q image.Point) int { return (q.X-p.X)*(q.X-p.X) + (q.Y-p.Y)*(q.Y-p.Y) }
	slices.SortFunc(near, func(a, b image.Point) int { return distance(a) - distance(b) })
	return near[:8]
}
