package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/media"
)

// corrections are the flags that ask for a calibration.
var corrections = []string{"flat", "dark", "bad-pixels", "offset", "calibration", "bias"}

// check finds the wrong usage that shows without opening anything.
func (o *options) check(cmd *cobra.Command, required [][]string) error {
	if len(o.inputs) == 0 {
		return usagef("%s needs an input: a file, a folder, a glob, screen, camera:N, or - for stdin", cmd.Name())
	}
	if err := o.checkFlags(cmd, required); err != nil {
		return err
	}
	if err := o.readJob(); err != nil {
		return err
	}
	if !cmd.Flags().Changed("hide-cursor") { // it would cover the very button that has just been clicked
		o.hideCursor = o.searches()
	}
	return nil
}

// checkFlags wants one flag from each list in required, and none that would do nothing.
func (o *options) checkFlags(cmd *cobra.Command, required [][]string) error {
	given := func(name string) bool {
		f := cmd.Flag(name)
		return f != nil && f.Changed && f.Value.String() != "false" || name == "stats" && o.stats
	}
	spell := func(names []string) string {
		var flags []string
		for _, name := range names {
			if f := cmd.Flag(name); f != nil && f.Shorthand != "" {
				flags = append(flags, "-"+f.Shorthand)
			} else if f != nil {
				flags = append(flags, "--"+name)
			}
		}
		return either(flags)
	}
	type need struct {
		met  bool
		what string
	}
	oneOf := func(names ...string) need { return need{slices.ContainsFunc(names, given), spell(names)} }
	for _, names := range required {
		if n := oneOf(names...); !n.met {
			return usagef("%s needs %s", strings.TrimPrefix(cmd.CommandPath(), "pixlane "), n.what)
		}
	}
	orSaved := func(names ...string) need { return need{oneOf(names...).met || given("calibration"), spell(names)} }
	const saved = "flat dark flat-dark bad-pixels combine bias flat-after dark-exposure flat-exposure bias-free-dark bias-free-flat sigma normalize hot-pixels keep-dead"
	for flag := range strings.FieldsSeq(saved) {
		if given(flag) && given("calibration") {
			return usagef("--calibration has its own flat, darks and bad pixels; leave out --%s", flag)
		}
	}
	screen := slices.ContainsFunc(o.reads(), media.IsScreen)
	cameras := slices.DeleteFunc(o.reads(), func(name string) bool { return !camera.IsName(name) })
	if len(cameras) > 1 {
		return usagef("a command takes one camera; save the other frames first, as with 'pixlane run camera:0 --frames :16 -o flat.tif'")
	}
	if given("fps") && o.readsCamera() {
		return usagef("a camera has a rate of its own; in place of --fps, use --set AcquisitionFrameRate=N")
	}
	method := "--combine"
	if o.combines {
		method = "--method"
	}
	for _, rule := range []struct {
		flags string
		need
	}{
		{"flat-dark flat-after flat-exposure bias-free-flat keep-dead", oneOf("flat")},
		{"normalize", need{given("flat") || o.combines, "--flat"}},
		{"transmission minus-log", orSaved("flat")},
		{"combine", oneOf("flat", "dark", "bias")},
		{"sigma", need{o.correction.Combine == "clipped", method + " clipped"}},
		{"same-flat ignore-channel-names", orSaved("flat", "dark", "bias")},
		{"ignore-headers", need{o.corrects(), spell([]string{"flat", "dark", "bias"})}},
		{"dark-exposure flat-exposure bias-free-dark hot-pixels", oneOf("dark")},
		{"exposure", need{orSaved("dark").met || o.combines, "--dark"}},
		{"scan-frames", orSaved("flat-after")},
		{"repair", orSaved("flat", "dark", "bias", "bad-pixels")},
		{"bad-pixels", oneOf("flat", "repair")},
		{"hot-pixels", need{oneOf("flat", "repair").met || cmd.Name() == "flat", "--flat or --repair"}},
		{"bayer", need{orSaved("flat", "repair", "balance", "job", "step").met, spell([]string{"flat", "repair", "balance", "step"})}},
		{"method", need{given("pattern") || o.combines, "--pattern"}},
		{"mask polarity min-visible min-contrast gray angle scale search threshold max-overlap max-matches scores", oneOf("pattern")},
		{"overlay", oneOf("pattern", "job", "step")},
		{"format", need{countStdio(o.writes()) > 0, "an output named -; a file's ending says its format"}},
		{"stride shift", oneOf("raw")},
		{"empty-rows", oneOf("csv")},
		{"size fit", need{given("output") || o.serving != nil, "-o"}},
		{"roi", oneOf("stats", "plot", "pattern")},
		{"encoder profile preset quality bit-rate key-interval", need{o.writesVideo() || o.serving != nil, "a video as output, such as one that ends in .mp4"}},
		{"set queue trigger", need{len(cameras) > 0, "a camera as an input"}},
		{"region hide-cursor", need{screen, "the screen as an input"}},
		{"fps", need{screen || o.writesVideo() || o.duration > 0 || o.json || o.broker != "" || o.serving != nil, "the screen as an input, a video as output, --duration or --json"}},
	} {
		for flag := range strings.FieldsSeq(rule.flags) {
			if given(flag) && !rule.met {
				return usagef("--%s does nothing without %s", flag, rule.what)
			}
		}
	}
	for _, pair := range [][2]string{{"csv", "json"}, {"quality", "bit-rate"}, {"size", "fit"}, {"flat-dark", "bias-free-flat"}} {
		if given(pair[0]) && given(pair[1]) {
			return usagef("choose one of --%s and --%s", pair[0], pair[1])
		}
	}
	return cmp.Or(o.settleRaw(), o.settleSearch(given), o.checkScores(), o.checkStreams())
}

// settleSearch chooses the pyramid search if a flag implies it.
func (o *options) settleSearch(given func(string) bool) error {
	if o.compare.AutoMask = o.mask == "auto"; o.compare.AutoMask {
		o.mask = ""
	}
	why, method := "--search pyramid", cmp.Or(o.compare.Method, pixlane.ZNCC)
	if i := slices.Index([]bool{given("angle"), given("scale"), method == pixlane.Edges, given("min-visible")}, true); i >= 0 {
		if why = []string{"--angle", "--scale", "--method edges", "--min-visible"}[i]; o.compare.Search == pixlane.Exact {
			return usagef("%s needs the pyramid search; leave out --search exact", why)
		}
		o.compare.Search = pixlane.Pyramid
	}
	signed := method == pixlane.ZNCC || method == pixlane.Edges
	switch {
	case !signed && cmp.Or(o.compare.Polarity, pixlane.SamePolarity) != pixlane.SamePolarity:
		return usagef("--polarity %s needs the method zncc or edges", o.compare.Polarity)
	case o.compare.Search != pixlane.Pyramid:
	case o.scores != "":
		return usagef("%s makes no score map; leave out --scores", why)
	case !signed:
		return usagef("%s scores by zncc or edges; leave out --method %s", why, method)
	}
	return nil
}

func (o *options) checkScores() error {
	sqdiff, threshold := o.compare.Method == pixlane.SqDiff, o.find.Threshold
	switch {
	case threshold == nil && sqdiff && (o.find.MaxOverlap != nil || o.find.MaxMatches > 1):
		return usagef("sqdiff gives only the best match unless it has a --threshold, which --max-matches and --max-overlap need")
	case threshold != nil:
		if err := stage.CheckThreshold(float32(*threshold), sqdiff); err != nil {
			return usagef("%s", bare(err))
		}
	}
	return nil
}

var errStdinTwice = usagef("stdin can be read only once")

func (o *options) checkStreams() error {
	writers := countStdio(o.writes())
	switch {
	case countStdio(o.reads()) > 1, countStdio(o.reads()) > 0 && o.trigger.lines:
		return errStdinTwice
	case o.pattern == stdio || o.mask == stdio:
		return usagef("--pattern and --mask need image files")
	case o.plot == stdio:
		return usagef("--plot needs a file, such as plot.png")
	case o.plot != "" && !isPicture(o.plot):
		return usagef("--plot draws one picture, so its name must end in .png, .jpg or .bmp")
	case writers > 1:
		return usagef("only one output can go to stdout")
	case writers == 1 && (o.stats || o.csv || o.json || o.pattern != "" && o.overlay == "" && o.scores == ""):
		return usagef("frames and results cannot both go to stdout; write the frames to a file")
	}
	return nil
}

func countStdio(names []string) int {
	return len(slices.DeleteFunc(names, func(name string) bool { return name != stdio }))
}

var number = regexp.MustCompile(`\d+`)

// checkStrays notices a flag that was given several files, as "--flat flat_*.tif" is once the shell has expanded it.
// All but the first would become inputs.
func checkStrays(args, inputs []string) error {
	for i := 0; i+2 < len(args); i++ {
		flag, value, next := args[i], args[i+1], args[i+2]
		several := slices.Contains([]string{"--flat", "--dark", "--flat-dark", "--bias", "--flat-after"}, flag)
		if !several && !slices.Contains([]string{"--bad-pixels", "--pattern", "--mask"}, flag) || next == value {
			continue
		}
		_, value = flats.Cut(value)
		series := number.ReplaceAllString(value, "0") == number.ReplaceAllString(next, "0")
		if at := slices.Index(inputs, next); at > 0 || at == 0 && series {
			advice := "put the inputs first"
			if several {
				advice += ", and repeat " + flag + " for each file or quote its glob"
			}
			return usagef("%s takes only %s, which leaves %s as an input; %s", flag, value, next, advice)
		}
	}
	return nil
}
