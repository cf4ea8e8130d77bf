package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/picture"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/media"
)

func calibrateVerb(con *console) *cobra.Command {
	o := new(options)
	input, output := newGroup("Input"), newGroup("Output")
	o.rawFlag(input)
	o.setFlag(input)
	output.file(&o.output, "output", "o", "write the calibration to `CAL.tif`")
	output.file(&o.plot, "plot", "", "draw the flat, the dark and the defects in a `PNG`")
	output.BoolVar(&o.force, "force", false, "replace files that exist, but never an input")
	output.BoolVar(&o.json, "json", false, "print the sensor's statistics as a line of JSON for each channel")
	flat := &cobra.Command{
		Use:   "flat --flat F [--dark D] -o CAL.tif",
		Short: "Save a flat-field calibration",
		Long: `Compute a flat-field correction once, and save it for --calibration. The results
are then the same, bit for bit, as with the frames that it came from. It prints the
sensor's non-uniformity and defects.`,
		Example: `  pixlane calibrate flat --flat flats/ --dark darks/ --combine median -o line3.tif
  pixlane correct shots/ --calibration line3.tif -o corrected/`,
		RunE: func(cmd *cobra.Command, strays []string) error {
			if len(strays) > 0 {
				return usagef("%s belongs to no flag; repeat --flat or --dark for each file, or quote its glob", strays[0])
			}
			if err := o.checkFlags(cmd, [][]string{{"output"}, {"flat", "dark", "bad-pixels", "bias"}}); err != nil {
				return err
			}
			if !isTIFF(o.output) {
				return usagef("a calibration is saved as TIFF, so -o must end in .tif")
			}
			return classify(o.saveCalibration(cmd.Context(), con))
		},
	}
	addFlags(flat, []group{o.calibrationFlags(), input, output, helpFlags(newGroup("General"), con)})
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Compute a calibration, and save it",
		// Without this, a mistake would show the help and succeed.
		RunE:               func(*cobra.Command, []string) error { return usagef("say what to calibrate: flat, lens or plane") },
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	cmd.AddCommand(flat, lensVerb(con), planeVerb(con))
	return cmd
}

func (o *options) saveCalibration(ctx context.Context, con *console) error {
	in := &inputs{options: o, con: con}
	defer in.close()
	set, err := flats.Open(in.loading(ctx, true), o.correction)
	if err != nil {
		return asUsage(err)
	}
	if err := in.checkRaw(); err != nil {
		return err
	}
	// An output refuses what it may not replace, makes the folder, and removes that again if it stays empty.
	create := func(name string) (*media.Output, error) {
		out, err := media.Create(name, media.OutputOptions{Protect: in.all, Force: o.force})
		return out, asUsage(err)
	}
	out, err := create(o.output)
	if err != nil {
		return err
	}
	defer out.Close()
	var plot *media.Output
	if o.plot != "" {
		if plot, err = create(o.plot); err != nil {
			return err
		}
		defer plot.Close()
	}
	device, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		return err
	}
	defer device.Close()
	channels, save, err := set.Calibrate(ctx, device)
	if err != nil {
		return err
	}
	var sensors []picture.Sensor
	for _, c := range channels {
		sensors = append(sensors, picture.Sensor{Name: c.Name, Survey: c.Survey(o.correction.HotPixels == 0)})
	}
	if plot != nil {
		if err := drawSensors(plot, sensors); err != nil {
			return err
		}
	}
	if err := save(o.output); err != nil {
		return err
	}
	if con.note("wrote the calibration to " + o.output); plot != nil {
		if err := plot.Commit(); err != nil {
			return err
		}
	}
	return o.printSensors(con.stdout, sensors)
}

// drawSensors finishes a picture, but replaces no file yet.
func drawSensors(plot *media.Output, sensors []picture.Sensor) error {
	img, err := picture.Sensors(sensors)
	if err != nil {
		return err
	}
	return cmp.Or(plot.Write(img, nil), plot.Finish())
}
