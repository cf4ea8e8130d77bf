package cpu

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

type locator struct {
	*device
	shape *backend.Shape
}

func (d *device) NewLocator(s *backend.Shape) (backend.Locator, error) { return locator{d, s}, nil }

func (locator) Close() error { return nil }

// sweepRows is the height of a task, which scores one more row on each side.
const sweepRows = 128

var tapsPool crew.Pool[kernel.Tap]

func (l locator) Sweep(sweep backend.Sweep, legs []backend.Leg) ([]backend.Pose, error) {
	probes := l.shape.Sweeps[sweep.Probes]
	found := make([][]backend.Pose, l.crew.Size())
	var seeds atomic.Int64
	l.crew.Run((sweep.Level.Height+sweepRows-1)/sweepRows*len(probes), func(worker, task int) {
		l.eachSeed(&sweep, &probes[task%len(probes)], task/len(probes)*sweepRows, func(p backend.Pose) bool {
			if end, lasts := l.climbAll(p, legs); lasts {
				found[worker] = append(found[worker], end)
			}
			return seeds.Add(1) <= backend.MaxSeeds
		})
	})
	if seeds.Load() > backend.MaxSeeds {
		return nil, backend.ErrCrowded
	}
	return slices.Concat(found...), nil
}

// eachSeed yields the seeds of one probe in a task's rows.
func (l locator) eachSeed(sweep *backend.Sweep, probe *backend.Probe, top int, yield func(backend.Pose) bool) {
	level := &sweep.Level
	width, height := level.Width-probe.Width+1, level.Height-probe.Height+1
	if width < 1 || top >= height {
		return
	}
	taps, scores, columns := tapsPool.Get(level.Colors*len(probe.Spots)), floatsPool.Get(3*width), columnsPool.Get(width)
	defer tapsPool.Put(taps)
	defer floatsPool.Put(scores)
	defer columnsPool.Put(columns)
	for c := range level.Colors {
		for i, spot := range probe.Spots {
			(*taps)[c*len(probe.Spots)+i] = kernel.Tap{Offset: (level.Offsets[c]+int(spot.Y)*level.Stride)/4 + int(spot.X), Value: spot.Values[c]}
		}
	}
	// At the border a row stands in for its missing neighbour.
	row := func(y int) []float32 { return (*scores)[max(0, min(y, height-1))%3*width:][:width] }
	size := float64(int(1) << level.Halvings)
	for y, scored := top, max(top-1, 0); y < min(top+sweepRows, height); y++ {
		for ; scored <= min(y+1, height-1); scored++ {
			l.kernels.Probe(row(scored), pixel.Samples[float32](level.Pix[scored*level.Stride:]), *taps, level.Colors)
		}
		for _, x := range l.kernels.Peaks((*columns)[:0], row(y-1), row(y), row(y+1), 1, sweep.Floor) {
			seed := probe.Pose
			seed.X, seed.Y, seed.Score = seed.X+float64(x)*size, seed.Y+float64(y)*size, row(y)[x]
			if !yield(seed) {
				return
			}
		}
	}
}

func (l locator) Climb(poses []backend.Pose, leg backend.Leg) error {
	l.crew.Run(len(poses), func(_, i int) { poses[i] = l.climb(poses[i], &leg) })
	return nil
}

// climbAll reports whether a pose lasts through the legs, and where it ends.
func (l locator) climbAll(p backend.Pose, legs []backend.Leg) (backend.Pose, bool) {
	for i := range legs {
		if p = l.climb(p, &legs[i]); p.Score < legs[i].Floor {
			return p, false
		}
	}
	return p, true
}

func (l locator) climb(from backend.Pose, leg *backend.Leg) backend.Pose {
	stage := &l.shape.Stages[leg.Stage]
	return stage.Climb(from, l.shape.Limits, leg, func(p backend.Pose) backend.Reading { return l.read(stage, &leg.Level, p) })
}

func (l locator) read(stage *backend.Stage, level *backend.Level, p backend.Pose) (r backend.Reading) {
	var all kernel.Gathered
	var spread float64
	for c := range level.Colors {
		n := len(stage.Clusters) / level.Colors
		clusters, window := stage.Clusters[c*n:][:n], kernel.WindowOf(level, c, p, stage.Reach)
		at := func(i int) float32 {
			cluster, lane := &clusters[i/backend.ClusterSize], i%backend.ClusterSize
			return window.At(cluster.X[lane], cluster.Y[lane])
		}
		// Taking off a typical sample keeps a bright window's spread from being lost in rounding.
		first, second, third := at(stage.Count/6), at(stage.Count/2), at(stage.Count*5/6)
		squares := all.Squares
		all.Sum = 0
		l.kernels.Gather(&all, clusters, &window, max(min(first, second), min(max(first, second), third)))
		spread += all.Squares - squares - all.Sum*all.Sum/float64(stage.Count)
	}
	if !(spread > backend.Even*all.Squares) {
		return r
	}
	r.Score = float32(max(-1, min(all.Cross/math.Sqrt(spread), 1)))
	for i, e := range all.Errors {
		r.Error[i] = float32(e / all.Cross)
	}
	return r
}
