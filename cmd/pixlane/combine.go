package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/media"
)

var numbered = regexp.MustCompile(`%\d*d`)

func combineVerb(con *console) *cobra.Command {
	o := &options{combines: true}
	how, input, output := newGroup("Combining"), newGroup("Input"), newGroup("Output")
	choice(how, &o.correction.Combine, "method", "take the `METHOD`: mean (default), median, or clipped, which is the mean without outliers", combinings...)
	o.sigmaFlag(how)
	how.BoolVar(&o.correction.Normalize, "normalize", false, "first scale the frames to the same mean")
	o.rawFlag(input)
	o.framesFlag(input)
	o.setFlag(input)
	output.file(&o.output, "output", "o", "write the float32 frame to `OUT`: .fits, .tif, .npy, .raw or -")
	output.BoolVar(&o.force, "force", false, "replace a file that exists, but never an input")
	cmd := &cobra.Command{
		Use:   "combine INPUT... [--method mean|median|clipped] [--normalize] -o OUT",
		Short: "Combine many frames into one, such as a master bias, dark or flat",
		Long: `Combine any number of frames into one, sample by sample. A bias and a dark can be
subtracted from each first. A FITS or TIFF master records that, so that
'pixlane correct' does not subtract them again.` + aboutInputs,
		Example: `  pixlane combine bias/ --method median -o bias.fits
  pixlane combine darks/ --bias bias.fits --method clipped -o dark.fits
  pixlane combine flats/ --bias bias.fits --dark dark.fits --method median --normalize -o flat.fits`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			o.inputs = inputs
			if err := o.check(cmd, [][]string{{"output"}}); err != nil {
				return err
			}
			if o.output != stdio && !isStack(o.output) || numbered.MatchString(o.output) {
				return usagef("combine makes one frame of floats, so -o must name one file that ends in .fits, .tif, .npy or .raw")
			}
			if o.output == stdio && isTerminal(con.stdout) {
				return usagef("-o - writes a raw frame to stdout, which is a terminal; pipe it somewhere")
			}
			return classify(o.combine(cmd.Context(), con))
		},
	}
	addFlags(cmd, []group{how, o.darkFlags(newGroup("Subtracting")), input, output, o.generalFlags(con)})
	return cmd
}

func (o *options) combine(ctx context.Context, con *console) error {
	deviceName, err := o.deviceName()
	if err != nil {
		return err
	}
	in, err := o.openInputs(ctx, con)
	if err != nil {
		return err
	}
	defer in.close()
	if err := in.checkRaw(); err != nil {
		return err
	}
	info := in.frames.Info()
	if info.Frames < 0 && (in.readsCamera() || in.readsScreen()) {
		return usagef("say how many frames to combine, as in --frames :16")
	}
	out, err := media.Create(o.output, media.OutputOptions{Protect: in.all, Force: o.force, Stdout: con.stdout, Float: true})
	if err != nil {
		return asUsage(err)
	}
	defer out.Close()
	device, choice, err := o.openDevice(deviceName, info)
	if err != nil {
		return err
	}
	defer device.Close()
	if choice != "" {
		con.note(choice)
	}
	master, err := in.flats.NewMaster(ctx, device, in.frames)
	if err != nil {
		return err
	}
	asTIFF := isTIFF(o.output)
	con.startProgress(info.Frames)
	defer con.stopProgress()
	err = in.eachFrame(ctx, func(r *pixlane.Result) error {
		defer con.advance()
		from := r.Tag.(media.Origin)
		if from.Channels > 1 && !asTIFF && (!flats.IsFITS(from.Path) || !flats.IsFITS(o.output)) {
			return usagef("%s has %d channels, which would not stay apart; end -o in .tif", r.Name, from.Channels)
		}
		return master.Add(ctx, r.Name, r.Image, from)
	})
	if err != nil {
		return err
	}
	if info.Live {
		ctx = context.WithoutCancel(ctx) // Ctrl-C only ended the frames, which cannot be had again
	}
	result, err := master.Result(ctx)
	if err != nil {
		return err
	}
	if asTIFF {
		err = result.SaveTIFF(o.output)
	} else {
		for i := 0; i < len(result.Channels) && err == nil; i++ {
			err = out.Write(result.Channels[i], result.Origins[i])
		}
		if err == nil {
			err = out.Commit()
		}
	}
	if err == nil {
		o.noteMaster(con, result)
	}
	return err
}

func isTIFF(name string) bool {
	kind, _ := imageio.KindOf(name)
	return kind == imageio.TIFF
}

// eachFrame decodes the frames in parallel, and hands them over in order, on the host.
func (in *inputs) eachFrame(ctx context.Context, use func(*pixlane.Result) error) error {
	host, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		return err
	}
	defer host.Close()
	info := in.frames.Info()
	run := func(ctx context.Context, frames pixlane.Source) error {
		return pixlane.Pipeline{Device: host, Download: true, Depth: depth(info.Largest)}.Run(ctx, frames, use)
	}
	if info.Live {
		return runLive(ctx, in.frames, run)
	}
	return cmp.Or(run(ctx, in.frames), context.Cause(ctx))
}

func (o *options) noteMaster(con *console, master flats.Combined) {
	text := "wrote the " + master.String()
	if master.Subtracted {
		text += fmt.Sprintf(", minus their %s,", master.Source.Less)
	}
	if o.output != stdio {
		con.note(text + " to " + o.output)
	}
	if master.Source.Less != calibrate.Nothing && !isTIFF(o.output) && !flats.IsFITS(o.output) {
		con.note("only FITS and TIFF can record what was subtracted; use this master with --bias-free-dark or --bias-free-flat")
	}
}
