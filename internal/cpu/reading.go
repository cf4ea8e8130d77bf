package cpu

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/vec"
)

// A reader takes the readings of a leg.
type reader struct {
	crew  *crew.Crew
	isa   vec.ISA
	edges bool
	leg   *backend.Leg
	stage *backend.Stage
}

func (r *reader) read(p backend.Pose) backend.Reading {
	level, gain := &r.leg.Level, p.Sign*r.leg.Rules.Gain
	var w window
	if r.edges {
		w.lookAt(level, 0, &p, r.stage.Reach)
		seen := r.sight(&w, gain)
		return seen.Reading(&r.stage.Build)
	}
	var all backend.Correlation
	var hidden, hiddenValues backend.Tally
	for c, n := 0, len(r.stage.Clusters)/level.Colors; c < level.Colors; c++ {
		w.lookAt(level, c, &p, r.stage.Reach)
		clusters := r.stage.Clusters[c*n:][:n]
		at := func(i int) float32 {
			cluster, lane := &clusters[i/backend.ClusterSize], i%backend.ClusterSize
			return w.at(w.lay(cluster.X[lane], cluster.Y[lane]))
		}
		// Taking off a typical sample keeps a bright window's spread from being lost in rounding.
		// One that is far off matters only among many.
		typical := at(r.stage.Count / 2)
		if r.stage.Count > 256 {
			first, last := at(r.stage.Count/6), at(r.stage.Count*5/6)
			typical = max(min(first, typical), min(max(first, typical), last))
		}
		seen := r.tally(vec.TallySeen, &w, clusters, typical, gain, func(x, y, _ float32) float32 { return choose(w.counts(x, y), (w.at(x, y)-typical)*gain, 0) })
		if !w.Clear {
			hidden = r.tally(vec.TallyHidden, &w, clusters, 0, 0, func(x, y, _ float32) float32 { return choose(w.counts(x, y), 0, 1) })
			hiddenValues = r.tally(vec.TallyHiddenValues, &w, clusters, 0, 0, func(x, y, value float32) float32 { return choose(w.counts(x, y), 0, value) })
		}
		all.Add(&seen, &hidden, &hiddenValues)
	}
	return all.Reading()
}

func choose(first bool, a, b float32) float32 {
	if first {
		return a
	}
	return b
}

// tally adds up what twin gives for each point, from its place in the window and its value.
func (r *reader) tally(kernel vec.Kernel[vec.ReadArgs], w *window, clusters []backend.Cluster, level, gain float32, twin func(x, y, value float32) float32) (t backend.Tally) {
	r.crew.Check()
	if r.isa != vec.Portable && w.suitsVectors {
		kernel.Run(r.isa, &vec.ReadArgs{Window: w.view, Clusters: unsafe.Pointer(&clusters[0]), Count: len(clusters), Level: level, Gain: gain, Sums: &t.Sum})
		return t
	}
	for i := range clusters {
		r.crew.Check()
		c := &clusters[i]
		for lane, weight := range &c.Weights {
			x, y := w.lay(c.X[lane], c.Y[lane])
			v := twin(x, y, c.Values[lane])
			weighed := float64(v * weight)
			t.Sum, t.Squares, t.Cross = t.Sum+weighed, t.Squares+weighed*float64(v), t.Cross+weighed*float64(c.Values[lane])
			for k := range t.Terms {
				t.Terms[k] += weighed * float64(c.Terms[k][lane])
			}
		}
	}
	return t
}

func (r *reader) sight(w *window, gain float32) (s backend.Sighting) {
	clusters, stray := r.stage.Clusters, r.stage.Build.Stray
	if r.isa != vec.Portable && w.suitsVectors {
		var sums [9]float64
		vec.SightEdges.Run(r.isa, &vec.ReadArgs{
			Window: w.view, Clusters: unsafe.Pointer(&clusters[0]), Count: len(clusters), Gain: gain, Stray: stray, Faint: backend.Faint, Sums: &sums[0],
		})
		for i, to := range [...]*float32{&s.Hidden, &s.Facing, &s.Pulling, &s.Heights, &s.Own, &s.Pulls[0], &s.Pulls[1], &s.Pulls[2], &s.Pulls[3]} {
			*to = float32(sums[i])
		}
		return s
	}
	for i := range r.stage.Count {
		c, lane := &clusters[i/backend.ClusterSize], i%backend.ClusterSize
		if w.counts(w.lay(c.X[lane], c.Y[lane])) {
			profile := backend.ProfileAt(c.X[lane], c.Y[lane], c.Terms[0][lane], c.Terms[1][lane], func(u, v float32) float32 { return gain * w.at(w.lay(u, v)) })
			s.Add(c, lane, &profile, stray)
		} else {
			s.Hidden += c.Weights[lane]
		}
	}
	return s
}
