package op

import (
	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/caliper"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Gap measures from the first of the [Edges] along a line to the last. Its table is a []Breadth, with a row if there are two or more.
type Gap Edges

// A Breadth is a row of [Gap].
type Breadth struct {
	// Distance is measured along the line, and X and Y are its middle.
	Distance float64
	X, Y     float64

	Part       int     `with:"follow"`
	DistanceMM float64 `with:"world"`
	XMM        float64 `column:"x_mm" with:"world"`
	YMM        float64 `column:"y_mm" with:"world"`
}

func init() {
	declare.Table[Gap, Breadth]("Measures from the first edge that a line crosses to the last.", func(g Gap) error { return checkLine(g.Line) })
}

// Plan implements [pixlane.Operation].
func (gap Gap) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&gap); err != nil {
		return pixlane.Plan{}, err
	}
	return crossing(Edges(gap), in, func(rows []Breadth, g *gauged, edges []caliper.Edge) []Breadth {
		if len(edges) < 2 {
			return rows
		}
		first, last := edges[0], edges[len(edges)-1]
		if g.marking {
			g.show(len(rows), false, []geom.Point{first.Place, last.Place}, "distance")
		}
		middle := first.Place.Add(last.Place).Mul(0.5)
		mm, across := g.Of(middle), g.Of(last.Place).Sub(g.Of(first.Place))
		return append(rows, Breadth{
			Distance: last.Position - first.Position, X: middle.X, Y: middle.Y, Part: g.part, DistanceMM: across.Len(), XMM: mm.X, YMM: mm.Y,
		})
	})
}
