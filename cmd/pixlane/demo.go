package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/picture"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/report"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/scene"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

func demoVerb(con *console) *cobra.Command {
	o := new(options)
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Make a small inspection run and put it through the pipeline",
		Long: `Write a made-up run of parts on a belt, seen by a faulty camera, into DIR (default
pixlane-demo). Then correct it, find the gears, and leave before and after pictures.`,
		Example:           "  pixlane demo\n  pixlane demo /tmp/belt --device cpu",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			d := demo{o, con, append(args, "pixlane-demo")[0]}
			if len(args) > 1 || d.folder == "" {
				return usagef("demo takes the name of one folder")
			}
			if _, err := o.deviceName(); err != nil {
				return err
			}
			return classify(d.run(cmd.Context()))
		},
	}
	general := o.generalFlags(con)
	general.BoolVar(&o.force, "force", false, "also replace files that the demo did not write, or that have been changed")
	addFlags(cmd, []group{general})
	return cmd
}

type demo struct {
	*options
	con    *console
	folder string
}

var demoFiles = []string{
	"raw.tif", "flat.tif", "dark.tif", "gear.png", "mask.png",
	"corrected.tif", "overlay.tif", "plot.png", "before.png", "after.png", "before-after.png",
}

func (d demo) path(name string) string {
	path := filepath.Join(d.folder, name)
	if strings.HasPrefix(path, "-") { // or it would be taken for a flag
		return "." + string(filepath.Separator) + path
	}
	return path
}

func (d demo) run(ctx context.Context) (err error) {
	owned := ownedFiles{d.folder, demoFiles}
	if !d.force {
		if err := owned.check(); err != nil {
			return err
		}
	}
	defer func() { err = cmp.Or(err, owned.record()) }()
	if err := d.writeScene(ctx); err != nil {
		return err
	}
	args := []string{
		d.path("raw.tif"), "--flat", d.path("flat.tif"), "--dark", d.path("dark.tif"), "--repair",
		"--pattern", d.path("gear.png"), "--mask", d.path("mask.png"), "--stats",
		"-o", d.path("corrected.tif"), "--overlay", d.path("overlay.tif"), "--plot", d.path("plot.png"), "--force",
	}
	if d.device != "" {
		args = append(args, "--device", d.device)
	}
	matches, err := d.runPipeline(ctx, args)
	if err != nil {
		return err
	}
	if err := d.writePictures(matches[0]); err != nil {
		return err
	}
	return d.explain(matches, args)
}

func (d demo) writeScene(ctx context.Context) error {
	camera := scene.NewCamera()
	gear, mask := scene.Pattern()
	for _, file := range []struct {
		name   string
		frames int
		frame  func(int) pixel.Image
	}{
		{"raw.tif", scene.Frames, camera.Frame},
		{"flat.tif", 4, func(int) pixel.Image { return camera.Flat() }},
		{"dark.tif", 4, func(int) pixel.Image { return camera.Dark() }},
		{"gear.png", 1, func(int) pixel.Image { return gear }},
		{"mask.png", 1, func(int) pixel.Image { return mask }},
	} {
		if err := cmp.Or(context.Cause(ctx), d.write(file.name, file.frames, file.frame)); err != nil {
			return err
		}
	}
	return nil
}

func (d demo) write(name string, frames int, frame func(int) pixel.Image) error {
	out, err := media.Create(d.path(name), media.OutputOptions{Force: true})
	if err != nil {
		return err
	}
	defer out.Close()
	for i := range frames {
		if err := out.Write(frame(i), nil); err != nil {
			return err
		}
	}
	return out.Commit()
}

// runPipeline gives the very arguments that will be shown to the verb run, and returns each frame's matches.
func (d demo) runPipeline(ctx context.Context, args []string) (matches [][]pixlane.Match, err error) {
	var results bytes.Buffer
	con := &console{stdout: &results, stderr: d.con.stderr}
	run := runVerb(con)
	run.SilenceErrors, run.SilenceUsage, con.quiet = true, true, d.con.quiet
	run.SetArgs(append([]string{"--json"}, args...))
	if err := run.ExecuteContext(ctx); err != nil {
		return nil, err
	}
	for line := range bytes.Lines(results.Bytes()) {
		var frame struct{ Matches []pixlane.Match }
		if err := json.Unmarshal(line, &frame); err != nil {
			return nil, err
		}
		for i := range frame.Matches {
			frame.Matches[i].Scale = 1 // which the exact search does not print
		}
		matches = append(matches, frame.Matches)
	}
	return matches, nil
}

// writePictures shows the first frame before and after, each from black up to its brightest parts.
func (d demo) writePictures(matches []pixlane.Match) error {
	panels := []picture.Panel{
		{Title: "Before", Detail: "vignetting, dust, stripes and dead pixels"},
		{Title: "After", Detail: "corrected, repaired and matched in one pass"},
	}
	for i, name := range []string{"raw.tif", "corrected.tif"} {
		frame, err := imageio.ReadFile(d.path(name))
		if err != nil {
			return err
		}
		panels[i].Canvas = picture.Show(frame, picture.Levels{White: picture.AutoLevels(frame).White})
	}
	if err := panels[1].Mark(matches, image.Pt(scene.PatternSide, scene.PatternSide), image.Rectangle{}); err != nil {
		return err
	}
	for name, draw := range map[string]func() (pixel.Image, error){
		"before.png": panels[0].Image, "after.png": panels[1].Image,
		"before-after.png": func() (pixel.Image, error) { return picture.SideBySide(panels...) },
	} {
		img, err := draw()
		if err != nil {
			return err
		}
		if err := imageio.WriteFile(d.path(name), img); err != nil {
			return err
		}
	}
	return nil
}

// grade compares the matches with where the gears really are.
func grade(matches [][]pixlane.Match) (gears, found, wrong int, worst float64) {
	for frame, inFrame := range matches {
		wrong += len(inFrame)
		for _, gear := range scene.Gears(frame) {
			gears++
			for _, m := range inFrame {
				if off := math.Hypot(m.CX-gear.X, m.CY-gear.Y); off < 2 {
					found, wrong, worst = found+1, wrong-1, max(worst, off)
				}
			}
		}
	}
	return gears, found, wrong, worst
}

func (d demo) explain(matches [][]pixlane.Match, args []string) error {
	gears, found, wrong, worst := grade(matches)
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = shellWord(arg)
	}
	_, err := fmt.Fprintf(d.con.stdout, `
Corrected %d frames of parts on a belt (%dx%d, 16 bits), and found %d of the
%d gears in them, to within %.2f pixels, with %d false matches.

Look at %s. Beside it:
  raw.tif, flat.tif, dark.tif   what the camera gave
  gear.png, mask.png            what to look for
  corrected.tif, overlay.tif    every frame, corrected, and with its matches
  before.png, after.png         the first frame
  plot.png                      the histogram, and the mean of each frame

This does the same and prints the figures (from a checkout, first
'go install ./cmd/pixlane'):

pixlane run %s
`, len(matches), scene.Width, scene.Height, found, gears, math.Ceil(100*worst)/100, wrong,
		report.Printable(d.path("before-after.png")), strings.Join(quoted, " "))
	return err
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// shellWord quotes an argument for this system's shell, if it needs it.
func shellWord(arg string) string {
	switch windows := runtime.GOOS == "windows"; {
	case plainWord.MatchString(arg), windows && plainWord.MatchString(filepath.ToSlash(arg)):
		return arg
	case windows:
		return `"` + arg + `"` // no file's name has a quotation mark there
	default:
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
}
