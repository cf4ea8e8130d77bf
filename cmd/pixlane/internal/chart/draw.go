package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/pixlane/pixlane/pixel"
)

var inks = []struct {
	channel string
	color.NRGBA
}{
	{"gray", color.NRGBA{0x33, 0x41, 0x55, 0xFF}},
	{"r", color.NRGBA{0xD9, 0x36, 0x36, 0xFF}},
	{"g", color.NRGBA{0x1F, 0x9D, 0x55, 0xFF}},
	{"b", color.NRGBA{0x25, 0x63, 0xEB, 0xFF}},
}

// Image draws the histogram of all the frames and, if there were several, their means below it.
func (c *Chart) Image() (pixel.Image, error) {
	histogram, means := newPlot("Histogram", "value", "samples"), newPlot("Mean of each frame", "frame", "mean")
	histogram.Y.Tick.Marker, means.X.Tick.Marker = plot.TickerFunc(decades), plot.TickerFunc(wholeTicks)
	var barWidth float64 // the same for all, or their heights could not be compared
	for _, ch := range c.channels {
		barWidth = max(barWidth, ch.tally.width)
	}
	for _, ink := range inks {
		ch := c.channels[ink.channel]
		if ch == nil {
			continue
		}
		line := draw.LineStyle{Color: ink.NRGBA, Width: vg.Points(1.1)}
		wash := ink.NRGBA
		wash.A = 0x28
		ch.tally.widen(barWidth)
		bars := &plotter.Line{XYs: ch.tally.outline(), LineStyle: line, FillColor: wash}
		histogram.Add(bars)
		if len(c.channels) > 1 {
			histogram.Legend.Add(ink.channel, &plotter.Line{LineStyle: line})
		}
		middle, extremes := ch.trend.curves()
		wash.A = 0x50
		means.Add(&plotter.Polygon{XYs: []plotter.XYs{extremes}, Color: wash}, &plotter.Line{XYs: middle, LineStyle: line})
		if len(middle) <= 100 {
			means.Add(&plotter.Scatter{XYs: middle, GlyphStyle: draw.GlyphStyle{Color: ink.NRGBA, Radius: 2, Shape: draw.CircleGlyph{}}})
		}
	}
	pad(&histogram.X, 0.01, 4*barWidth)
	pad(&histogram.Y, 0.05, 0)
	pad(&means.X, 0.01, 0)
	pad(&means.Y, 0.08, 0)
	histogram.Y.Min = lowestCount

	plots := [][]*plot.Plot{{histogram}}
	if c.frames > 1 {
		histogram.Title.Text = fmt.Sprintf("Histogram of %d frames", c.frames)
		plots = append(plots, []*plot.Plot{means})
	}
	canvas := vgimg.NewWith(vgimg.UseWH(600, vg.Length(90+210*len(plots))), vgimg.UseDPI(144))
	tiles := draw.Tiles{Rows: len(plots), Cols: 1, PadTop: 10, PadBottom: 10, PadLeft: 10, PadRight: 20, PadY: 16}
	for row, area := range plot.Align(plots, tiles, draw.New(canvas)) {
		plots[row][0].Draw(area[0])
	}
	return pixel.FromImage(canvas.Image())
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Title.Padding, p.Legend.Top, p.Legend.YOffs = 18, true, 34 // beside the title, clear of the data
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	for _, f := range []*font.Font{
		&p.Title.TextStyle.Font, &p.Legend.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font,
		&p.X.Tick.Label.Font, &p.Y.Tick.Label.Font,
	} {
		f.Variant, f.Size = "Sans", f.Size-1
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{0xE2}, color.Gray{0xE2}
	p.Add(grid)
	return p
}

// pad leaves a margin round the data, and gives an axis a length where it has none to speak of.
func pad(a *plot.Axis, share, least float64) {
	if a.Min > a.Max {
		a.Min, a.Max = 0, 1
	}
	margin := max(share*(a.Max-a.Min), least)
	if size := max(-a.Min, a.Max); margin <= size*1e-12 {
		margin = max(size*1e-3, 1e-3)
	}
	a.Min, a.Max = a.Min-margin, a.Max+margin
}

// Counts are drawn as their logarithms, so that a few dead or hot pixels show beside the millions of good ones.
// An empty bar lies on the axis.
const lowestCount = -0.4

func (t *tally) outline() plotter.XYs {
	first, last := t.barOf(t.low), t.barOf(t.high)
	points := plotter.XYs{{X: float64(first) * t.width, Y: lowestCount}}
	for bar := first; bar <= last; bar++ {
		y := max(math.Log10(t.bars[bar]), lowestCount)
		points = append(points, plotter.XY{X: float64(bar) * t.width, Y: y}, plotter.XY{X: float64(bar+1) * t.width, Y: y})
	}
	return append(points, plotter.XY{X: float64(last+1) * t.width, Y: lowestCount})
}

// curves returns the spans' means, and the outline of their extremes.
func (t *trend) curves() (middle, extremes plotter.XYs) {
	var lowest plotter.XYs
	for _, s := range t.spans {
		x := s.numbers / float64(s.frames)
		middle = append(middle, plotter.XY{X: x, Y: s.means / float64(s.frames)})
		extremes, lowest = append(extremes, plotter.XY{X: x, Y: s.highest}), append(lowest, plotter.XY{X: x, Y: s.lowest})
	}
	slices.Reverse(lowest)
	return middle, append(extremes, lowest...)
}

func decades(_, highest float64) (ticks []plot.Tick) {
	for power := 0; float64(power) <= highest; power++ {
		label := strconv.Itoa(int(math.Pow10(power%3))) + []string{"", "k", "M", "G", "T", "P", "E"}[power/3]
		ticks = append(ticks, plot.Tick{Value: float64(power), Label: label})
	}
	return ticks
}

// roundTicks marks about eight multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / 4))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 9 {
			step *= factor
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: strconv.FormatFloat(i*step+0, 'g', 13, 64)})
	}
	return ticks
}

func wholeTicks(low, high float64) []plot.Tick {
	return slices.DeleteFunc(roundTicks(low, high), func(t plot.Tick) bool { return t.Value != math.Trunc(t.Value) })
}
