package job_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/job"
	"github.com/pixlane/pixlane/op"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const version1 = "testdata/version1/job.yaml"

func TestVersion1(t *testing.T) {
	in := func(name string) string { return filepath.FromSlash("testdata/version1/") + name }
	want := &job.Job{
		Steps: []pixlane.Step{
			{Name: "correct", Op: op.Correct{Calibration: in("line3.tif"), Repair: true}},
			{Name: "lit", From: "input", Op: op.Correct{
				Flat: []string{"DAPI=" + in("dapi.tif"), "GFP=" + in("flats/*.tif")}, Dark: []string{in("dark.tif")}, FlatDark: []string{in("flat-dark.tif")},
				SameFlat: true, IgnoreChannelNames: true, Combine: "median", Offset: 100, Bayer: pixlane.RGGB, BadPixels: in("bad.png"), Float: true, Transmission: true,
			}},
			{Name: "balance", Op: op.Balance{Bayer: pixlane.GRBG}},
			{Name: "crop", Op: op.Crop{Region: image.Rect(10, 20, 310, 220)}},
			{Name: "bin", Op: op.Bin{Factor: 2, Mode: "sum"}},
			{Name: "resize", Op: op.Resize{Width: 100, Height: 80}},
			{Name: "orient", Op: op.Orient{Turn: 90, Flip: "horizontal"}},
			{Name: "convert", Op: op.Convert{Format: "gray8", Range: [2]float64{0, 4095}, Gamma: 2.2}},
			{Name: "blur", Op: op.Blur{Sigma: 1.5}},
			{Name: "median", Op: op.Median{Size: 5}},
			{Name: "light", Op: op.Stats{}, From: "correct", Region: image.Rect(0, 0, 64, 48)},
			{Name: "histogram", Op: op.Histogram{Bins: 16, Range: pixlane.Range{Max: 256}}},
			{Name: "plate", Op: op.Find{
				Pattern: in("plate.png"), Mask: in("masks/plate.png"), Method: pixlane.ZNCC, Gray: true, Angle: pixlane.Range{Min: -180, Max: 180},
				Scale: pixlane.Range{Min: 0.9, Max: 1.1}, Search: pixlane.Pyramid, Threshold: new(0.7), MaxOverlap: new(0.0), MaxMatches: 5,
				Polarity: pixlane.SamePolarity,
			}},
		},
		Checks: []job.Check{{Value: "plate.count", Min: new(1.0), Max: new(1.0)}, {Value: "plate.score", Min: new(0.9)}, {Value: "light.mean", Max: new(3000.5)}},
	}
	got, err := job.Read(version1)
	must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func inUTF16(order binary.ByteOrder, text string) string {
	b, _ := binary.Append(nil, order, utf16.Encode([]rune("\uFEFF"+text)))
	return string(b)
}

const withCamera = `steps: []
camera:
  queue: newest
  password: '007'
  features:
    - {TriggerMode: On, ExposureTime: 1e3}
    - {GainSelector: Red, Gain: 010}
    - {GainSelector: Blue, Gain: 2.50}
`

func TestACamerasFeaturesKeepTheirOrderAndSpelling(t *testing.T) {
	j, err := job.Parse([]byte(withCamera), "")
	must(t, err)
	const want = "[{TriggerMode On} {ExposureTime 1e3} {GainSelector Red} {Gain 010} {GainSelector Blue} {Gain 2.50}] 1 007"
	if got := fmt.Sprint(j.Camera.Settings, " ", j.Camera.Queue, " ", j.Camera.Password); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAJobIsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "pixlane: 1\nsteps:\n  - op: find\n    name: 007\n    pattern: é 😀/a.png\n    angle: [-10, 10]\n    gray: true\n" +
		"checks:\n  - {value: 007.score, min: 0.00001}\n"
	want, err := job.Parse([]byte(clean), "")
	must(t, err)
	if find := want.Steps[0].Op.(op.Find); find.Pattern != filepath.FromSlash("é 😀/a.png") || want.Steps[0].Name != "007" || *want.Checks[0].Min != 1e-5 {
		t.Fatalf("%+v", want)
	}
	const asJSON = "{\n\t\"checks\": [{\"min\": 1e-05, \"max\": null, \"value\": \"007.score\"}],\n\t\"pixlane\": 1.0,\n\t\"steps\": [\n\t\t{\"op\": \"find\", " +
		"\"name\": \"007\", \"pattern\": \"\\u00e9 \\ud83d\\ude00\\/a.png\", \"angle\": [\n\t\t\t-10.0,\n\t\t\t10\n\t\t], \"gray\": true, \"mask\": null}\n\t]\n}"
	for how, text := range map[string]string{
		"by Notepad":             "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"by PowerShell":          inUTF16(binary.LittleEndian, strings.ReplaceAll(clean, "\n", "\r\n")),
		"big-endian":             inUTF16(binary.BigEndian, clean),
		"a comment in Latin-1":   "# Pr\xfcfung\n" + clean,
		"with no last line feed": strings.TrimSpace(clean),
		"as one document":        "%YAML 1.2\n---\n# a comment\n" + clean + "...\n",
		"with an empty document": "# a comment\n---\n" + clean + "---\n",
		"with no version":        strings.TrimPrefix(clean, "pixlane: 1\n"),
		"with spaces at ends":    strings.ReplaceAll(clean, "\n", " \t\n"),
		"with comments":          strings.ReplaceAll(clean, "\n", " # why\n\n"),
		"with tabs between words": "steps:\n  -\t{op: find,\tname: 007,\tpattern:\té 😀/a.png,\tangle: [-10,\t10],\tgray: true}\n" +
			"checks: [{value: 007.score,\tmin: 1e-5}]",
		"with a Windows path":   strings.Replace(clean, "/a.png", `\a.png # not "C:\new"`, 1),
		"with one in quotes":    strings.Replace(clean, "é 😀/a.png", `'é 😀\a.png'`, 1),
		"by PyYAML":             strings.Replace(clean, "é 😀/a.png", `"\xE9 \U0001F600\\a.png"`, 1),
		"as JSON with a schema": `{"$schema": "job.schema.json",` + asJSON[1:],
		"with several merged":   strings.Replace(clean, "    gray: true", "    <<: [{gray: true}, {gray: false, name: other}]", 1),
		"as the flags say it":   strings.NewReplacer("[-10, 10]", "-10:10", "true", "Yes").Replace(clean),
		"as JSON":               asJSON,
		"as JSON on one line":   strings.NewReplacer("\n", "", "\t", "", ": ", ":", ", ", ",").Replace(asJSON),
		"with anchors":          strings.NewReplacer("pixlane: 1", "pixlane: &one 1", "    gray: true", "    <<: {gray: true, name: other}").Replace(clean),
	} {
		if got, err := job.Parse([]byte(text), ""); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", how, got, err)
		}
	}

	var lines job.Job
	must(t, lines.AddStep("op=find\tname=007 angle=-10:10 gray=true "+filepath.FromSlash("pattern='é 😀/a.png'")))
	must(t, lines.AddCheck(`{value: 007.score, min: 1e-5}`))
	if !reflect.DeepEqual(&lines, want) {
		t.Errorf("from lines: got %+v", lines)
	}
}

func TestNamesInAFileAreAlwaysFiles(t *testing.T) {
	for path, folder := range map[string]string{"job.yaml": "./", "line/job.yaml": "line/"} {
		j, err := job.Parse([]byte("steps: [{op: correct, flat: [screen, '-', /flats]}]\nchecks:\n"), path)
		must(t, err)
		got := strings.Join(j.Steps[0].Op.(op.Correct).Flat, " ")
		if want := folder + "screen " + folder + "- /flats"; filepath.ToSlash(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// mistakes start on line 3 of a job. Those that a schema can see are marked.
var mistakes = []struct {
	text, want string
	schema     bool
}{
	{"  - {op: fnid}", `:3: there is no op "fnid"; did you mean find?`, true},
	{"  - {name: a}", ":3: a step needs the key op", true},
	{"  - stats", ":3: a step needs the key op", true},
	{"  - op: find\n    pattern: a.png\n    max-matchs: 3", `:5: find has no key "max-matchs"; did you mean max_matches?`, true},
	{"  - {op: stats, colour: red}", `:3: stats has no key "colour"; use bayer, op, name, from, region or follow`, true},
	{"  - {op: find}", ":3: find needs pattern", true},
	{"  - op: bin\n    factor: two", ":4: factor is two, but it must be a whole number", true},
	{"  - {op: bin, factor: \"2\"}", `:3: factor is "2", but it must be a whole number`, true},
	{"  - {op: bin, factor: 2.5}", ":3: factor is 2.5, but", true},
	{"  - {op: bin, factor: 0}", ":3: factor is 0, but", true},
	{"  - {op: bin, factor: [[2]]}", ":3: factor is [[…]], but", true},
	{"  - {op: orient, turn: 45}", ":3: turn is 45, but it must be 0, 90, 180 or 270", true},
	{"  - {op: find, pattern: a.png, gray: 1}", ":3: gray is 1, but it must be true or false", true},
	{"  - {op: find, pattern: \"\"}", `:3: pattern is "", but it must be a file's name`, true},
	{"  - {op: find, pattern: a.png, scale: [0, 1]}", ":3: scale is [0, 1], but it must be [lowest, highest] from 0.1 to 10", true},
	{"  - {op: find, pattern: a.png, angle: [10, -10]}", ":3: angle is [10, -10], but", false},
	{"  - {op: find, pattern: a.png, threshold: nan}", ":3: threshold is NaN, but", true},
	{"  - {op: find, pattern: a.png, threshold: 80}", ":3: the threshold is 80, but zncc, ncc and edges scores run from -1 to 1", false},
	{"  - {op: find, pattern: a.png, method: ncc, angle: [0, 9]}", "scores by zncc", false},
	{"  - {op: stats, region: [0, 0, 5]}", ":3: region is [0, 0, 5], but it must be [x, y, width, height]", true},
	{"  - {op: stats, region: [0, 0, 0, 0]}", ":3: region is [0, 0, 0, 0], but", false},
	{"  - {op: stats, region: [5, 5, -2, 3]}", ":3: region is [5, 5, -2, 3], but", true},
	{"  - {op: correct}", ":3: correct needs a calibration", false},
	{"  - {op: correct, calibration: a.tif, dark: d.tif}", ":3: a calibration has its own", false},
	{"  - {op: stats}\n  - {op: stats}", ":4: an earlier step is called stats too", false},
	{"  - {op: stats, name: input}", ":3: the name input", false},
	{"  - {op: stats, name: =1+1}", ":3: the name \"=1+1\" must start", false},
	{"  - {op: stats}\n  - {op: balance, from: stats}", ":4: the step stats makes no picture to read; use input", false},
	{"  - {op: balance}\n  - {op: stats, from: balanse}", `:4: no earlier step is called "balanse"; did you mean balance?`, false},
	{"  - {op: stats}\ncheck: []", `:4: a job has no key "check"; did you mean checks?`, true},
	{"  - {op: stats}\nchecks: {value: stats.mean}", ":4: checks must be a list", true},
	{"  - {op: stats}\nchecks:\n  - {value: stats.maen, min: 1}", `:5: there is no value "stats.maen" to check; did you mean stats.mean?`, false},
	{"  - {op: blobs}\nchecks:\n  - {value: blobs.area_mm2, min: 1}", `:5: there is no value "blobs.area_mm2", since the job has no world`, false},
	{"  - {op: blobs}\nchecks:\n  - {value: blobs.length_mm, min: 1}", `:5: there is no value "blobs.length_mm", since the job has no world`, false},
	{"  - {op: stats}\nchecks:\n  - {value: stats.name, min: 1}", `:5: there is no value "stats.name"`, false},
	{"  - {op: stats}\nchecks:\n  - {value: stats.mean}", ":5: the check of stats.mean needs a min", true},
	{"  - {op: stats}\nchecks:\n  - {value: stats.mean, min: 2, max: 1}", ":5: the check of stats.mean can never pass", false},
	{"  - {op: stats}\nchecks:\n  - {value: stats.mean, min: 39,5}", ":5: 5 stands alone after a comma", true},
	{"  - {op: stats}\nchecks:\n  - value: stats.mean\n    max:\n    min: 1", ":6: max is empty, but it must be a number", true},
	{"  - {op: find, pattern: a.png, gray}", ":3: gray is empty, but it must be true or false", false},
	{"  - {op: stats, roi: [0, 0, 1, 1]}", `:3: stats has no key "roi"; use bayer, op, name, from, region or follow`, true},
	{"  - {op: find, pattern: a.png}\n  - {op: blur, follow: find}", ":4: blur makes one picture, so it cannot follow matches; to move a part to its position in a reference image, use align before it", true},
	{"  - {op: crop, region: [-1, 0, 5, 5]}", ":3: region is [-1, 0, 5, 5], but it must be [x, y, width, height] in whole pixels", true},
	{"  - {op: resize, width: 0}", "from 1 to 1048576", true},
	{"  - {op: convert, range: [0, 0]}", ":3: range is [0, 0], but its ends must differ", false},
	{"  - {op: histogram, range: 0}", ":3: range is [0, 0], but its ends must differ", false},
	{"  - {op: correct, offset: 1e300}", ":3: offset is 1e+300, but", false},
	{"  - op: bin\n\tfactor: 2", ":4: a tab indents this line", false},
	{`  - {op: find, pattern: "C:\Users\me.png"}`, `:3: between double quotes, \ starts an escape`, false},
	{`  - {op: find, pattern: "parts\new.png"}`, `:3: between double quotes`, false},
	{`  - {op: find, pattern: "parts\gear.png"}`, `:3: between double quotes`, false},
	{"  - {op: find, pattern: Pr\xfcf.png}", ":3: this is not text in UTF-8", false},
	{"  - op:\u00A0bin\n    factor: 2", "no-break space", false},
	{"  - {op: stats, <<: [a]}", ":3: << takes keys with values", false},
	{"  - op: bin\n    factor: 2\n    factor: 3", `:5: this is not valid YAML: mapping key "factor" already defined`, false},
	{"  - {op: stats", "this is not valid YAML", false},
	{"  - {op: correct, flat: *.tif}", ":3: *.tif names no anchor", false},
	{"  - {op: stats}\ncamera: {feature: {}}", `:4: camera has no key "feature"; did you mean features?`, true},
	{"  - {op: stats}\ncamera: {queue: 0}", ":4: queue must be newest, or a number", true},
	{"  - {op: stats}\ncamera:\n  features: [Gain=1]", ":5: write each feature with its value", true},
	{"  - {op: stats}\ncamera:\n  features:\n    Gain:", ":6: Gain needs one value", true},
	{"  - {op: stats}\ncamera: {password: [a]}", ":4: write the password between single quotes", true},
	{"  - {op: circle, radius: [1, 9]}", ":3: circle needs center", true},
	{"  - {op: correct, flat: 'rtsp://me:secret@cam/?a=b'}", ":3: flat takes files, and not a camera", false},
	{"  - {op: stats}\n---\nsteps: []", ":5: a second YAML document", false},
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	check := func(text, want string) {
		t.Helper()
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if _, err := job.Parse([]byte(text), "j.yaml"); !errors.Is(err, pixlane.ErrInvalid) || !strings.HasPrefix(err.Error(), "j.yaml") || !strings.Contains(err.Error(), want) {
				t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
			}
		}
	}
	for _, m := range mistakes {
		check("pixlane: 1\nsteps:\n"+m.text+"\n", m.want)
	}
	check("future: true\npixlane: 2\n", ":2: the job has version 2 of the format, and this pixlane reads up to version 1")
	check("pixlane: one\nsteps: []\n", ":1: the key pixlane gives the format's version")
	check("", ":1: a job is written as keys")
	check("pixlane: 1\n", ":1: a job needs a list of steps")
	check("steps:\n", ":1: a job needs a list of steps")
	check(inUTF16(binary.LittleEndian, "steps: []")[2:], ":1: this is not text in UTF-8")
	check("steps: []\n"+strings.Repeat("#", 1<<20), "1 MiB")
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(job.Schema()))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("job.json", document))
	schema, err := compiler.Compile("job.json")
	must(t, err)
	validate := func(text []byte) error {
		asJSON, err := yaml.YAMLToJSON(text)
		must(t, err)
		var value any
		must(t, json.Unmarshal(asJSON, &value))
		return schema.Validate(value)
	}
	good, err := os.ReadFile(version1)
	must(t, err)
	must(t, validate(good))
	must(t, validate([]byte(withCamera)))
	for _, m := range mistakes {
		if m.schema && validate([]byte("steps:\n"+m.text)) == nil {
			t.Errorf("the schema allows %q", m.text)
		}
	}
}

func TestChecks(t *testing.T) {
	type own struct {
		Good  bool
		Holes uint8
	}
	r := &pixlane.Result{Tables: map[string]any{
		"a.b":  []pixlane.Match{{X: 3, CX: 3.5, Score: 0.9}, {X: 7, CX: math.NaN(), Score: 0.95}},
		"edge": []pixlane.Match{{Angle: 5, Score: 0.9, AtLimit: true}},
		"none": []pixlane.Match(nil),
		"own":  []own{{true, 4}},
	}}
	for line, passes := range map[string]bool{
		"a.b.count min=2 max=2": true, "a.b.count max=1": false, "a.b.count min=3": false,
		"a.b.x min=3 max=7": true, "a.b.x min=4": false, "a.b.x max=6": false,
		"a.b.score min=0.9 max=0.95": true, "a.b.score min=0.9000001": false,
		"a.b.cx min=0": false, "a.b.cx max=9": false,
		"edge.angle max=5": false, "edge.cx max=5": false, "edge.score min=0.9": true, "edge.count min=1": true, "edge.at_limit max=0": false,
		"none.count max=0": true, "none.x min=-1000": false,
		"own.good min=1": true, "own.holes max=3": false, "own.other min=0": false, "silent.count max=0": false,
	} {
		j := job.Job{Steps: []pixlane.Step{{Name: "a.b", Op: op.Find{}}, {Name: "edge", Op: op.Find{}}, {Name: "none", Op: op.Find{}}, {Name: "own", Op: pixlane.PlanFunc(nil)}, {Name: "silent", Op: pixlane.PlanFunc(nil)}}}
		must(t, errors.Join(j.AddCheck(line), j.AddCheck(line)))
		var want []string
		if !passes {
			want = strings.Fields(line)[:1]
		}
		if got := j.Failed(r); !slices.Equal(got, want) {
			t.Errorf("%s: failed %v, want %v", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	good, _ := os.ReadFile(version1)
	f.Add(good)
	for _, m := range mistakes {
		f.Add([]byte("steps:\n" + m.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := job.Parse(text, "j.yaml"); err != nil && !errors.Is(err, pixlane.ErrInvalid) {
			t.Error(err)
		}
	})
}

func FuzzLines(f *testing.F) {
	f.Add("find pattern='a b.png' angle=-10:10 region=0,0,8,8", "find.count min=1")
	f.Add("{op: circle, center: [1, 2], radius: [3, 4]}", "{value: circle.diameter, max: 2}")
	f.Fuzz(func(t *testing.T, step, check string) {
		var j job.Job
		for _, err := range []error{j.AddStep(step), j.AddCheck(check)} {
			if err != nil && !errors.Is(err, pixlane.ErrInvalid) {
				t.Error(err)
			}
		}
	})
}
