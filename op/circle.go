package op

import (
	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/caliper"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Circle fits a circle to the edge that runs around a given centre, and leaves out what strays from it.
// Its table is a []FittedCircle, with a row if there is such an edge. After the step world it is fitted in millimetres,
// so it may be an ellipse in the picture.
type Circle struct {
	Center      [2]float64    `help:"its approximate centre: x, y" min:"-2000000" max:"2000000" required:""`
	Radius      pixlane.Range `help:"the range of its radius" min:"0" max:"100000" span:"" required:""`
	Polarity    string        `help:"whether its inside is brighter or darker than its outside" choices:"any bright dark" default:"any"`
	MinContrast float64       `help:"the smallest edge contrast, in pixel values; by default an edge must stand out from the noise" min:"0"`
	MinVisible  float64       `help:"the fraction of its outline that must be visible" min:"0.25" max:"1" default:"0.5"`
}

// A FittedCircle is a row of [Circle].
type FittedCircle struct {
	CX, CY float64
	// Diameter is that of a circle with the same area, if it is an ellipse in the picture.
	Diameter float64
	// RMS is the root mean square of the distances to the edges that were fitted, and Visible their share of the outline.
	RMS, Visible float64

	Part       int     `with:"follow"`
	CXMM       float64 `column:"cx_mm" with:"world"`
	CYMM       float64 `column:"cy_mm" with:"world"`
	DiameterMM float64 `with:"world"`
	RMSMM      float64 `column:"rms_mm" with:"world"`
}

func init() { declare.Table[Circle, FittedCircle]("Fits a circle to an edge.") }

// Plan implements [pixlane.Operation].
func (c Circle) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&c); err != nil {
		return pixlane.Plan{}, err
	}
	ring := caliper.Ring{Center: geom.Point{X: c.Center[0], Y: c.Center[1]}, Min: c.Radius.Min, Max: c.Radius.Max}
	reader, err := newReader(in, c.Polarity, c.MinContrast)
	return gauging(ring.Rays, func(rows []FittedCircle, g *gauged) []FittedCircle {
		if g.marking {
			g.show(-1, true, around(ring.Center, ring.Min, g.pose.Of))
			g.show(-1, true, around(ring.Center, ring.Max, g.pose.Of))
		}
		plane := g.plane(g.pose.Of(ring.Center))
		circle, found := reader.Circle(ring, g.pose, g.calipers, plane, c.MinVisible)
		if !found {
			return rows
		}
		if g.marking {
			g.show(len(rows), true, around(circle.Center, circle.Radius, plane.Back), "diameter")
		}
		center := plane.Back(circle.Center)
		mm := g.Of(center)
		inPixels, inMM := g.sides(plane, center)
		return append(rows, FittedCircle{
			CX: center.X, CY: center.Y, Diameter: 2 * circle.Radius * inPixels, RMS: circle.RMS * inPixels, Visible: circle.Visible,
			Part: g.part, CXMM: mm.X, CYMM: mm.Y, DiameterMM: 2 * circle.Radius * inMM, RMSMM: circle.RMS * inMM,
		})
	}), err
}

// around returns places on a circle, as a map takes them.
func around(center geom.Point, radius float64, of func(geom.Point) geom.Point) []geom.Point {
	points := make([]geom.Point, 72)
	for i := range points {
		points[i] = of(center.Add(geom.Heading(360 * float64(i) / float64(len(points))).Mul(radius)))
	}
	return points
}
