package op_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/op"
)

// given is a step with these rows.
func given(name, follow string, rows any) pixlane.Step {
	return pixlane.Step{Name: name, Follow: follow, Op: onTask(func(w *pixlane.Work, _ *core.Task) { w.SetTable(rows) })}
}

// measured shows the rows between two of some steps.
func (s station) measured(first, second string, steps ...pixlane.Step) string {
	s.Helper()
	last := pixlane.Step{Name: "last", Op: op.Measure{Between: []string{first, second}}}
	var shown []string
	for _, m := range s.tables(sketch{side: 1}.gray8(s.Rand), append(steps[:len(steps):len(steps)], last)...)["last"].([]op.Measurement) {
		shown = append(shown, fmt.Sprintf("part %d, %d to %d: %.4g at %.4g, %.4g mm", m.Part, m.First, m.Second, m.Distance, math.Round(m.Angle*1e6)/1e6+0, m.DistanceMM))
	}
	return strings.Join(shown, "; ")
}

func TestMeasuresBetweenPointsAndLines(t *testing.T) {
	s := newStation(t)
	steps := []pixlane.Step{
		given("bore", "", []op.FittedCircle{{CX: 10, CY: 20}}),
		given("mark", "", []pixlane.Match{{X: 1, Y: 1, CX: 13, CY: 16, Angle: 45}}),
		given("unsure", "", []pixlane.Match{{CX: 13, CY: 16, AtLimit: true}}),
		given("edges", "", []op.Edge{{X: 0, Y: 20}, {X: 7, Y: 20}, {X: 30, Y: 20}}),
		given("floor", "", []op.FittedLine{{X: 100, Y: 50}}),
		given("ceiling", "", []op.FittedLine{{X: -5, Y: 8, Angle: 180}}),
		given("ramp", "", []op.FittedLine{{X: 100, Y: 30, Angle: -120}}),
		given("none", "", []op.FittedLine{}),
	}
	for between, want := range map[[2]string]string{
		{"bore", "mark"}:     "part 0, 0 to 0: 5 at 53.13, 0 mm",
		{"mark", "bore"}:     "part 0, 0 to 0: 5 at -126.9, 0 mm",
		{"bore", "floor"}:    "part 0, 0 to 0: 30 at -90, 0 mm",
		{"floor", "bore"}:    "part 0, 0 to 0: 30 at 90, 0 mm",
		{"floor", "ceiling"}: "part 0, 0 to 0: 42 at 0, 0 mm",
		{"floor", "ramp"}:    "part 0, 0 to 0: 15 at 60, 0 mm",
		{"bore", "edges"}:    "part 0, 0 to 1: 3 at 180, 0 mm",
		{"edges", "edges"}:   "part 0, 0 to 1: 7 at 0, 0 mm; part 0, 1 to 0: 7 at 180, 0 mm; part 0, 2 to 1: 23 at 180, 0 mm",
		{"bore", "none"}:     "",
		{"bore", "unsure"}:   "",
	} {
		if got := s.measured(between[0], between[1], steps...); got != want {
			t.Errorf("between %v: got %q, want %q", between, got, want)
		}
	}
	// Here a pixel is 1 mm across, and 2 mm down. So the ramp rises by atan(2√3), and is 40 / √13 mm from the floor's point.
	steps = append(steps, seenIn(geom.Affine{Across: at(1, 0), Down: at(0, 2)}))
	for between, want := range map[[2]string]string{
		{"bore", "mark"}: "part 0, 0 to 0: 5 at 53.13, 8.544 mm", {"floor", "ramp"}: "part 0, 0 to 0: 15 at 73.9, 25.55 mm",
	} {
		if got := s.measured(between[0], between[1], steps...); got != want {
			t.Errorf("in a world, between %v: got %q, want %q", between, got, want)
		}
	}
}

func TestMeasuresPartByPart(t *testing.T) {
	s := newStation(t)
	steps := []pixlane.Step{
		placed(pixlane.Match{CX: 0}, pixlane.Match{CX: 10}, pixlane.Match{CX: 20}),
		given("left", "part", []op.FittedCircle{{CX: 1}, {CX: 12, Part: 1}, {CX: 23, Part: 2}}),
		given("right", "part", []op.FittedCircle{{CX: 11}, {CX: 30, Part: 2}}),
		given("first", "part", []op.FittedCircle{{CX: 5}}),
		given("datum", "", []op.FittedCircle{{CX: -100}}),
	}
	for between, want := range map[[2]string]string{
		{"left", "right"}:  "part 0, 0 to 0: 10 at 0, 0 mm; part 2, 2 to 1: 7 at 0, 0 mm",
		{"left", "first"}:  "part 0, 0 to 0: 4 at 0, 0 mm",
		{"part", "right"}:  "part 0, 0 to 0: 11 at 0, 0 mm; part 2, 2 to 1: 10 at 0, 0 mm",
		{"datum", "right"}: "part 0, 0 to 0: 111 at 0, 0 mm; part 2, 0 to 1: 130 at 0, 0 mm",
	} {
		if got := s.measured(between[0], between[1], steps...); got != want {
			t.Errorf("between %v: got %q, want %q", between, got, want)
		}
	}
}

func TestMeasuresBetweenPictures(t *testing.T) {
	s := newStation(t)
	// Cropped, turned left and doubled, the edge along y = 88 runs down x = 156.5.
	tables := s.tables(discAndEdge.gray8(s.Rand), everyTool[3],
		pixlane.Step{Op: op.Crop{Region: image.Rect(5, 10, 100, 100)}}, pixlane.Step{Op: op.Orient{Turn: 90}}, pixlane.Step{Op: op.Resize{Width: 180}},
		pixlane.Step{Name: "line", Op: op.Line{Line: [4]float64{153, 30, 158, 150}}},
		pixlane.Step{Name: "latest", Op: op.Measure{Between: []string{"circle", "line"}}},
		pixlane.Step{Name: "first", From: "input", Op: op.Measure{Between: []string{"circle", "line"}}})
	for name, want := range map[string][2]float64{"latest": {76, 0}, "first": {38, -90}} {
		row := tables[name].([]op.Measurement)[0]
		s.near("the distance in the "+name+" picture", row.Distance, want[0], 0.05)
		s.near("the angle in the "+name+" picture", row.Angle, want[1], 0.05)
	}
}

func TestABadMeasureIsNamed(t *testing.T) {
	s := newStation(t)
	for want, between := range map[string][]string{
		"measure needs between": nil, "two steps": {"light"}, `"later", which is not a step before`: {"light", "later"}, "light gives no points": {"light", "light"},
	} {
		steps := []pixlane.Step{{Name: "light", Op: op.Stats{}}, {Op: op.Measure{Between: between}}, {Name: "later", Op: op.Stats{}}}
		err := pixlane.Pipeline{Device: s.device, Steps: steps}.Run(t.Context(), pixlane.Images(sketch{side: 4}.gray8(s.Rand)), func(*pixlane.Result) error { return nil })
		if !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("between %v gives %v, which should say %q", between, err, want)
		}
	}
}
