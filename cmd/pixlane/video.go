package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/video"
)

func recordVerb(con *console) *cobra.Command {
	o := new(options)
	output := newGroup("Output")
	output.file(&o.output, "output", "o", "write the video to `OUT.mp4`")
	output.BoolVar(&o.force, "force", false, "replace a file that exists")
	cmd := o.verb(con, &cobra.Command{
		Use:   "record [screen[:N]] -o OUT.mp4",
		Short: "Record the screen as H.264",
		Long: `Record a monitor until Ctrl-C, or for a duration. The file plays up to its last
second even if the recording is killed. 'pixlane doctor' lists the monitors.`,
		Example: `  pixlane record -o demo.mp4
  pixlane record screen:1 -o demo.mp4 --duration 10s --fps 60
  pixlane record -o part.mp4 --region 100,50,1280,720 --bit-rate 4M`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"screen"}, cobra.ShellCompDirectiveNoFileComp),
	}, [][]string{{"output"}}, o.captureFlags(newGroup("Input")), output, o.videoFlags())
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		switch {
		case len(inputs) == 0:
			inputs = []string{"screen"}
		case len(inputs) > 1 || !media.IsScreen(inputs[0]):
			return usagef("record takes one monitor, as screen or screen:N; 'pixlane run INPUT -o OUT.mp4' makes a video of anything else")
		}
		if o.output != "" && !media.IsVideo(o.output) {
			return usagef("record writes MP4, so -o must end in .mp4; 'pixlane run screen' writes the other formats")
		}
		return run(cmd, inputs)
	}
	return cmd
}

func (o *options) captureFlags(g group) group {
	checked(g, &o.duration, parseDuration, "duration", "stop after this `TIME`, such as 10s or 1m30s")
	checked(g, &o.fps, numberIn(0.001, 1000, "from 0.001 to 1000"), "fps", "capture the screen, or play images, at `N` frames a second (default 30)")
	checked(g, &o.screenRegion, parseRegion, "region", "capture only `X,Y,W,H` of the screen")
	g.BoolVar(&o.hideCursor, "hide-cursor", false, "leave the mouse cursor out of the screen")
	return g
}

func (o *options) videoFlags() group {
	g, v := newGroup("Video"), &o.video
	encoders := append([]string{"auto"}, video.Encoders()...)
	choice(g, &v.Encoder, "encoder", "encode with `NAME`: "+listOf(append([]string{"auto (default)"}, encoders[1:]...), "or"), encoders...)
	checked(g, &v.Quality, parseQuality, "quality", "constant quality `Q`, from 1, the best, to 51 (default 20)")
	checked(g, &v.BitRate, parseBitRate, "bit-rate", "aim for `N` bits a second instead, such as 800k or 8M")
	checked(g, &v.KeyInterval, parseCount, "key-interval", "a keyframe at least every `N` frames (default: two seconds' worth)")
	return g
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return 0, errors.New("write a time above 0, as in 10s, 500ms or 1m30s")
	}
	return d, nil
}

func parseQuality(text string) (int, error) {
	q, err := strconv.Atoi(text)
	if err != nil || q < 1 || q > 51 {
		return 0, errors.New("it must be a whole number from 1, the best, to 51")
	}
	return q, nil
}

var bitRatePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)([kKM]?)$`)

func parseBitRate(text string) (int, error) {
	var rate float64
	if m := bitRatePattern.FindStringSubmatch(text); m != nil {
		rate, _ = strconv.ParseFloat(m[1], 64) // too many digits are infinite
		rate *= map[string]float64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6}[m[2]]
	}
	if rate < 1e3 || rate > 2e9 {
		return 0, errors.New("write bits a second from 1k to 2000M, as in 800k or 8M")
	}
	return int(math.Round(rate)), nil
}

func (o *options) writesVideo() bool {
	return slices.ContainsFunc([]string{o.output, o.overlay, o.scores}, media.IsVideo)
}

// checkVideo finds the flags for video and the screen that would do nothing.
func (o *options) checkVideo(given func(flag string) bool) error {
	screen := slices.ContainsFunc(slices.Concat(o.inputs, o.flat, o.dark, o.flatDark, []string{o.badPixels, o.pattern, o.mask}), media.IsScreen)
	for _, rule := range []struct {
		flags []string
		met   bool
		need  string
	}{
		{[]string{"encoder", "quality", "bit-rate", "key-interval"}, o.writesVideo(), "an output that ends in .mp4"},
		{[]string{"region", "hide-cursor"}, screen, "the screen as an input"},
		{[]string{"fps"}, screen || o.writesVideo() || o.duration > 0, "the screen as an input, an output that ends in .mp4, or --duration"},
	} {
		if i := slices.IndexFunc(rule.flags, given); i >= 0 && !rule.met {
			return usagef("--%s does nothing without %s", rule.flags[i], rule.need)
		}
	}
	if given("quality") && given("bit-rate") {
		return usagef("choose one of --quality and --bit-rate")
	}
	return nil
}

// noteDrops says how many live frames are missing from the results, and from each video.
func noteDrops(con *console, in *media.Input, out *outputs) {
	if n := in.Dropped(); n > 0 {
		con.note(fmt.Sprintf("dropped %s of the screen, for want of time; try a lower --fps or a smaller --region", count(n, "frame")))
	}
	for _, o := range out.all {
		if n := o.Dropped(); n > 0 {
			con.note(fmt.Sprintf("dropped %s from %s, since they came faster than the encoder could take them", count(n, "frame"), o.name))
		}
	}
}
