package drawing_test

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/drawing"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/job"
	"github.com/pixlane/pixlane/pixel"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// plates draws 60×60 plates 100 pixels apart from x = 20, y = 50, each with a bore of a diameter, and each a worse match than
// the one before. The last has two specks.
func plates(bores ...float64) pixel.Image {
	img := must(pixel.New(100*len(bores)+20, 280, pixel.Gray8))
	random := rand.New(rand.NewPCG(1, 2))
	for i, bore := range bores {
		for y := range 60 {
			for x := range 60 {
				shade := 180 - 150*min(max(bore/2+0.5-math.Hypot(float64(x-30), float64(y-30)), 0), 1)
				if x < 6 || y < 3 {
					shade = 90 + float64(i*random.IntN(20))
				} else if i == len(bores)-1 && i > 0 && y > 50 && y < 54 && (x/3 == 4 || x/3 == 8) {
					shade = 255
				}
				img.Row(50 + y)[20+100*i+x] = byte(math.Round(shade))
			}
		}
	}
	return img
}

const station = `
steps:
  - {op: find, name: plate, pattern: plate.png, threshold: 0.3}
  - {op: circle, name: bore, follow: plate, center: [30, 30], radius: [6, 15]}
  - {op: stats, name: face, follow: plate, region: [46, 6, 10, 10]}
  - {op: threshold, name: bright, level: 240}
  - {op: blobs, name: specks, follow: plate}
  - {op: crop, name: cut, region: [10, 40, 100, 100]}
`

// inspect returns the drawing of a frame, and the same on the picture of the step cut.
func inspect(t *testing.T, frame pixel.Image, checks ...string) (d, onCut drawing.Drawing) {
	folder := t.TempDir()
	if err := imageio.WriteFile(filepath.Join(folder, "plate.png"), plates(20).Region(image.Rect(20, 50, 80, 110))); err != nil {
		t.Fatal(err)
	}
	j := must(job.Parse([]byte(station+"checks: ["+strings.Join(checks, ",")+"]"), filepath.Join(folder, "job.yaml")))
	rules, device := declare.Rules(j.Steps, j.Checks), devicetest.Open(t, pixlane.Options{Device: "cpu"})
	tap := new(drawing.Tap)
	p := pixlane.Pipeline{Device: device, Steps: append(slices.Clone(j.Steps), pixlane.Step{Op: tap})}
	if err := p.Run(t.Context(), pixlane.Images(frame), func(r *pixlane.Result) error {
		d = tap.View(r).Drawing(rules)
		onCut = tap.View(r).Place(d)
		var failed []string
		for _, f := range d.Faults {
			failed = append(failed, f.Check)
		}
		if !slices.Equal(slices.Compact(failed), j.Failed(r)) {
			t.Errorf("the drawing blames %v, and the job %v", failed, j.Failed(r))
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	must(json.Marshal(d))
	return d, onCut
}

func TestFaultsArePointedOut(t *testing.T) {
	for check, want := range map[string]string{
		"": "found; found found found; ; ",
		"{value: bore.diameter, min: 19, max: 21}": "failed; passed failed failed; plate 1: bore diameter 24.0 px > 21|plate 2: bore not found; " +
			"plate/1 plate/2 bore/1 bore/2? bore/2?",
		"{value: bore.per_part, max: 1}":   "passed; passed passed passed; ; ",
		"{value: bore.per_part, min: 1}":   "failed; passed passed failed; plate 2: bore count 0 < 1; plate/2 bore/2? bore/2?",
		"{value: specks.per_part, max: 1}": "failed; passed passed failed; plate 2: specks count 2 > 1; plate/2 specks/2 specks/2",
		"{value: specks.count, max: 0}":    "failed; passed passed failed; plate 2: specks count 2 > 0; plate/2 specks/2 specks/2",
		"{value: plate.count, min: 4}":     "failed; found found found; plate count 3 < 4; ",
		"{value: plate.x, min: 21}":        "failed; failed passed passed; plate 0: x 20 px < 21; plate/0",
		"{value: face.max, max: 179.999}": "failed; failed failed failed; plate 0: face max 180.000 > 179.999|plate 1: face max 180.000 > 179.999|plate 2: face max 180.000 > 179.999; " +
			"plate/0 plate/1 plate/2 face/0? face/1? face/2?",
	} {
		d, _ := inspect(t, plates(20, 24, 0), check)
		var parts, failed []string
		for _, p := range d.Parts {
			parts = append(parts, string(p.State))
		}
		for _, step := range []string{"plate", "bore", "face", "specks"} {
			for _, l := range d.Lines {
				if l.Step == step && l.State == drawing.Failed {
					failed = append(failed, fmt.Sprintf("%s/%d%s", l.Step, l.Part, map[bool]string{true: "?"}[l.Row < 0]))
				}
			}
		}
		got := fmt.Sprintf("%s; %s; %s; %s", d.Verdict, strings.Join(parts, " "), strings.Join(d.Reasons(), "|"), strings.Join(failed, " "))
		if got = regexp.MustCompile(`(24\.0\d|23\.9\d) px`).ReplaceAllString(got, "24.0 px"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", check, got, want)
		}
	}
}

func TestLinesAndLabels(t *testing.T) {
	d, onCut := inspect(t, plates(20))
	for _, want := range []struct {
		in     drawing.Drawing
		corner [2]float64
	}{{d, [2]float64{19.5, 49.5}}, {onCut, [2]float64{9.5, 9.5}}} {
		if box := want.in.Lines[0]; !box.Match || box.Points[0] != want.corner || box.Label != "plate 0: 1.000" {
			t.Errorf("the box is %+v, and should start at %v", box, want.corner)
		}
	}
	i := slices.IndexFunc(d.Lines, func(l drawing.Line) bool { return l.Step == "bore" && l.Row == 0 })
	if label := d.Lines[i].Label; !regexp.MustCompile(`^bore (20\.0|19\.9)\d px$`).MatchString(label) {
		t.Errorf("the bore's label is %q", label)
	}
}

func TestAnEmptyBeltFails(t *testing.T) {
	d, _ := inspect(t, must(pixel.New(200, 200, pixel.Gray8)), "{value: bore.diameter, min: 19}")
	if d.Verdict != drawing.Failed || !slices.Equal(d.Reasons(), []string{"bore not found"}) {
		t.Errorf("got %+v", d)
	}
}

func TestAFaultOfOneColourNamesIt(t *testing.T) {
	j := must(job.Parse([]byte("steps: [{op: stats}]\nchecks: [{value: stats.mean, max: 100}]"), ""))
	r := &pixlane.Result{Tables: map[string]any{"stats": []pixlane.Stats{{Channel: "r", Mean: 50}, {Channel: "g", Mean: 150}, {Channel: "b", Mean: 101}}}}
	got := drawing.Of(declare.Rules(j.Steps, j.Checks), r).Reasons()
	if !slices.Equal(got, []string{"stats g mean 150.00 > 100", "stats b mean 101.00 > 100"}) {
		t.Errorf("got %q", got)
	}
}

func TestAMatchAtTheLimitSaysWhyItFails(t *testing.T) {
	j := must(job.Parse([]byte("steps: [{op: find, pattern: a.png}]\nchecks: [{value: find.angle, max: 10}]"), ""))
	r := &pixlane.Result{Tables: map[string]any{"find": []pixlane.Match{{Angle: 5, AtLimit: true}}}}
	got := drawing.Of(declare.Rules(j.Steps, j.Checks), r).Reasons()
	if !slices.Equal(got, []string{"find 0: angle unknown: at the limit of the search"}) {
		t.Errorf("got %q", got)
	}
}
