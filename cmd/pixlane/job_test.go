package main

import (
	"bytes"
	"encoding/json"
	"image"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// station has a job in a folder of its own, and three frames, of which the second lacks a screw.
func station(s *shell) {
	plate, screw := texture(9, 7), row[uint8](200, 10, 250, 30, 90)
	frame := func(screws ...[2]int) pixel.Image {
		return planted(planted(even(40, 30, 5), plate, [2]int{3, 4}), screw, append(screws, [2]int{1, 28})...)
	}
	s.save("belt.tif", frame([2]int{20, 10}, [2]int{30, 20}), frame([2]int{21, 11}), frame([2]int{22, 12}, [2]int{30, 22}))
	s.save("line/plate.png", plate)
	s.save("line/parts/screw.png", screw)
	s.put("line/job.yaml", []byte(`pixlane: 1
steps:
  - {name: plate, op: find, pattern: plate.png, threshold: 0.99}
  - {name: screws, op: find, pattern: parts/screw.png, threshold: 0.999, region: [16, 8, 24, 22]}
checks:
  - {value: plate.count, min: 1, max: 1}
  - {value: screws.count, min: 2}
  - {value: screws.y, max: 21}
`))
}

func TestAJobJudgesEachFrame(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		station(s)
		got := s.try("run belt.tif --job line/job.yaml --json --fps 10 -o out.tif")
		s.equal(got.status, statusNotPassed)
		s.contains(got.stderr, "2 of 3 frames failed a check")
		s.equal(s.load("out.tif"), s.load("belt.tif"))
		lines := strings.Split(got.stdout, "\n")
		s.equal(lines[1], `{"frame":1,"source":"belt.tif","width":40,"height":30,"format":"gray8","time":0.1,"steps":{`+
			`"plate":[{"x":3,"y":4,"cx":7.0,"cy":7.0,"score":1.0,"angle":0.0,"scale":1.0,`+
			`"visible":1.0,"contrast":1.0,"width":9.0,"height":7.0,"at_limit":false}],`+
			`"screws":[{"x":21,"y":11,"cx":23.0,"cy":11.0,"score":1.0,"angle":0.0,"scale":1.0,`+
			`"visible":1.0,"contrast":1.0,"width":5.0,"height":1.0,"at_limit":false}]},"pass":false,"failed":["screws.count"]}`)
		s.contains(lines[0], `"time":0.0,`, `"pass":true,"failed":[]}`)
		s.contains(lines[2], `"failed":["screws.y"]}`)
		s.contains(s.run("run belt.tif --job line/job.yaml --json --frames :1").stdout, `"pass":true`)
		s.contains(s.try("run belt.tif --job line/job.yaml --json --frames 2:").stdout, `"frame":2`, `"time":0.0,`)
		return got.stdout
	})
}

func TestAJobsReports(t *testing.T) {
	s := newShell(t)
	s.save("a.tif", row[uint8](0, 2, 7, 3), row[uint8](4, 4, 4, 4))
	s.save("p.tif", row[uint8](2, 7, 3))
	job := []string{"--step", `find pattern=p.tif name='the "part", left'`, "--check", `{value: 'the "part", left.count', min: 1}`}
	name := `"the ""part"", left.`
	s.equal(s.try("run a.tif --csv", job...).stdout, "frame,source,width,height,format,"+
		name+strings.Join([]string{"x", "y", "cx", "cy", "score", "angle", "scale", "visible", "contrast", "width", "height", "at_limit"}, `",`+name)+`",pass,failed
0,a.tif,4,1,gray8,1,0,2.0,0.0,1.0,0.0,1.0,1.0,1.0,3.0,1.0,false,true,
1,a.tif,4,1,gray8,,,,,,,,,,,,,false,`+name+"count\"\n")
	s.equal(s.try("run a.tif", job...).stdout, `frame 0  a.tif  pass
  the "part", left: 1 row
    x  y  cx  cy  score  angle  scale  visible  contrast  width  height  at_limit
    1  0   2   0      1      0      1        1         1      3       1     false
frame 1  a.tif  FAIL: the "part", left.count
  the "part", left: 0 rows
`)
	s.contains(s.run("run a.tif --frames :1 --stats --pattern p.tif", job...).stdout, `  --stats: 1 row
    name  sum  mean  min  max  stddev  saturated  nonfinite
    gray   12     3    0    7  2.5495          0          0
`)
	s.contains(s.run("run a.tif --step balance").stderr, "give the step a bayer")
	var line struct{ Steps map[string][]map[string]any }
	s.must(json.Unmarshal([]byte(s.run("run a.tif --frames :1 --json --step", append([]string{"histogram bins=2 range=0:8"}, job...)...).stdout), &line))
	s.equal(line.Steps[`the "part", left`][0]["x"], 1.0)
	s.equal(line.Steps["histogram"], []map[string]any{
		{"name": "gray", "min": 0.0, "max": 4.0, "samples": 3.0}, {"name": "gray", "min": 4.0, "max": 8.0, "samples": 1.0},
	})
}

func TestUntil(t *testing.T) {
	s := newShell(t)
	station(s)
	var raw []byte
	for _, frame := range s.load("belt.tif") {
		raw = append(raw, frame.Pix...)
	}
	for flags, want := range map[string][2]int{
		"--until pass": {0, 1}, "--until fail": {0, 2}, "--until pass --frames 1:": {3, 2}, "--until fail --frames :1": {3, 1},
	} {
		for _, input := range []string{"belt.tif", "- --raw 40x30:gray8"} {
			s.stdin = bytes.NewReader(raw)
			got := s.try("run " + input + " --job line/job.yaml --json -o out.tif --force " + flags)
			s.equal([]any{flags, got.status, strings.Count(got.stdout, "\n"), len(s.load("out.tif"))}, []any{flags, want[0], want[1], want[1]})
		}
	}
}

func TestAJobThatCannotWork(t *testing.T) {
	s := newShell(t)
	station(s)
	s.put("typo.yaml", []byte("steps:\n  - {op: stats}\n  - {op: resize, widht: 3}\n"))
	s.fails(statusUsage, "run missing.tif --job typo.yaml -o out.tif", "typo.yaml:3:", "did you mean width?")
	s.fails(statusUsage, "run belt.tif --step resise -o out.tif", `--step "resise"`, "did you mean resize?")
	s.fails(statusUsage, "run belt.tif --step stats --until pass", "without a check")
	s.fails(statusUsage, "stats belt.tif --job line/job.yaml", "pixlane run")
	s.stdin = bytes.NewReader(make([]byte, 8))
	twice := s.try("run - --raw 2x2:gray8 --json --step", "correct dark=-")
	s.equal(twice.status, statusUsage)
	s.contains(twice.stderr, "stdin can be read only once")
	s.fails(statusFailed, "run belt.tif --job missing.yaml", "missing.yaml")
	s.fails(statusFailed, "run belt.tif --job line/job.yaml --frames :1 -o line/plate.png --force", "also an input")
	s.contains(s.try("run belt.tif --step", "orient turn=90").stderr, "needs -o")
	s.contains(s.try("run belt.tif --step", "find pattern=missing.png").stderr, "step find: pattern: missing.png")
	s.contains(s.try("run belt.tif -o out.tif --step", "crop region=30,0,20,5").stderr, "belt.tif (frame 0): step crop:", "40x30")
}

func TestAPatternIsCutWithCrop(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		scene := texture(31, 17)
		s.save("scene.png", scene)
		s.run("run scene.png -o part.png --step", "crop region=5,3,8,6")
		part, want := s.load("part.png")[0], scene.Region(image.Rect(5, 3, 13, 9))
		for y := range want.Height {
			s.equal(part.Row(y), want.Row(y))
		}
		return ""
	})
}

func TestStepsMeasureAMosaicByColour(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		// Red is 10, green 20 and 22, and blue 40.
		s.save("m.tif", pixel.Wrap(bytes.Repeat([]byte{10, 20, 10, 20, 10, 20, 22, 40, 22, 40, 22, 40}, 2), 6, 4, pixel.Gray))
		type rows []struct {
			Name       string
			Mean, Gain float64
		}
		var line struct{ Steps map[string]rows }
		s.must(json.Unmarshal([]byte(s.run("run m.tif --json",
			"--step", "stats name=whole bayer=rggb", "--step", "stats name=part bayer=RGGB region=1,1,4,2",
			"--step", "balance bayer=RGGB", "--step", "crop region=1,0,4,4", "--step", "stats name=after").stdout), &line))
		s.equal(line.Steps["whole"], rows{{"r", 10, 0}, {"g", 21, 0}, {"b", 40, 0}})
		s.equal(line.Steps["part"], line.Steps["whole"])
		s.equal(line.Steps["balance"], rows{{"r", 0, 2.1}, {"g", 0, 1.05}, {"g", 0, 21.0 / 22}, {"b", 0, 0.525}})
		s.equal(line.Steps["after"], rows{{"r", 21, 0}, {"g", 21, 0}, {"b", 21, 0}})
		return ""
	})
}

func TestAFolderTakesTheFloatsThatAStepMakes(t *testing.T) {
	s := newShell(t)
	s.save("in/a.png", row[uint8](1, 2))
	s.run("run in -o floats/ --step", "correct offset=0.5 float=true")
	s.equal(pixel.Samples[float32](s.load("floats/a.tif")[0].Pix), []float32{1.5, 2.5})
	s.run("run in --float -o bytes/ --step", "convert format=gray8")
	s.equal(s.pixels("bytes/a.png"), []byte{1, 2})
	s.save("in/b.tif", row[float32](1, 2, 3))
	s.run("run in -o mixed/ --step", "orient turn=180")
	s.equal(s.pixels("mixed/a.png"), []byte{2, 1})
}

func TestStepsAreExplained(t *testing.T) {
	s := newShell(t)
	s.contains(s.run("steps").stdout, "crop ", "Cuts out")
	s.contains(s.run("steps find").stdout, "max_matches: a whole number from 1 up (default 100)", "cx, cy, score")
	s.equal(json.Valid([]byte(s.run("steps --schema").stdout)), true)
	s.fails(statusUsage, "steps fnd", "did you mean find?")
}
