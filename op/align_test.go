package op_test

import (
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

func worstDifference(a, b pixel.Image) (worst float64) {
	for i := range a.Width * a.Height {
		worst = max(worst, math.Abs(a.At(i%a.Width, i/a.Width, 0)-b.At(i%a.Width, i/a.Width, 0)))
	}
	return worst
}

func TestAlign(t *testing.T) {
	reference := shoot(110, 80, 0, bracket)
	file := saved(t, reference)
	left, right := piece(t, reference, 4, 4, 44, 44), piece(t, reference, 66, 20, 106, 76)
	for name, c := range map[string]struct {
		steps  []pixlane.Step
		at     placing
		middle [2]float64
	}{
		"one": {
			[]pixlane.Step{{Name: "a", Op: op.Find{Pattern: file, Angle: anyAngle, Scale: pixlane.Range{Min: 0.9, Max: 1.2}}}},
			placing{101.3, 88.6, 131, 1.1}, [2]float64{54.5, 39.5},
		},
		"two, by the exact search": {
			[]pixlane.Step{{Name: "a", Op: op.Find{Pattern: left}}, {Name: "b", Op: op.Find{Pattern: right}, Region: image.Rect(90, 0, 200, 180)}},
			placing{90.4, 70.7, 0.4, 1}, [2]float64{54.5, 35.5},
		},
		"two, of which one follows the other": {
			[]pixlane.Step{{Name: "a", Op: op.Find{Pattern: left, Angle: anyAngle, Threshold: new(0.95)}}, {Name: "b", Op: op.Find{Pattern: right}, Follow: "a", Region: image.Rect(55, 10, 110, 80)}},
			placing{99.9, 90.2, -70, 1}, [2]float64{54.5, 35.5},
		},
	} {
		align := op.Align{Reference: file}
		for _, step := range c.steps {
			align.To = append(align.To, step.Name)
		}
		x, y := c.at.of(c.middle[0], c.middle[1])
		err := inspect(t, append(c.steps, pixlane.Step{Name: "align", Op: align}), func(r *pixlane.Result) {
			rows := r.Tables["align"].([]op.Alignment)
			switch {
			case r.Image.Bounds() != reference.Bounds():
				t.Errorf("%s: got %v", name, r.Image)
			case r.Index == 0:
				if len(rows) > 0 || slices.Max(r.Image.Pix) > 0 {
					t.Errorf("%s: with no part, got %v or a picture that is not black", name, rows)
				}
			case len(rows) != 1 || math.Hypot(c.middle[0]+rows[0].DX-x, c.middle[1]+rows[0].DY-y) > 0.1 ||
				math.Abs(rows[0].Angle-c.at.angle) > 0.1 || math.Abs(rows[0].Scale-c.at.scale) > 0.002:
				t.Errorf("%s: got %+v for %+v", name, rows, c.at)
			case worstDifference(r.Image, reference) > 18: // a quarter of a pixel at an edge, most of which is the blur of interpolating
				t.Errorf("%s: the picture is %v levels from the reference", name, worstDifference(r.Image, reference))
			}
		}, shoot(200, 180, 2), shoot(200, 180, 1, c.at.move(bracket)))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAlignRefusesWhatCannotWork(t *testing.T) {
	reference := shoot(110, 80, 0, bracket)
	file, find := saved(t, reference), op.Find{Pattern: piece(t, reference, 4, 4, 44, 44)}
	for want, align := range map[string]op.Align{
		"finds nothing in it":        {To: []string{"a"}, Reference: saved(t, shoot(110, 80, 3))},
		"find the same place":        {To: []string{"a", "b"}, Reference: file},
		"two different ones":         {To: []string{"a", "a"}, Reference: file},
		"not a step before this one": {To: []string{"c"}, Reference: file},
	} {
		err := inspect(t, []pixlane.Step{{Name: "a", Op: find}, {Name: "b", Op: find}, {Op: align}}, nil)
		if !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The second part's hole is seen although a corner of the part is not. The third's is outside the frame.
func TestFindInsideAFoundPart(t *testing.T) {
	taught := shoot(110, 80, 0, bracket)
	parts := []placing{{80.2, 75.7, 37, 1}, {215.4, 48.1, -35, 1}, {150.6, 208.3, 100, 1}}
	steps := []pixlane.Step{
		{Name: "part", Op: op.Find{Pattern: saved(t, taught), Angle: anyAngle, MinVisible: 0.5}},
		{Name: "hole", Op: op.Find{Pattern: piece(t, taught, 19, 19, 42, 42), Threshold: new(0.9)}, Follow: "part"},
		{Name: "inside", Op: op.Stats{}, Follow: "hole", Region: image.Rect(9, 9, 14, 14)},
	}
	err := inspect(t, steps, func(r *pixlane.Result) {
		found, holes, inside := r.Tables["part"].([]pixlane.Match), r.Tables["hole"].([]pixlane.Match), r.Tables["inside"].([]pixlane.Stats)
		if want := [][3]int{{3, 2, 2}, {}}[r.Index]; [3]int{len(found), len(holes), len(inside)} != want {
			t.Fatalf("got %+v, %+v and %+v", found, holes, inside)
		}
		for i, hole := range holes {
			part := parts[slices.IndexFunc(parts, func(p placing) bool { return math.Abs(p.x-found[hole.Part].CX) < 1 })]
			if x, y := part.of(30, 30); math.Hypot(hole.CX-x, hole.CY-y) > 0.1 || math.Abs(float64(hole.Angle)-part.angle) > 0.2 || hole.X != int(math.Round(hole.CX-11)) {
				t.Errorf("got %+v, want it at %v, %v", hole, x, y)
			}
			if inside[i].Part != i || math.Abs(inside[i].Mean-50) > 1 {
				t.Errorf("got %+v inside hole %d", inside[i], i)
			}
		}
	}, shoot(300, 226, 1, parts[0].move(bracket), parts[1].move(bracket), parts[2].move(bracket)), shoot(300, 226, 1))
	if err != nil {
		t.Fatal(err)
	}
}
