package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// version is set by the linker in a release.
var version string

func versionLine() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return fmt.Sprintf("%s %s/%s", cmp.Or(version, built), runtime.GOOS, runtime.GOARCH)
}

const aboutInputs = `

An INPUT is an image file or stack, a video, a folder, a glob, screen[:N], or - for
raw frames on stdin.`

func newRoot(con *console) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "pixlane",
		Short: "Correct, measure and search frames in one pass, on an NVIDIA GPU or the CPU",
		Example: `  pixlane demo
  pixlane correct raw.tif --flat flat.tif --dark dark.tif -o corrected.tif
  pixlane stats frames/ --csv
  pixlane match screen.png --pattern button.png --overlay found.png
  pixlane record -o demo.mp4 --duration 10s`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(con.stdin)
	root.SetOut(con.stdout)
	root.SetErr(con.stderr)
	run := runVerb(con)
	for _, preset := range []*cobra.Command{correctVerb(con), statsVerb(con), matchVerb(con), recordVerb(con)} {
		preset.SetFlagErrorFunc(pointTo(run))
		root.AddCommand(preset)
	}
	root.AddCommand(run, demoVerb(con), doctorVerb(con))
	// Cobra finds the verb in "pixlane -q stats" only if it knows that -q takes no value.
	root.Flags().BoolP("quiet", "q", false, "")
	root.Flag("quiet").Hidden = true
	refuseUnknownTopics(root)
	return root
}

// pointTo adds to the error about a flag that a verb lacks, if run has it.
func pointTo(run *cobra.Command) func(*cobra.Command, error) error {
	return func(_ *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
			name := unknown.GetSpecifiedName()
			if run.Flag(name) != nil || len(name) == 1 && run.Flags().ShorthandLookup(name) != nil {
				return fmt.Errorf("%w; 'pixlane run' has the flags of all the stages", err)
			}
		}
		return err
	}
}

// refuseUnknownTopics makes a wrong argument to cobra's own verbs wrong usage, where they would show help and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

func correctVerb(con *console) *cobra.Command {
	o := new(options)
	return o.verb(con, &cobra.Command{
		Use:   "correct INPUT... --flat F [--dark D] -o OUT",
		Short: "Flat-field correct frames",
		Long: `Remove vignetting, dust shadows and the sensor's own pattern from frames:
out = (raw - dark) * mean(flat - dark) / (flat - dark).` + aboutInputs,
		Example: `  pixlane correct raw.tif --flat flat.tif --dark dark.tif -o corrected.tif
  pixlane correct shots/ --flat flats/ --combine median --repair -o corrected/
  camera | pixlane correct - --raw 2048x2048:gray16 --flat flat.tif -o run.tif`,
	}, [][]string{{"output"}, corrections}, o.correctionFlags(), o.inputFlags(), o.outputFlags(true), o.videoFlags())
}

func statsVerb(con *console) *cobra.Command {
	o := &options{stats: true}
	return o.verb(con, &cobra.Command{
		Use:   "stats INPUT... [--plot P.png]",
		Short: "Measure each channel of each frame",
		Long: `Print the sum, mean, minimum, maximum and standard deviation of each channel of
each frame, and how many of its samples are saturated.` + aboutInputs,
		Example: `  pixlane stats photo.png
  pixlane stats stack.tif --roi 100,50,640,480 --plot stack.png
  pixlane stats 'frames/*.tif' --white-level 4095 --csv > stats.csv`,
	}, nil, o.regionFlag(o.measuringFlags()), o.inputFlags(), o.outputFlags(false))
}

func matchVerb(con *console) *cobra.Command {
	o := new(options)
	return o.verb(con, &cobra.Command{
		Use:   "match INPUT... --pattern P [--mask M]",
		Short: "Find a pattern in frames",
		Long: `Print where a pattern is in each frame, best match first. x and y are its
top-left pixel, and cx and cy its centre to a fraction of a pixel.` + aboutInputs,
		Example: `  pixlane match desktop.png --pattern cursor.png --mask cursor_mask.png
  pixlane match tray.bmp --pattern part.bmp --overlay found.png --scores map.tif
  pixlane match belt.tif --pattern gear.png --threshold 0.9 --json
  pixlane match belt.tif --pattern gear.png --angle -180:180 --scale 0.9:1.1
  pixlane match screen --pattern button.png --frames :1`,
	}, [][]string{{"pattern"}}, o.regionFlag(o.matchingFlags()), o.inputFlags(), o.outputFlags(false), o.videoFlags())
}

func runVerb(con *console) *cobra.Command {
	o := new(options)
	correction, measuring := o.correctionFlags(), o.regionFlag(o.measuringFlags())
	correction.BoolVar(&o.balance, "balance", false, "white-balance each frame, taking the scene to be grey on average")
	measuring.BoolVar(&o.stats, "stats", false, "print each channel's statistics")
	return o.verb(con, &cobra.Command{
		Use:   "run INPUT... [flags] [-o OUT]",
		Short: "Correct, balance, measure and match in one pass, or convert",
		Long: `Put frames through any of the stages in one pass, in this order: correct,
balance, stats, match, output. With no stage, convert them.` + aboutInputs,
		Example: `  pixlane run belt.tif --flat flat.tif --stats --pattern gear.png -o out.tif
  camera | pixlane run - --raw 1920x1080:gray16 --pattern gear.png --json
  pixlane run photos/ --balance -o balanced/
  pixlane run stack.tif --frames 0:100 -o frames/%04d.png`,
	}, [][]string{{"output", "stats", "plot", "pattern", "csv", "json"}},
		correction, measuring, o.matchingFlags(), o.inputFlags(), o.outputFlags(true), o.videoFlags())
}

// verb completes a command that runs the pipeline. It needs one flag from each list in required.
func (o *options) verb(con *console, cmd *cobra.Command, required [][]string, groups ...group) *cobra.Command {
	addFlags(cmd, append(groups, o.generalFlags(con)))
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		o.inputs = inputs
		if err := o.check(cmd, required); err != nil {
			return err
		}
		return classify(o.run(cmd.Context(), con))
	}
	return cmd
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
		fmt.Fprintf(&page, "Usage:\n  pixlane %s\n\nExamples:\n%s\n", cmd.Use, cmd.Example)
		for _, g := range groups {
			fmt.Fprintf(&page, "\n%s:\n%s", g.Name(), g.FlagUsagesWrapped(82))
		}
		_, err := fmt.Fprint(cmd.OutOrStderr(), page.String())
		return err
	})
}
