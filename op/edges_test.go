package op_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

func ends(from, to geom.Point) [4]float64 { return [4]float64{from.X, from.Y, to.X, to.Y} }

// anyPose returns a match near a place, at any angle and scale. Every third lies along the grid, or its diagonal.
func (s station) anyPose(near float64, i int) pixlane.Match {
	m := pixlane.Match{CX: near + s.Float64(), CY: near + s.Float64(), Angle: float32(s.between(-180, 180)), Scale: float32(s.between(0.7, 1.4))}
	if i%3 == 0 {
		m.Angle = float32(45 * (i / 3))
	}
	return m
}

func TestGapsAtAnyPose(t *testing.T) {
	s := newStation(t)
	for _, blur := range []float64{0.5, 1, 2, 3} {
		for noise, rms := range []float64{0.01, 0.025, 0.05} {
			var off misses
			for i := range 16 {
				part := s.anyPose(32, i)
				breadth := float64(part.Scale) * s.between(8+4*blur, 26)
				m := sketch{64, 50, []coat{{slab(at(part.CX, part.CY), float64(part.Angle), breadth), 200}}, blur, float64(noise)}.draw(s.Rand, pixel.Gray16, 100)
				off.add(theRow[op.Breadth](s, m, op.Gap{Line: [4]float64{-18, 1, 18, 1}}, placed(part)).Distance - breadth)
			}
			off.hold(t, fmt.Sprintf("a gap with blur %v and noise %v", blur, noise), rms)
		}
	}
}

// Each edge of a thin bar pushes the other outwards, unless it is taken away.
func TestThinGaps(t *testing.T) {
	s := newStation(t)
	for _, blur := range []float64{0.5, 1, 2, 3} {
		breadth := 3*blur + 2
		m := sketch{64, 200, []coat{{slab(at(32.2, 32), 0, breadth), 50}}, blur, 0}.draw(s.Rand, pixel.Gray32F, 1)
		s.near(fmt.Sprint("a gap with blur ", blur), theRow[op.Breadth](s, m, op.Gap{Line: [4]float64{10, 32, 54, 32}}).Distance, breadth, 0.03)
	}
}

// stairs go up by 100 at x = 20.25 and by 40 at 40.5, then down by 130 at 60.75, and up by 12 at 80.
var stairs = sketch{100, 40, []coat{
	{beyond(at(20.25, 0), 0), 140}, {beyond(at(40.5, 0), 0), 180}, {beyond(at(60.75, 0), 0), 50}, {beyond(at(80, 0), 0), 62},
}, 1, 0.5}

func TestWhichEdgesCount(t *testing.T) {
	s := newStation(t)
	m, across := stairs.gray8(s.Rand), [4]float64{5, 50, 95, 50}
	steps := map[float64]float64{20.25: 100, 40.5: 40, 60.75: -130, 80: 12}
	for _, c := range []struct {
		op.Edges
		want []float64
	}{
		{op.Edges{Line: across}, []float64{20.25, 40.5, 60.75}},
		{op.Edges{Line: across, Width: 1}, []float64{20.25, 40.5, 60.75}},
		{op.Edges{Line: across, Polarity: "rising"}, []float64{20.25, 40.5}},
		{op.Edges{Line: across, Polarity: "falling"}, []float64{60.75}},
		{op.Edges{Line: across, MinContrast: 10}, []float64{20.25, 40.5, 60.75, 80}},
		{op.Edges{Line: across, MinContrast: 45}, []float64{20.25, 60.75}},
		{op.Edges{Line: [4]float64{95, 50, 5, 50}, Polarity: "falling"}, []float64{40.5, 20.25}},
		{op.Edges{Line: [4]float64{20, 50, 60, 50}}, []float64{20.25, 40.5}},
		{op.Edges{Line: [4]float64{0, 50, 100, 50}}, []float64{20.25, 40.5, 60.75}},
		{op.Edges{Line: [4]float64{70, 50, 90, 50}}, []float64{80}},
	} {
		rows := rowsOf[op.Edge](s, m, c.Edges)
		if len(rows) != len(c.want) {
			t.Errorf("%+v gives %+v, not edges at %v", c.Edges, rows, c.want)
			continue
		}
		for i, row := range rows {
			x := c.want[i]
			s.near("x", row.X, x, 0.08)
			s.near("y", row.Y, 50, 1e-9)
			s.near("the position", row.Position, math.Abs(row.X-c.Line[0]), 1e-9)
			s.near("the contrast", row.Contrast, math.Abs(steps[x]), 2)
			if row.Rising != (steps[x]*(c.Line[2]-c.Line[0]) > 0) {
				t.Errorf("%+v: rising is wrong in %+v", c.Edges, row)
			}
		}
	}
	gap := theRow[op.Breadth](s, m, op.Gap{Line: across})
	s.near("the gap", gap.Distance, 40.5, 0.03)
	s.near("its middle", gap.X, 40.5, 0.03)
	if rows := rowsOf[op.Breadth](s, m, op.Gap{Line: across, Polarity: "falling"}); len(rows) != 0 {
		t.Errorf("one edge makes the gap %+v", rows)
	}
}

func TestCloseStripesAreNoNoise(t *testing.T) {
	s := newStation(t)
	for _, width := range []float64{1, 9} {
		comb := sketch{128, 50, nil, 1.2, 2}
		for x := -4.7; x < 130; x += 12 {
			comb.coats = append(comb.coats, coat{slab(at(x, 64), 4, 6), 200})
		}
		if rows := rowsOf[op.Edge](s, comb.gray8(s.Rand), op.Edges{Line: [4]float64{13, 64, 109, 64}, Width: width}); len(rows) != 16 {
			t.Errorf("a width of %v finds %d edges of 16", width, len(rows))
		}
	}
}

// everyTool finds something in a picture of 100² with a disc of radius 20 in its middle, and an edge along y = 88.
var everyTool = []pixlane.Step{
	{Name: "edges", Op: op.Edges{Line: [4]float64{20, 50, 80, 50}}},
	{Name: "gap", Op: op.Gap{Line: [4]float64{20, 50, 80, 50}, Width: 1}},
	{Name: "line", Op: op.Line{Line: [4]float64{20, 86, 80, 86}}},
	{Name: "circle", Op: op.Circle{Center: [2]float64{51, 49}, Radius: pixlane.Range{Min: 12, Max: 30}}},
}

var discAndEdge = sketch{100, 40, []coat{{round(at(50, 50), 20), 160}, {beyond(at(0, 88), -90), 160}}, 1, 1}

func (s station) findsDiscAndEdge(tables map[string]any) {
	s.Helper()
	edges, gaps := tables["edges"].([]op.Edge), tables["gap"].([]op.Breadth)
	lines, circles := tables["line"].([]op.FittedLine), tables["circle"].([]op.FittedCircle)
	if len(edges) != 2 || len(gaps) != 1 || len(lines) != 1 || len(circles) != 1 {
		s.Fatalf("the tables are %+v", tables)
	}
	s.near("the middle of the edges", (edges[0].X+edges[1].X)/2, 50, 0.05)
	s.near("the gap", gaps[0].Distance, 40, 0.15)
	s.near("the line", lines[0].Y, 88, 0.02)
	s.near("the diameter", circles[0].Diameter, 40, 0.02)
	s.near("the centre", at(circles[0].CX, circles[0].CY).Sub(at(50, 50)).Len(), 0, 0.02)
}

func TestDefaultsSuitEveryDepth(t *testing.T) {
	for format, gains := range map[pixel.Format][]float64{
		pixel.Gray8: {1}, pixel.RGB8: {1}, pixel.Gray16: {1, 16, 256}, pixel.Gray32F: {1e-9, 1.0 / 255, 1, 1e6, -1},
	} {
		for _, gain := range gains {
			s := newStation(t)
			s.findsDiscAndEdge(s.tables(discAndEdge.draw(s.Rand, format, gain), everyTool...))
		}
	}
}

func TestARegionKeepsThePicturesPlaces(t *testing.T) {
	s := newStation(t)
	steps := append([]pixlane.Step(nil), everyTool...)
	for i := range steps {
		steps[i].Region = image.Rect(13, 21, 90, 99)
	}
	s.findsDiscAndEdge(s.tables(discAndEdge.gray8(s.Rand), steps...))
}

func (s station) findsNothing(what string, tables map[string]any) {
	s.Helper()
	for name, rows := range tables {
		if shown := fmt.Sprintf("%+v", rows); name != "part" && shown != "[]" {
			s.Errorf("in %s, %s gives %s", what, name, shown)
		}
	}
}

func TestNothingIsFoundInNoise(t *testing.T) {
	s := newStation(t)
	for _, noise := range []float64{0, 1, 3, 10, 30} {
		for _, format := range []pixel.Format{pixel.Gray8, pixel.Gray32F} {
			parts := make([]pixlane.Match, 20)
			for i := range parts {
				parts[i] = pixlane.Match{CX: s.between(80, 120), CY: s.between(80, 120), Angle: float32(s.between(0, 360)), Scale: float32(s.between(0.2, 0.8))}
			}
			steps := []pixlane.Step{placed(parts...)}
			for _, step := range everyTool {
				step.Follow = "part"
				steps = append(steps, step)
			}
			s.findsNothing(fmt.Sprint("noise of ", noise), s.tables(sketch{200, 128, nil, 0, noise}.draw(s.Rand, format, 1), steps...))
		}
	}
}

func TestShadingIsNoEdge(t *testing.T) {
	s := newStation(t)
	for _, slope := range []float64{0.05, 0.3, 2} {
		m := sketch{side: 100}.gray8(s.Rand)
		for i := range 100 * 100 {
			m.Set(i%100, i/100, 0, slope*at(float64(i%100), float64(i/100)).Sub(at(50, 50)).Len())
		}
		s.findsNothing(fmt.Sprint("a cone with a slope of ", slope), s.tables(m, everyTool...))
	}
}

func TestWhatCannotBeSeenGivesNoRow(t *testing.T) {
	s := newStation(t)
	for _, spoiled := range []float64{math.NaN(), math.Inf(1)} {
		m := discAndEdge.draw(s.Rand, pixel.Gray32F, 1)
		m.Set(50, 50, 0, spoiled)
		m.Set(60, 88, 0, spoiled)
		tables := s.tables(m, everyTool...)
		s.findsNothing("a line through a lost pixel", map[string]any{"edges": tables["edges"], "gap": tables["gap"]})
		s.near("the diameter beside it", theRow[op.FittedCircle](s, m, everyTool[3].Op).Diameter, 40, 0.02)
		s.near("the line beside it", theRow[op.FittedLine](s, m, everyTool[2].Op).Y, 88, 0.02)
		for i := range 100 * 100 {
			m.Set(i%100, i/100, 0, spoiled)
		}
		s.findsNothing("lost pixels", s.tables(m, everyTool...))
	}
	s.findsNothing("what leaves the picture", s.tables(discAndEdge.gray8(s.Rand),
		pixlane.Step{Name: "long", Op: op.Gap{Line: [4]float64{20, 50, 103, 50}}},
		pixlane.Step{Name: "wide", Op: op.Edges{Line: [4]float64{20, 50, 80, 50}, Width: 110}},
		pixlane.Step{Name: "huge", Op: op.Edges{Line: [4]float64{-2e6, 50, 2e6, 50}, Width: 1e4}},
		pixlane.Step{Name: "region", Op: everyTool[1].Op, Region: image.Rect(25, 0, 100, 100)},
		pixlane.Step{Name: "line", Op: op.Line{Line: [4]float64{60, 88, 200, 88}}},
		pixlane.Step{Name: "circle", Op: op.Circle{Center: [2]float64{-2e6, 50}, Radius: pixlane.Range{Max: 1e5}}},
	))
	s.findsNothing("one pixel", s.tables(sketch{side: 1}.gray8(s.Rand), everyTool...))
}

// So many parts are sampled in several goes. Those that lie outside the picture have no row.
func TestEachPartGetsItsOwnRows(t *testing.T) {
	s := newStation(t)
	parts := make([]pixlane.Match, 1500)
	for i := range parts {
		parts[i] = pixlane.Match{CX: 50 + 500*float64(min(i%50, 1)), CY: 50, Angle: float32(i), Scale: 1}
	}
	m, circle := discAndEdge.gray8(s.Rand), op.Circle{Center: [2]float64{1, 1}, Radius: pixlane.Range{Min: 5, Max: 200}}
	rows := rowsOf[op.FittedCircle](s, m, circle, placed(parts...))
	for i, row := range rows {
		if s.near("the diameter", row.Diameter, 40, 0.05); row.Part != 50*i {
			t.Fatalf("row %d is of part %d", i, row.Part)
		}
	}
	if none := rowsOf[op.FittedCircle](s, m, circle, placed()); len(rows) != 30 || len(none) != 0 {
		t.Errorf("30 parts give %d rows, and none give %d", len(rows), len(none))
	}
}

func TestToolsDrawWhereTheyLookedAndWhatTheyFound(t *testing.T) {
	s := newStation(t)
	var scene *core.Scene
	steps := append([]pixlane.Step{{Op: onTask(func(_ *pixlane.Work, t *core.Task) { t.Marking, scene = true, t.Scene })}}, everyTool...)
	s.tables(discAndEdge.gray8(s.Rand), steps...)
	var drawn []string
	for _, mark := range scene.Marks {
		drawn = append(drawn, fmt.Sprintf("%s %d %.0f", mark.Step, mark.Row, mark.Points[0].Add(at(0.01, 0.01))))
	}
	want := "edges -1 {20 46}, edges 0 {30 50}, edges 1 {70 50}, gap -1 {20 50}, gap 0 {30 50}, line -1 {20 76}, line 0 {20 88}, " +
		"circle -1 {63 49}, circle -1 {81 49}, circle 0 {70 50}"
	if got := strings.Join(drawn, ", "); got != want {
		t.Errorf("the marks are\n%s, not\n%s", got, want)
	}
}

func TestABadCaliperIsNamed(t *testing.T) {
	line, center := [4]float64{0, 0, 9, 0}, [2]float64{5, 5}
	for want, bad := range map[string]pixlane.Operation{
		"edges needs line": op.Edges{}, "a pixel apart": op.Gap{Line: [4]float64{3, 4, 3, 4}}, "its two ends": op.Line{Line: [4]float64{3, 4, 3.5, 4}},
		"width is 0.5": op.Edges{Line: line, Width: 0.5}, "rising or falling": op.Gap{Line: line, Polarity: "up"},
		"line is [0, 0, NaN, 1]": op.Line{Line: [4]float64{0, 0, math.NaN(), 1}}, "circle needs radius": op.Circle{Center: center},
		"ends must differ": op.Circle{Center: center, Radius: pixlane.Range{Min: 3, Max: 3}},
	} {
		if _, err := bad.Plan(described(9, 9, pixel.Gray8, 0, "")); !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, which should say %q", bad, err, want)
		}
	}
}

func TestAContrastThatNoEdgeCanHaveIsRefused(t *testing.T) {
	line, center, radius := [4]float64{0, 0, 9, 0}, [2]float64{5, 5}, pixlane.Range{Min: 2, Max: 4}
	for _, c := range []struct {
		format          pixel.Format
		white, contrast float64
		refusal         string
	}{
		{pixel.Gray8, 0, 4000, "min_contrast is 4000, but the picture's values run from 0 to 255"},
		{pixel.RGB16, 1023, 1024, "from 0 to 1023"},
		{pixel.Gray8, 0, 255, ""},
		{pixel.Gray16, 0, 4000, ""},
		{pixel.Gray32F, 1, 1e6, ""},
	} {
		for _, tool := range []pixlane.Operation{
			op.Edges{Line: line, MinContrast: c.contrast}, op.Gap{Line: line, MinContrast: c.contrast},
			op.Line{Line: line, MinContrast: c.contrast}, op.Circle{Center: center, Radius: radius, MinContrast: c.contrast},
		} {
			_, err := tool.Plan(described(9, 9, c.format, c.white, ""))
			if c.refusal == "" && err != nil || c.refusal != "" && (!errors.Is(err, pixlane.ErrMismatch) || !strings.Contains(err.Error(), c.refusal)) {
				t.Errorf("%T on %v gives %v, want %q", tool, c.format, err, c.refusal)
			}
		}
	}
}

func TestARegionFollowsThePart(t *testing.T) {
	s := newStation(t)
	m, part, gap := discAndEdge.gray8(s.Rand), placed(pixlane.Match{CX: 50, CY: 50, Angle: 30, Scale: 1}), op.Gap{Line: [4]float64{-25, 0, 25, 0}}
	for right, want := range map[int]int{26: 1, 23: 0} {
		tables := s.tables(m, part, pixlane.Step{Name: "gap", Op: gap, Follow: "part", Region: image.Rect(-30, -9, right, 9)})
		if rows := tables["gap"].([]op.Breadth); len(rows) != want {
			t.Errorf("a region up to %d gives %+v", right, rows)
		}
	}
}

// A step that moves the picture says which of its pixels are only filled in.
func TestFilledInBlackIsNoEdge(t *testing.T) {
	s := newStation(t)
	filled := pixlane.Step{Op: pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) {
		return pixlane.Plan{Makes: in, Run: func(_ context.Context, w *pixlane.Work) error {
			t := (*core.Work)(w).Task()
			t.Moved, t.Overhangs = geom.Shift(at(0, 12)), true
			return t.Copy(t.Dst, t.Src)
		}}, nil
	})}
	m := discAndEdge.gray8(s.Rand)
	s.findsNothing("the black", s.tables(m, filled, pixlane.Step{Op: op.Crop{Region: image.Rect(0, 1, 100, 100)}}, everyTool[2]))
	s.near("the diameter", theRow[op.FittedCircle](s, m, everyTool[3].Op, filled).Diameter, 40, 0.02)
}

func TestEveryDeviceGivesTheSameCaliperRows(t *testing.T) {
	steps := []pixlane.Step{placed(pixlane.Match{Scale: 1}, pixlane.Match{CX: 2, CY: -1, Angle: 1, Scale: 1.02}, pixlane.Match{CX: 900, Scale: 1})}
	for _, step := range everyTool {
		step.Follow = "part"
		steps = append(steps, step)
	}
	steps = append(steps, pixlane.Step{Name: "measure", Op: op.Measure{Between: []string{"circle", "line"}}})
	for _, format := range []pixel.Format{pixel.Gray8, pixel.RGB8, pixel.Gray16, pixel.Gray32F} {
		cpu := newStation(t)
		m := discAndEdge.draw(cpu.Rand, format, 1)
		want := cpu.tables(m, steps...)
		gpu := station{t, nil, devicetest.Open(t, pixlane.Options{Device: "cuda"})}
		if got := gpu.tables(m, steps...); !reflect.DeepEqual(got, want) || len(got["measure"].([]op.Measurement)) != 2 {
			t.Errorf("in %v, a GPU gives %+v, and the CPU %+v", format, got, want)
		}
	}
}

// Whatever the options and the picture, a row is made of numbers, and keeps to the options.
func TestAnyOptionsOnClutter(t *testing.T) {
	s := newStation(t)
	for range 12 {
		clutter := sketch{1 + s.IntN(90), 100, nil, s.between(0, 2), s.between(0, 8)}
		place := func() geom.Point {
			return at(s.between(-5, float64(clutter.side+5)), s.between(-5, float64(clutter.side+5)))
		}
		for range 8 {
			clutter.coats = append(clutter.coats, coat{round(place(), s.between(1, 20)), s.between(0, 255)}, coat{slab(place(), s.between(0, 180), 2), 30})
		}
		m := clutter.gray8(s.Rand)
		for range 60 {
			from, size, contrast, visible := place(), math.Exp(s.between(0.1, 5)), float64(s.IntN(3)*s.IntN(9)), s.between(0.25, 1)
			line, width := ends(from, from.Add(geom.Heading(s.between(0, 360)).Mul(size))), math.Exp(s.between(0, 4))
			radius := pixlane.Range{Min: size * s.Float64(), Max: size}
			tables := s.tables(m, pixlane.Step{Name: "edges", Op: op.Edges{Line: line, Width: width, MinContrast: contrast}},
				pixlane.Step{Name: "line", Op: op.Line{Line: line, Width: width, MinContrast: contrast, MinVisible: visible}},
				pixlane.Step{Name: "circle", Op: op.Circle{Center: [2]float64{from.X, from.Y}, Radius: radius, MinContrast: contrast, MinVisible: visible}})
			good, before := true, 0.0
			for _, e := range tables["edges"].([]op.Edge) {
				good, before = good && e.Position >= before && e.Position <= size && e.Contrast >= contrast, e.Position
			}
			for _, c := range tables["circle"].([]op.FittedCircle) {
				good = good && c.Diameter >= 2*radius.Min && c.Diameter <= 2*radius.Max && c.Visible >= visible-0.03
			}
			if shown := fmt.Sprintf("%+v", tables); !good || strings.Contains(shown, "NaN") || strings.Contains(shown, "Inf") {
				t.Fatalf("the line %v, the radius %v and the contrast %v give %s", line, radius, contrast, shown)
			}
		}
	}
}
