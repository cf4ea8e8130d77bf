package main

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/job"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

func TestWrongUsage(t *testing.T) {
	s := newShell(t)
	s.save("a.png", texture(8, 8))
	const correct, match = "correct a.png -o o.tif ", "match a.png --pattern a.png "
	for line, phrase := range map[string]string{
		"stat a.png":                        `unknown command "stat" for "pixlane"; did you mean stats?` + "\n",
		"doctor --device cpu":               "unknown flag: --device\n",
		"stats":                             "needs an input",
		"stats a.png --nonsense":            "unknown flag",
		"stats a.png --flat a.png":          "'pixlane run' has",
		"stats a.png --csv --json":          "one of --csv and --json",
		"stats a.png --device gpu":          "auto, cpu, cuda",
		"stats a.png --roi 1,2,3":           "X,Y,W,H",
		"stats a.png --roi 1,2,0,4":         "above 0",
		"stats a.png --frames 5":            "A:B",
		"stats a.png --frames 0:0":          "above A",
		"stats a.png --white-level 0":       "above 0",
		"stats a.png --white-level 4095":    "gray8",
		"stats a.png --raw 8x8":             "WxH:FORMAT",
		"stats a.png --raw 8x8:grey8":       "unknown format",
		"stats a.png --raw 2000000x1:gray8": "limit",
		"stats a.png --raw 8x8:gray8":       "--raw does nothing",
		"stats a.png --plot p.svg":          ".png",
		"stats a.png --plot=":               "empty",
		"stats -":                           "--raw",
		"stats - - --raw 1x1:gray8":         "only once",
		"help stat":                         "did you mean stats?",
		"completion csh":                    "unknown command",
		"completion":                        "name a shell",
		"demo a b":                          "one folder",

		match + "--angle 10:-10":             "lower first",
		match + "--angle 0:400":              "-360 to 360",
		match + "--angle -200:200":           "at most 360 apart",
		match + "--angle 0,90":               "A:B",
		match + "--scale 80:120":             "0.1 to 10",
		match + "--search quick":             "exact or pyramid",
		match + "--angle 0:9 --search exact": "--angle needs the pyramid",
		match + "--scale 1:2 --scores s.tif": "--scale makes no score map",
		match + "--angle 5 --method sqdiff":  "--angle scores by zncc",
		"run a.png --stats --angle 0:9":      "--pattern",

		"correct a.png --flat a.png":           "needs -o",
		correct:                                "needs --flat, --dark",
		correct + "--flat=":                    "empty",
		correct + "--dark a.png -o p.tif":      "only once",
		correct + "--offset nan":               "finite",
		correct + "--offset 1 --combine mean":  "--combine does nothing",
		correct + "--offset 1 --repair":        "--repair does nothing",
		correct + "--bad-pixels a.png":         "--bad-pixels does nothing",
		correct + "--dark a.png --bayer RGGB":  "--bayer does nothing without --flat or --repair",
		correct + "--flat a.png --bayer RGBG":  "GRBG or GBRG",
		correct + "--flat a.png --combine sum": "mean, median or clipped",

		correct + "--dark a.png --transmission":    "--transmission does nothing without --flat",
		correct + "--dark a.png --flat-dark a.png": "--flat-dark does nothing without --flat",

		"match a.png":                              "needs --pattern",
		match + "--pattern a.png":                  "only once",
		match + "--method sad":                     "zncc, ncc, sqdiff or edges",
		match + "--threshold 80":                   "-1 to 1",
		match + "--max-overlap 2":                  "0 to 1",
		match + "--max-matches 0":                  "1 or more",
		match + "--method sqdiff --threshold -1":   "never below 0",
		match + "--method sqdiff --max-matches 10": "--threshold",
		match + "--overlay - --scores -":           "only one",

		"run a.png":                           "needs -o, --stats",
		"run a.png --stats=false":             "needs -o, --stats",
		"run a.png -o out":                    "does not say what to write",
		"run a.png -o %d-%d.png":              "more than one place",
		"run a.png -o - --stats":              "cannot both go to stdout",
		"run a.png -o - --pattern a.png":      "cannot both go to stdout",
		"run a.png -o o.tif --roi 0,0,1,1":    "--roi does nothing",
		"run a.png -o o.tif --mask a.png":     "--mask does nothing without --pattern",
		"run a.png -o o.tif --overlay o.png":  "--overlay does nothing without --pattern",
		"run a.png -o new/o.tif --plot p.tif": ".png",
		"run - --raw 1x1:gray8 -o out/":       "no names to keep",

		"run a.png -o o.mkv":                        "end the name in .mp4",
		"run a.png -o %d.mp4":                       "a video is one file",
		"run a.png -o o.tif --encoder x264":         "--encoder does nothing",
		"run a.png -o o.tif --fps 10":               "--fps does nothing",
		"run a.png -o o.mp4 --region 0,0,1,1":       "--region does nothing without the screen",
		"record":                                    "needs -o",
		"record a.png -o o.mp4":                     "one monitor",
		"record -o o.tif":                           "must end in .mp4",
		"record -o o.mp4 --duration 0":              "above 0",
		"record -o o.mp4 --fps 0":                   "0.001 to 1000",
		"record -o o.mp4 --encoder x265":            "nvenc",
		"record -o o.mp4 --quality 52":              "to 51",
		"record -o o.mp4 --bit-rate 8":              "800k or 8M",
		"record -o o.mp4 --bit-rate 1M --quality 9": "one of --quality and --bit-rate",
	} {
		s.fails(2, line, phrase, "--help")
	}
	t.Setenv("PIXLANE_DEVICE", "gpu")
	s.fails(2, "stats a.png", "PIXLANE_DEVICE")
	s.run("stats a.png --device CPU")
}

func TestHelpAndVersion(t *testing.T) {
	s := newShell(t)
	s.contains(s.run("").stdout, "correct", "stats", "match", "run", "demo", "Examples:")
	s.contains(s.run("--version").stdout, "pixlane version ")
	for _, name := range []string{"correct", "stats", "match", "record", "run", "demo"} {
		help := s.run(name + " --help").stdout
		s.equal(s.run("help "+name).stdout, help)
		s.contains(help, "Examples:\n  pixlane "+name)
		verb, _, err := newRoot(new(console)).Find([]string{name})
		s.must(err)
		verb.Flags().VisitAll(func(f *pflag.Flag) { s.contains(help, "--"+f.Name+" ") })
	}
}

func TestHelpExamplesAreRightUsage(t *testing.T) {
	s := newShell(t)
	root := newRoot(new(console))
	for _, verb := range append(root.Commands(), root) {
		for example := range strings.Lines(verb.Example) {
			_, line, _ := strings.Cut(example, "pixlane ")
			line, _, _ = strings.Cut(line, ">")
			screen := strings.HasPrefix(line, "record") || strings.HasPrefix(line, "screens") || strings.Contains(line, " screen ")
			if strings.TrimSpace(line) == "cameras" {
				continue // it would broadcast, as would a camera's number
			}
			line = strings.ReplaceAll(line, "camera:0", "camera:/none")
			if !strings.HasPrefix(line, "demo") && !strings.HasPrefix(line, "doctor") && (!screen || runtime.GOOS != "windows") {
				s.fails(1, line) // since there are no files and no display
			}
		}
	}
}

func TestCompletion(t *testing.T) {
	s := newShell(t)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		s.contains(s.run("completion "+shell).stdout, "pixlane")
	}
	for typed, want := range map[string]string{
		"ma":                   "match\t",
		"match --over":         "--overlay\t",
		"match --method=":      "zncc\nncc\nsqdiff\nedges\n:4",
		"run --bayer=":         "GBRG",
		"correct --combine=":   "median",
		"stats --device=":      "cuda",
		"stats --raw 640x480:": "640x480:bgra8\n",
		"match --pattern=":     ":0", // file names
	} {
		s.contains(s.run("__complete "+typed).stdout, want)
	}
}

func TestAutoSaysWhatItTook(t *testing.T) {
	s := newShell(t)
	t.Setenv("PIXLANE_DEVICE", "")
	s.save("a.png", texture(8, 8))
	s.contains(s.run("stats a.png").stderr, "using cpu", "too small")
	s.equal(s.run("stats a.png --device cpu").stderr, "")

	s.stdin = strings.NewReader("x")
	stream := s.run("stats - --raw 1x1:gray8").stderr
	if gpu, err := pixlane.Open(pixlane.Options{Device: "cuda"}); errors.Is(err, pixlane.ErrUnavailable) {
		s.contains(stream, "using cpu, since there is no GPU")
		s.fails(1, "run a.png --device cuda -o new/out.tif", "--device cpu")
	} else {
		s.must(err)
		gpu.Close()
		s.contains(stream, "using cuda:0", "a stream")
		s.fails(1, "stats a.png --device cuda:999", "999")
	}
}

func TestChooseDevice(t *testing.T) {
	hd := media.Shape{Width: 1920, Height: 1080, Format: pixel.Gray16}
	anyAngle, anySize := pixlane.Range{Min: -180, Max: 180}, pixlane.Range{Min: 0.5, Max: 2}
	for _, c := range []struct {
		options       options
		frames, cores int
		want          string
	}{
		{options{stats: true}, 100, 4, "cpu"},
		{options{stats: true}, 100000, 4, "auto"},
		{options{stats: true}, -1, 4, "auto"},
		{options{pattern: "p"}, 1, 4, "cpu"},
		{options{pattern: "p"}, 100, 4, "auto"},
		{options{pattern: "p"}, 100, 64, "cpu"},
		{options{pattern: "p", compare: pixlane.PatternOptions{Angle: anyAngle}}, 1, 4, "cpu"},
		{options{pattern: "p", compare: pixlane.PatternOptions{Angle: anyAngle}}, 10, 4, "auto"},
		{options{pattern: "p", compare: pixlane.PatternOptions{Angle: anyAngle, Scale: anySize}}, 1, 4, "auto"},
		{options{job: job.Job{Steps: []pixlane.Step{{Op: op.Find{Method: pixlane.Edges}}}}}, 10, 4, "cpu"},
		{options{job: job.Job{Steps: []pixlane.Step{{Op: op.Find{Method: pixlane.Edges, Angle: anyAngle}}}}}, 2, 4, "auto"},
		{options{output: "a.mp4"}, 1, 4, "cpu"},
		{options{output: "a.mp4"}, -1, 4, "auto"},
		{options{output: "a.mp4", video: video.Options{Encoder: "x264"}}, -1, 4, "cpu"},
		{options{output: "a.mp4", video: video.Options{Encoder: "nvenc"}}, 1, 4, "auto"},
		{options{output: "only a conversion"}, 100000, 4, "cpu"},
	} {
		if got, _ := c.options.chooseDevice(media.Info{Frames: c.frames, Largest: hd}, c.cores); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPanicIsNoStackTrace(t *testing.T) {
	s := newShell(t)
	s.save("a.png", texture(8, 8))
	var stderr strings.Builder
	s.equal(execute(t.Context(), strings.Fields("run a.png --stats -o out.tif"), nil, panicking{}, &stderr), 1)
	s.equal(stderr.String(), "pixlane: internal error: broken; please report it with the command line\n")
	s.equal(len(s.snapshot()), 1)
}

type panicking struct{}

func (panicking) Write([]byte) (int, error) { panic("broken") }
