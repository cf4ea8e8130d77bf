package op

import (
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/caliper"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Edges finds where brightness steps up or down along a line, to a fraction of a pixel. Its table is a []Edge, in order
// from the line's start. It has no rows if the line leaves the picture, or crosses a pixel that is not a number.
type Edges struct {
	Line        [4]float64 `help:"the search line, which crosses the edges: x0, y0, x1, y1" min:"-2000000" max:"2000000" required:""`
	Width       float64    `help:"how many pixels side by side are averaged" min:"1" max:"10000" default:"9"`
	Polarity    string     `help:"whether brightness rises or falls at the edges that count, going along the line" choices:"any rising falling" default:"any"`
	MinContrast float64    `help:"the smallest edge contrast, in pixel values; by default an edge must stand out from the noise, and have a fifth of the strongest edge's contrast" min:"0"`
}

// An Edge is a row of [Edges].
type Edge struct {
	X, Y float64
	// Position is its distance from the line's start.
	Position float64
	// Contrast is the size of the step, in the picture's values, and Rising says that it leads to the brighter side.
	Contrast float64
	Rising   bool

	Part       int     `with:"follow"`
	XMM        float64 `column:"x_mm" with:"world"`
	YMM        float64 `column:"y_mm" with:"world"`
	PositionMM float64 `with:"world"`
}

func init() {
	declare.Table[Edges, Edge]("Finds the edges that a line crosses, to a fraction of a pixel.", func(e Edges) error { return checkLine(e.Line) })
}

// Plan implements [pixlane.Operation].
func (e Edges) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&e); err != nil {
		return pixlane.Plan{}, err
	}
	return crossing(e, in, func(rows []Edge, g *gauged, edges []caliper.Edge) []Edge {
		for _, edge := range edges {
			if g.marking {
				g.show(len(rows), false, []geom.Point{edge.Place})
			}
			mm := g.Of(edge.Place)
			rows = append(rows, Edge{
				X: edge.Place.X, Y: edge.Place.Y, Position: edge.Position, Contrast: math.Abs(edge.Step), Rising: edge.Step > 0,
				Part: g.part, XMM: mm.X, YMM: mm.Y, PositionMM: mm.Sub(g.Of(g.calipers[0].Origin)).Len(),
			})
		}
		return rows
	})
}

// crossing is the plan of an operation that appends rows from the edges along a line.
func crossing[Row any](e Edges, in pixlane.Picture, read func([]Row, *gauged, []caliper.Edge) []Row) (pixlane.Plan, error) {
	strip := stripOf(e.Line, e.Width)
	reader, err := newReader(in, e.Polarity, e.MinContrast)
	return gauging(strip.Along, func(rows []Row, g *gauged) []Row {
		if g.marking {
			g.show(-1, true, strip.Corners(g.pose))
		}
		return read(rows, g, reader.Edges(strip, g.pose, g.calipers))
	}), err
}
