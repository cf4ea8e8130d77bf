package op

import (
	"context"
	"image"
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/caliper"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

// signs says how brightness changes along a caliper, for each polarity. A circle's run outwards.
var signs = map[string]float64{"rising": 1, "falling": -1, "dark": 1, "bright": -1}

// newReader refuses a contrast that no edge in the picture can have.
func newReader(in pixlane.Picture, polarity string, minContrast float64) (*caliper.Reader, error) {
	if low, high := sampleRange(in); minContrast > high-low {
		return nil, fault.Mismatch("min_contrast is %v, but the picture's values run from %v to %v, so no edge could be found; lower it, or leave it out",
			minContrast, low, high)
	}
	return &caliper.Reader{Rules: caliper.Rules{Sign: signs[polarity], MinContrast: minContrast, Whole: in.Format.Type() != pixel.Float32}}, nil
}

func stripOf(line [4]float64, width float64) caliper.Strip {
	return caliper.Strip{From: geom.Point{X: line[0], Y: line[1]}, To: geom.Point{X: line[2], Y: line[3]}, Width: width}
}

func checkLine(line [4]float64) error {
	if s := stripOf(line, 0); s.To.Sub(s.From).Len() < 1 {
		return invalid("line is [x0, y0, x1, y1], and its two ends must be at least a pixel apart")
	}
	return nil
}

// A view is a step's task as it was when the step ran. Rows are made after the wait, when a later step may have changed the scene.
type view struct {
	*core.Task
	world   geom.Map
	marking bool
}

func viewOf(t *core.Task) view { return view{t, t.World, t.Marking} }

// Of takes a place in the picture to millimetres, and gives zero without a world.
func (v view) Of(p geom.Point) geom.Point {
	if v.world == nil {
		return geom.Point{}
	}
	return v.world.Of(v.Trail.Of(p))
}

// Back undoes Of, if there is a world.
func (v view) Back(p geom.Point) geom.Point { return v.Trail.Back(v.world.Back(p)) }

// A gauged part is one whose calipers have been sampled.
type gauged struct {
	view
	part     int
	pose     geom.Affine
	calipers []caliper.Caliper
}

// hide drops the samples outside the region of a part that is followed, and in the black that align fills in.
func (g *gauged) hide(p core.Part) {
	drop := func(inside func(geom.Point) bool) {
		for i := range g.calipers {
			g.calipers[i].Hide(inside)
		}
	}
	if g.Following && p.Region != p.All {
		toPart := p.Pose.Inverse()
		drop(func(at geom.Point) bool { return among(toPart.Of(at), p.Region.Inset(-1)) })
	}
	for trail := g.Trail; trail != nil; trail = trail.From {
		if !trail.Limit.Empty() {
			drop(func(at geom.Point) bool { return among(trail.Step.Of(g.Trail.To(trail, at)), trail.Limit.Inset(1)) })
		}
	}
}

// among says whether a place lies between the centres of a rectangle's outer pixels.
func among(p geom.Point, r image.Rectangle) bool {
	return p.X >= float64(r.Min.X) && p.X <= float64(r.Max.X-1) && p.Y >= float64(r.Min.Y) && p.Y <= float64(r.Max.Y-1)
}

// plane returns the map to where shapes near a place are true to form: the world if that is known there, or else the part.
func (g *gauged) plane(near geom.Point) geom.Map {
	if g.world != nil && !math.IsNaN(g.Of(near).X) {
		return &g.view
	}
	return g.pose.Inverse()
}

// sides returns how long a plane's unit is at a place, in pixels and in millimetres.
func (g *gauged) sides(plane geom.Map, at geom.Point) (pixels, mm float64) {
	pixels = 1 / math.Sqrt(math.Abs(geom.Near(at, plane.Of).Area()))
	return pixels, pixels * math.Sqrt(math.Abs(geom.Near(at, g.Of).Area()))
}

// show draws a row, or where the step looked if that is −1.
func (g *gauged) show(row int, closed bool, points []geom.Point, columns ...string) {
	g.Draw(core.Mark{Part: g.part, Row: row, Points: points, Closed: closed, Columns: columns})
}

// gauging is the plan of an operation that lays calipers on each part, and appends rows from their samples.
func gauging[Row any](lay func([]caliper.Caliper, geom.Affine) []caliper.Caliper, read func([]Row, *gauged) []Row) pixlane.Plan {
	const mostSamples = 1 << 22 // at a time, which bounds the memory for any number of parts
	var calipers []caliper.Caliper
	var ends []int
	var kernel backend.Profiles
	var g gauged
	return pixlane.Plan{Follows: true, Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		g.view = viewOf(t)
		rows := make([]Row, 0, len(t.Parts))
		for next := 0; next < len(t.Parts); next += len(ends) {
			first := next
			if first > 0 {
				if err := t.Wait(); err != nil {
					return err
				}
			}
			calipers, ends = calipers[:0], ends[:0]
			for samples := 0; samples < mostSamples && first+len(ends) < len(t.Parts); {
				start := len(calipers)
				calipers = lay(calipers, t.Parts[first+len(ends)].Pose)
				ends, samples = append(ends, len(calipers)), samples+(len(calipers)-start)*(calipers[start].Last-calipers[start].First+1)
			}
			kernel.Src = t.Src
			caliper.Sampling(&kernel, calipers, t.SrcFrame.Bounds())
			if err := t.Run(&kernel); err != nil {
				return err
			}
			t.Then(func() error {
				start := 0
				for i, end := range ends {
					g.part, g.pose, g.calipers = first+i, t.Parts[first+i].Pose, calipers[start:end]
					g.hide(t.Parts[g.part])
					rows, start = read(rows, &g), end
					if err := t.Cancelled(); err != nil {
						return err
					}
				}
				return nil
			})
		}
		t.Then(func() error {
			w.SetTable(rows)
			return nil
		})
		return nil
	}}
}
