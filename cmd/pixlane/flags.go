package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/packing"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

// A group is some flags that belong together, under a heading in the help.
type group struct {
	*pflag.FlagSet
	completions map[string]cobra.CompletionFunc
}

func newGroup(heading string) group {
	g := group{pflag.NewFlagSet(heading, pflag.ContinueOnError), map[string]cobra.CompletionFunc{}}
	g.SortFlags = false
	return g
}

// checked adds a flag whose value is no file name. The shell offers the choices, if there are any.
func checked[T any](g group, to *T, parse parser[T], name, usage string, choices ...string) {
	g.Var(&value[T]{to: to, parse: parse}, name, usage)
	g.completions[name] = cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func choice[T ~string](g group, to *T, name, usage string, choices ...string) {
	checked(g, to, oneOf[T](choices...), name, usage, choices...)
}

func (g group) file(to *string, name, shorthand, usage string) {
	g.VarP(&value[string]{to: to, parse: parseName}, name, shorthand, usage)
}

func (o *options) inputFlags() group {
	g := newGroup("Input")
	o.rawFlag(g)
	o.framesFlag(g)
	checked(g, &o.white, parsePositive, "white-level", "samples saturate at `N`, such as 4095 for 12 bits held in 16")
	return o.captureFlags(g)
}

func (o *options) framesFlag(g group) {
	checked(g, &o.frames, parseRange, "frames", "take only frames `A:B`, which is A to B-1, counted from 0")
}

func (o *options) cameraFlags() group {
	g := o.setFlag(newGroup("Camera"))
	checked(g, &o.camera.Queue, parseQueue, "queue", "let at most `N` frames wait for a slow pipeline (default 8), or take only the newest", "newest")
	checked(g, &o.trigger, parseTrigger, "trigger", "fire a software trigger every `TIME`, or with - for each line on stdin")
	return g
}

func (o *options) setFlag(g group) group {
	g.Func("set", "set a camera's `FEATURE=VALUE`, such as ExposureTime=2000 (may be repeated, and is done in order)", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("write FEATURE=VALUE, as in ExposureTime=2000")
		}
		o.camera.Settings = append(o.camera.Settings, camera.Setting{Name: name, Value: value})
		return nil
	})
	g.completions["set"] = cobra.NoFileCompletions
	return g
}

func (o *options) rawFlag(g group) {
	checked(g, &o.raw, parseRaw, "raw", "read headerless frames of `WxH:FORMAT`, such as 1920x1080:gray16; cameras' names work too, such as BayerRG12p, SRGGB10P or YUYV")
	g.completions["raw"] = completeRaw
	checked(g, &o.stride, parseWhole, "stride", "raw rows start every `BYTES`, with any padding")
	checked(g, &o.shift, parseWhole, "shift", "raw samples are shifted left by this many `BITS` in their 16-bit words")
}

func (o *options) captureFlags(g group) group {
	checked(g, &o.duration, parseDuration, "duration", "stop after this `TIME`, such as 10s or 1m30s")
	checked(g, &o.fps, numberIn(0.001, 1000, "from 0.001 to 1000"), "fps", "capture the screen, or play images, at `N` frames a second (default 30)")
	checked(g, &o.screenRegion, parseRegion, "region", "capture only `X,Y,W,H` of the screen")
	g.BoolVar(&o.hideCursor, "hide-cursor", false, "leave the mouse cursor out of the screen, as a search does by default")
	return g
}

// completeRaw offers the formats once the size has been typed.
func completeRaw(_ *cobra.Command, _ []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
	if size, _, ok := strings.Cut(typed, ":"); ok {
		for layout := pixel.Gray; layout <= pixel.BGRX; layout++ {
			for sample := pixel.Uint8; sample <= pixel.Int16; sample++ {
				choices = append(choices, size+":"+layout.With(sample).String())
			}
		}
		for _, name := range packing.Names() {
			choices = append(choices, size+":"+name)
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

func (o *options) measuringFlags() group {
	g := newGroup("Measuring")
	g.file(&o.plot, "plot", "", "draw the histograms, and the means over time, in a `PNG`")
	return g
}

func (o *options) regionFlag(g group) group {
	checked(g, &o.region, parseRegion, "roi", "look only at the region `X,Y,W,H`")
	return g
}

func (o *options) matchingFlags() group {
	g := newGroup("Matching")
	g.file(&o.pattern, "pattern", "", "the `IMAGE` to look for")
	g.file(&o.mask, "mask", "", "an `IMAGE` that is not black where the pattern counts, or auto to cut the part from a plain background (default: the pattern's alpha)")
	choice(g, &o.compare.Method, "method", "score with this `METHOD`: zncc (default), ncc, sqdiff, or edges, which tolerates shadows and touching parts", "zncc", "ncc", "sqdiff", "edges")
	choice(g, &o.compare.Polarity, "polarity", "the `POLARITY` of light and dark in parts, compared with the pattern: same (default), reversed or any", "same", "reversed", "any")
	g.BoolVar(&o.compare.Gray, "gray", false, "compare brightness only, which is faster")
	checked(g, &o.compare.Angle, parseAngles, "angle", "find parts rotated by `A:B` degrees counter-clockwise, such as -10:10 or -180:180")
	checked(g, &o.compare.Scale, parseScales, "scale", "find parts `A:B` times the pattern's size, such as 0.8:1.25")
	choice(g, &o.compare.Search, "search", "`HOW` to search: exact (default), or pyramid, which --angle, --scale and edges imply", "exact", "pyramid")
	checked(g, &o.find.Threshold, optional(parseNumber), "threshold", "the worst `SCORE` that counts (default 0.8; sqdiff: only the best)")
	checked(g, &o.find.MaxOverlap, optional(parseShare), "max-overlap", "the `FRACTION` of a better match that a match may overlap (default 0.25)")
	checked(g, &o.find.MaxMatches, parseCount, "max-matches", "at most `N` matches a frame (default 100)")
	checked(g, &o.find.MinVisible, numberIn(0.1, 1, "from 0.1 to 1"), "min-visible", "the `FRACTION` of the pattern that must be in the frame, in a pyramid search (default 0.9)")
	checked(g, &o.find.MinContrast, numberIn(0, math.MaxFloat32, "0 or more"), "min-contrast", "the lowest contrast, as a `FRACTION` of the pattern's (default 0)")
	g.BoolVar(&o.emptyRows, "empty-rows", false, "with --csv, give a frame with no match a row of empty cells")
	g.file(&o.overlay, "overlay", "", "draw what was found and measured, and any verdict, on the frames, in `OUT`")
	g.file(&o.scores, "scores", "", "write the score maps to `OUT`: float in .tif or .npy, a heat map in .png")
	return g
}

func (o *options) outputFlags(frames bool) group {
	g := newGroup("Output")
	if frames {
		g.file(&o.output, "output", "o", "write the frames to `OUT`: .tif, .fits, .png, .jpg, .bmp, .npy, .raw, .mp4, .h264, a numbered name such as out/%04d.png, a folder/ or -")
		o.sizeFlags(g)
	}
	g.BoolVar(&o.force, "force", false, "replace files that exist, but never an input")
	g.BoolVar(&o.csv, "csv", false, "print results as CSV")
	g.BoolVar(&o.json, "json", false, "print results as a line of JSON for each frame")
	return g
}

func (o *options) videoFlags() group {
	g, v := newGroup("Video"), &o.video
	encoders := append([]string{"auto"}, video.Encoders()...)
	choice(g, &o.format, "format", "write stdout as this `KIND`: raw (default), or h264", "raw", "h264")
	choice(g, &v.Encoder, "encoder", "encode with `NAME`: "+either(append([]string{"auto (default)"}, encoders[1:]...)), encoders...)
	choice(g, &v.Profile, "profile", "use the H.264 profile `NAME`: baseline, which plays everywhere, or high", "baseline", "high")
	choice(g, &v.Preset, "preset", "encode with the preset `NAME`: small, or fast for more bits in less time", "small", "fast")
	checked(g, &v.Quality, parseQuality, "quality", "constant quality `Q`, from 1, the best, to 51 (default 20)")
	checked(g, &v.BitRate, parseBitRate, "bit-rate", "aim for `N` bits a second instead, such as 800k or 8M")
	checked(g, &v.KeyInterval, parseCount, "key-interval", "a keyframe at least every `N` frames (default: every two seconds)")
	return g
}

func (o *options) generalFlags(con *console) group {
	g := newGroup("General")
	checked(g, &o.device, parseDevice, "device", "run on this `DEVICE`: auto (default), cpu, cuda or cuda:N; also PIXLANE_DEVICE", "auto", "cpu", "cuda")
	return helpFlags(g, con)
}

func helpFlags(g group, con *console) group {
	g.BoolVarP(&con.quiet, "quiet", "q", false, "show no notes and no progress bar")
	g.BoolP("help", "h", false, "show this help")
	return g
}

// addFlags gives a command its flags, their completions, and a help page that keeps their groups.
func addFlags(cmd *cobra.Command, groups []group) {
	for _, g := range groups {
		cmd.Flags().AddFlagSet(g.FlagSet)
		for name, complete := range g.completions {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // the flag has just been added
		}
	}
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		var page strings.Builder
		fmt.Fprintf(&page, "Usage:\n  %s %s\n", cmd.Parent().CommandPath(), cmd.Use)
		if cmd.HasExample() {
			fmt.Fprintf(&page, "\nExamples:\n%s\n", cmd.Example)
		}
		for _, g := range groups {
			fmt.Fprintf(&page, "\n%s:\n%s", g.Name(), g.FlagUsagesWrapped(82))
		}
		_, err := fmt.Fprint(cmd.OutOrStderr(), page.String())
		return err
	})
}
