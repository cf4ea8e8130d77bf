package op

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Measure measures between the points or lines that two earlier steps of its pipeline found. Its table is a []Measurement,
// with a row from each row of the first step to the nearest of the second. If they follow matches, that is part by part.
// Its pixels are those of the picture that it reads, whichever the two steps read.
type Measure struct {
	Between []string `help:"two earlier steps; it measures from each row of the first to the nearest of the second" step:"find blobs compare edges gap line circle" required:""`
}

// A Measurement is a row of [Measure].
type Measurement struct {
	// Distance is at right angles to a line. For two lines it is the mean of that from each one's point to the other.
	Distance float64
	// Angle is the direction from the first to the second, in degrees counter-clockwise as seen on screen.
	// For two lines it is the angle between them, from 0 to 90, and in the world if there is one.
	Angle float64
	// First and Second are the indices of the two rows in their tables.
	First, Second int

	Part       int     `with:"follow"`
	DistanceMM float64 `with:"world"`
}

func init() {
	declare.Table[Measure, Measurement]("Measures the distance and the angle between the points or lines of two steps.", func(m Measure) error {
		if len(m.Between) != 2 {
			return invalid("between takes the names of two steps, as in [left, right]")
		}
		return nil
	})
}

// Plan fails, since the operation must be loaded first.
func (m Measure) Plan(pixlane.Picture) (pixlane.Plan, error) {
	return pixlane.Plan{}, invalid("measure reads the tables of earlier steps, so it must be a step of a pipeline")
}

// Load implements [pixlane.Loader].
func (m Measure) Load(ctx context.Context, _ *pixlane.Device) (pixlane.Operation, func(), error) {
	if err := declare.Complete(&m); err != nil {
		return nil, nil, err
	}
	earlier := earlierSteps(ctx)
	var steps [2]pixlane.Step
	for side, name := range m.Between {
		i := slices.IndexFunc(earlier, func(s pixlane.Step) bool { return s.Name == name && name != "" })
		if i < 0 {
			return nil, nil, invalid("between names %q, which is not a step before this one", name)
		}
		steps[side] = earlier[i]
	}
	followed := declare.FollowedByTwo(earlier, m.Between)
	return pixlane.PlanFunc(func(pixlane.Picture) (pixlane.Plan, error) {
		return pixlane.Plan{Follows: true, Run: func(_ context.Context, w *pixlane.Work) error {
			v := viewOf(task(w))
			v.Then(func() error { // by when the earlier steps have their tables
				firsts, firstErr := featuresOf(v, w.Result().Tables[steps[0].Name], steps[0], followed)
				seconds, secondErr := featuresOf(v, w.Result().Tables[steps[1].Name], steps[1], followed)
				rows, err := measurements(v, firsts, seconds, steps[0].Name == steps[1].Name)
				w.SetTable(rows)
				return cmp.Or(firstErr, secondErr, err)
			})
			return nil
		}}, nil
	}), func() {}, nil
}

// measurements pairs each of some features with the nearest of others. Where the two are the same, that is not itself.
func measurements(v view, firsts, seconds []feature, same bool) ([]Measurement, error) {
	rows, allFirsts, allSeconds := []Measurement{}, byPart(firsts), byPart(seconds)
	for part := range max(len(allFirsts.own), len(allSeconds.own), 1) {
		for _, a := range allFirsts.of(part) {
			if err := v.Cancelled(); err != nil {
				return nil, err
			}
			var nearest *feature
			least, others := math.Inf(1), allSeconds.of(part)
			for i := range others {
				if b := &others[i]; !same || b.row != a.row {
					if distance := a.inWorld.distance(b.inWorld); distance < least {
						nearest, least = b, distance
					}
				}
			}
			if nearest != nil {
				rows = append(rows, measurement(v, len(rows), part, a, *nearest))
			}
		}
	}
	return rows, nil
}

func measurement(v view, row, part int, a, b feature) Measurement {
	from, to := a.inPicture.nearest(b.inPicture.at), b.inPicture.nearest(a.inPicture.at)
	m := Measurement{Distance: a.inPicture.distance(b.inPicture), Angle: to.Sub(from).Angle(), First: a.row, Second: b.row, Part: part}
	if along, other := a.inWorld.along, b.inWorld.along; a.inWorld.isLine() && b.inWorld.isLine() {
		from, m.Angle = a.inPicture.at, math.Atan2(math.Abs(along.Cross(other)), math.Abs(along.Dot(other)))*180/math.Pi
	}
	if v.world != nil {
		m.DistanceMM = a.inWorld.distance(b.inWorld)
	}
	if v.marking {
		v.Draw(core.Mark{Part: part, Row: row, Points: []geom.Point{from, to}, Columns: []string{"distance"}})
	}
	return m
}
