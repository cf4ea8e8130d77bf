package pixlane_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// The files of version 1 are never made again, since every later release must read them.
//
// channels.tif has the flats 110 210 310 410 10 210 for DAPI and 60 110 160 110 110 110 for GFP, a dark of 10, an offset
// of 5 and repair. colour.tif is the flat (100 50 30) (300 150 10), for transmission.
func TestCalibrationsOfVersion1(t *testing.T) {
	d := openCPU(t)
	gray := pixel.Wrap(slices.Repeat([]uint16{130}, 6), 3, 2, pixel.Gray)
	for _, c := range []struct {
		file, channel string
		frame         pixel.Image
		want          []float32
	}{
		// The good samples' mean is 240, and the dead one takes the median of the other five.
		{"channels.tif", "dapi", gray, []float32{293, 149, 101, 77, 149, 149}},
		{"channels.tif", "1", gray, []float32{245, 125, 85, 125, 125, 125}},
		{"colour.tif", "", pixel.Wrap([]uint16{15, 25, 50, 20, 75, 75}, 2, 1, pixel.BGR), []float32{0.5, 0.5, 0.5, 2, 0.5, 0.25}},
	} {
		ff := get(d.NewFlatField(pixlane.Calibration{File: "testdata/calibration-1/" + c.file, Channel: c.channel}))
		out := get(pixel.New(c.frame.Width, c.frame.Height, c.frame.Format.Layout().With(pixel.Float32)))
		must(t, ff.CorrectImage(out, c.frame))
		if got := pixel.Samples[float32](out.Pix); !slices.EqualFunc(got, c.want, func(a, b float32) bool { return max(a-b, b-a) <= 2e-7*b }) {
			t.Errorf("%s %s: got %v, want %v", c.file, c.channel, got, c.want)
		}
	}
	for channel, words := range map[string]string{"": "each of 2 channels; choose DAPI or GFP", "Cy5": `"Cy5"`, "2": `"2"`} {
		_, err := d.NewFlatField(pixlane.Calibration{File: "testdata/calibration-1/channels.tif", Channel: channel})
		wantError(t, "channel "+channel, err, pixlane.ErrInvalid, words)
	}
}

func TestAFlatFieldIsSavedWhole(t *testing.T) {
	d, path := openCPU(t), filepath.Join(t.TempDir(), "cal.tif")
	frame, flat := speckled(9, 5, pixel.Gray16), speckled(9, 5, pixel.Gray8)
	made := get(d.NewFlatField(pixlane.Calibration{
		Flat: pixlane.Mean(flat, frame), Dark: pixlane.Median(filled(9, 5, pixel.Gray32F, 0.3)), BadPixels: pixel.Wrap(append(make([]byte, 44), 1), 9, 5, pixel.Gray),
		Bayer: pixlane.GBRG, Offset: 0.1, Repair: true,
	}))
	must(t, made.Save(path))
	loaded := get(d.NewFlatField(pixlane.Calibration{File: path}))
	want, got := filled(9, 5, pixel.Gray32F, 0), filled(9, 5, pixel.Gray32F, 0)
	must(t, made.CorrectImage(want, frame))
	must(t, loaded.CorrectImage(got, frame))
	if !slices.Equal(got.Pix, want.Pix) || loaded.BadSamples() != made.BadSamples() {
		t.Errorf("the saved calibration gives %v, not %v", got.Pix, want.Pix)
	}
	wantError(t, "no images", get(d.NewFlatField(pixlane.Calibration{Offset: 1})).Save(path), pixlane.ErrInvalid, "no flat")
	wantError(t, "no TIFF", made.Save(path+".png"), pixlane.ErrInvalid, ".tif")
	wantError(t, "both", errorOf(d.NewFlatField(pixlane.Calibration{File: path, Dark: pixlane.Mean(frame)})), pixlane.ErrInvalid, "its own")
	wantError(t, "another mosaic", errorOf(d.NewFlatField(pixlane.Calibration{File: path, Bayer: pixlane.RGGB})), pixlane.ErrMismatch, "RGGB")
}
