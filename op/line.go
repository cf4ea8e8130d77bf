package op

import (
	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
)

// Line fits a straight line to the edge that runs near a given one, and leaves out what strays from it.
// Its table is a []FittedLine, with a row if there is such an edge.
type Line struct {
	Line        [4]float64 `help:"the approximate ends of the edge: x0, y0, x1, y1" min:"-2000000" max:"2000000" required:""`
	Width       float64    `help:"the width of the band around that line in which the edge may lie" min:"1" max:"10000" default:"20"`
	Polarity    string     `help:"whether brightness rises or falls from the line's left to its right: downwards, for one that runs to the right" choices:"any rising falling" default:"any"`
	MinContrast float64    `help:"the smallest edge contrast, in pixel values; by default an edge must stand out from the noise" min:"0"`
	MinVisible  float64    `help:"the fraction of the line along which the edge must be visible" min:"0.25" max:"1" default:"0.5"`
}

// A FittedLine is a row of [Line].
type FittedLine struct {
	// X and Y are its point nearest to the middle of the given line.
	X, Y float64
	// Angle is its direction, the way that the given line runs, in degrees counter-clockwise as seen on screen.
	Angle float64
	// RMS is the root mean square of the distances to the edges that were fitted, and Visible their share of the length.
	RMS, Visible float64

	Part  int     `with:"follow"`
	XMM   float64 `column:"x_mm" with:"world"`
	YMM   float64 `column:"y_mm" with:"world"`
	RMSMM float64 `column:"rms_mm" with:"world"`
}

func init() {
	declare.Table[Line, FittedLine]("Fits a straight line to an edge.", func(l Line) error { return checkLine(l.Line) })
}

// Plan implements [pixlane.Operation].
func (l Line) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&l); err != nil {
		return pixlane.Plan{}, err
	}
	strip := stripOf(l.Line, l.Width)
	reader, err := newReader(in, l.Polarity, l.MinContrast)
	return gauging(strip.Across, func(rows []FittedLine, g *gauged) []FittedLine {
		if g.marking {
			g.show(-1, true, strip.Corners(g.pose))
		}
		plane := g.plane(g.pose.Of(strip.From))
		line, found := reader.Line(strip, g.pose, g.calipers, plane, l.MinVisible)
		if !found {
			return rows
		}
		middle := plane.Back(line.Middle)
		if g.marking {
			g.show(len(rows), false, []geom.Point{plane.Back(line.From), middle, plane.Back(line.To)}, "angle")
		}
		way, mm := geom.Near(middle, plane.Of).Inverse().Way(line.To.Sub(line.From)), g.Of(middle)
		inPixels, inMM := g.sides(plane, middle)
		return append(rows, FittedLine{
			X: middle.X, Y: middle.Y, Angle: way.Angle(), RMS: line.RMS * inPixels, Visible: line.Visible,
			Part: g.part, XMM: mm.X, YMM: mm.Y, RMSMM: line.RMS * inMM,
		})
	}), err
}
