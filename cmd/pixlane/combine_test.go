package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// shot writes a FITS file of one row. Its cards are KEY=VALUE, with spaces between.
func (s *shell) shot(name, cards string, samples ...float32) {
	var file []byte
	for card := range strings.FieldsSeq(fmt.Sprintf("SIMPLE=T BITPIX=-32 NAXIS=2 NAXIS1=%d NAXIS2=1 %s", len(samples), cards)) {
		key, value, _ := strings.Cut(card, "=")
		file = fmt.Appendf(file, "%-8s= %20s%50s", key, value, "")
	}
	file, _ = binary.Append(fmt.Appendf(file, "%-*s", 2880-len(file), "END"), binary.BigEndian, samples)
	s.put(name, append(file, make([]byte, 2*2880-len(file))...))
}

// gives runs a line that lacks only its output, and wants the samples of all its frames.
func (s *shell) gives(line string, want ...float32) outcome {
	s.Helper()
	out := s.run(line + " -o -")
	got := pixel.Samples[float32]([]byte(out.stdout))
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4 }) {
		s.Errorf("pixlane %s gives %v, want %v", line, got, want)
	}
	return out
}

func (s *shell) card(name, keyword string) string {
	s.Helper()
	value, _ := s.header(name).Card(keyword)
	return value
}

// observatory has a sensor of two pixels, whose biases are 100 and 110, whose dark currents are 1 and 3 a second, and
// whose responses are 0.5 and 1.5 through V, and the other way round through R. Its lights show 1000 and 2000.
func observatory(t *testing.T) *shell {
	s := newShell(t)
	take := func(name, cards string, seconds, first, second float32) {
		s.shot(name, fmt.Sprintf("XBINNING=1 EXPTIME=%g %s", seconds, cards), 100+seconds+first, 110+3*seconds+second)
	}
	for i, noise := range []float32{-1, 0, 1} {
		take(fmt.Sprintf("bias/%d.fits", i), "IMAGETYP='Bias' FILTER='B'", 0, noise, noise)
		take(fmt.Sprintf("darks/%d.fits", i), "IMAGETYP='Dark' FILTER='"+"BVR"[i:i+1]+"'", 100, noise, -noise)
		level := 1000 + 100*noise
		take(fmt.Sprintf("flats/V%d.fits", i), "IMAGETYP='Flat' FILTER='V'", float32(2+i), 0.5*level, 1.5*level)
		take(fmt.Sprintf("flats/R%d.fits", i), "IMAGETYP='Flat' FILTER='R'", 5, 1.5*level, 0.5*level)
	}
	take("lights/1.fits", "IMAGETYP='Light' FILTER='V'", 30, 500, 3000)
	take("lights/2.fits", "IMAGETYP='Light' FILTER='V'", 250, 500, 3000)
	take("red.fits", "IMAGETYP='Light' FILTER='R'", 60, 1500, 1000)
	return s
}

func TestCombine(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		s.save("stack.tif", row[uint16](10, 20), row[uint16](12, 21), row[uint16](11, 900), row[uint16](13, 25), row[uint16](19, 24))
		s.gives("combine stack.tif", 13, 198)
		s.gives("combine stack.tif --method median", 12, 24)
		s.gives("combine stack.tif --method clipped", 11.5, 22.5)
		s.gives("combine stack.tif --method clipped --sigma 5", 13, 22.5)
		s.gives("combine stack.tif --frames 3:", 16, 24.5)
		s.stdin = bytes.NewReader([]byte{1, 2, 3, 8})
		s.gives("combine - --raw 2x1:gray8", 2, 5)
		// Unless they are normalized, the middle frame gives every sample.
		s.save("twilight.tif", row[uint8](50, 150), row[uint8](60, 100), row[uint8](30, 90))
		s.gives("combine twilight.tif --method median --normalize", 40, 120)
		s.save("raw.tif", row[uint8](10, 30))
		s.gives("correct raw.tif --float --flat twilight.tif --combine median --normalize", 20, 20)
		return ""
	})
}

func TestMastersSayWhatWasTakenOff(t *testing.T) {
	s := observatory(t)
	const reduced = "correct lights --bias bias.%[1]s --dark dark.%[1]s --flat flat.%[1]s"
	for _, ending := range []string{"fits", "tif", "fits.gz"} {
		s.run(fmt.Sprintf("combine bias -o bias.%s", ending))
		s.run(fmt.Sprintf("combine darks --method median --bias bias.%[1]s -o dark.%[1]s", ending))
		s.run(fmt.Sprintf("combine flats/V* --normalize --method clipped --bias bias.%[1]s --dark dark.%[1]s -o flat.%[1]s", ending))
		s.gives("run dark."+ending, 100, 300)
		s.gives("run flat."+ending, 500, 1500)
		s.equal(s.gives(fmt.Sprintf(reduced, ending)+" -q", 1000, 2000, 1000, 2000).stderr, "")
		s.contains(s.gives(fmt.Sprintf("combine flat.%s --bias bias --dark darks", ending), 500, 1500).stderr, "not done again")
		s.fails(statusFailed, fmt.Sprintf("correct lights --dark dark.%s -o out/", ending), "dark."+ending+" has had its bias subtracted", "--bias")
		s.fails(statusFailed, fmt.Sprintf("correct red.fits --flat flat.%s -o out/", ending), "red.fits has the filter R", "flat."+ending, "for V")
	}
	s.equal([]string{s.card("bias.fits", "CALSTAT"), s.card("dark.fits", "CALSTAT"), s.card("flat.fits", "CALSTAT")}, []string{"", "B", "BD"})
	s.equal([]string{s.card("flat.fits", "NCOMBINE"), s.card("flat.fits", "FILTER")}, []string{"3", "V"})

	s.run(fmt.Sprintf(reduced, "fits") + " -o out/")
	s.equal(s.card("out/2.fits", "CALSTAT"), "BDF")
	s.contains(string(s.bytes("out/2.fits")), "scaled from 100 s to 250 s")
	s.fails(statusFailed, "correct out --bias bias.fits -o again/", "1.fits has had its bias and dark subtracted already")
	s.contains(s.run("correct out --flat flat.fits -o again/").stderr, "a second one")

	// One thing at a time, with a flat that is free of its bias alone.
	s.run("combine flats/V1.fits --bias bias -o half.fits")
	s.run("correct lights/1.fits --bias bias -o first.fits")
	s.gives("correct first.fits --dark dark.fits --flat half.fits", 1000, 2000)

	s.contains(s.run("combine darks --bias bias -o dark.npy").stderr, "--bias-free-dark")
	s.run("run flat.fits -o flat.npy")
	s.gives("correct lights --bias bias --dark dark.npy --dark-exposure 100 --bias-free-dark --flat flat.npy --bias-free-flat", 1000, 2000, 1000, 2000)
	for _, card := range []string{"SUBBIAS='ccd=<CCDData>'", "ZEROCOR='Zero.fits'", "CALSTAT='BM'"} {
		s.shot("theirs.fits", "EXPTIME=10 "+card, 10, 30)
		s.gives("correct lights/1.fits --bias bias --dark theirs.fits", 500, 3000)
	}
}

func TestANightInOneCommand(t *testing.T) {
	s := observatory(t)
	const flags = " --bias bias --dark darks --flat flats --combine median --normalize"
	want := slices.Repeat([]float32{1000, 2000}, 3)
	direct := s.gives("correct lights red.fits"+flags, want...)
	s.run("calibrate flat -o cal.tif" + flags)
	s.equal(s.run("correct lights red.fits --calibration cal.tif -o -").stdout, direct.stdout)
	s.run("run lights red.fits -o stepped/ --step", "correct bias=bias dark=darks flat=flats combine=median normalize=true")
	s.equal(s.run("run stepped -o -").stdout, direct.stdout)
	s.equal(s.card("stepped/red.fits", "CALSTAT"), "BDF")

	s.shot("darks2/1.fits", "EXPTIME=5", 105, 125)
	s.gives("correct red.fits --bias bias --dark darks --flat flats/R* --flat-dark darks2", 1000, 2000)
	s.shot("instant.fits", "EXPTIME=0", 101, 112)
	s.gives("correct instant.fits --bias bias --dark darks", 1, 2)
}

func TestExposuresFromFlags(t *testing.T) {
	s := newShell(t)
	s.save("bias.tif", row[uint16](100, 110))
	s.save("dark.tif", row[uint16](200, 410))
	s.save("flat.tif", row[uint16](602, 1616))
	s.save("raw.tif", row[uint16](630, 3200))
	const line = "correct raw.tif --float --bias bias.tif --dark dark.tif"
	s.gives("correct raw.tif --float --bias bias.tif", 530, 3090)
	s.contains(s.gives(line, 430, 2790).stderr, "--dark-exposure")
	s.gives(line+" --exposure 30ms --dark-exposure 0.1 --flat flat.tif --flat-exposure 2ms", 1000, 2000)
	s.gives("combine raw.tif --bias bias.tif --dark dark.tif --exposure 30 --dark-exposure 100", 500, 3000)
	s.run("calibrate flat --bias bias.tif --dark dark.tif --dark-exposure 100 -o cal.tif")
	s.gives("correct raw.tif --float --calibration cal.tif --exposure 30", 500, 3000)
	s.fails(statusFailed, "correct raw.tif --calibration cal.tif -o out.tif", "raw.tif does not give its own", "--exposure")
	s.fails(statusFailed, line+" --exposure 30 -o out.tif", "dark.tif", "--dark-exposure")
	s.fails(statusFailed, line+" --exposure 30 --dark-exposure 100 --flat flat.tif -o out.tif", "flat.tif", "--flat-exposure")
	s.fails(statusFailed, "correct raw.tif --dark dark.tif --exposure 30 --dark-exposure 100 -o out.tif", "--bias")
	s.fails(statusUsage, "correct raw.tif --bias bias.tif --exposure 30 -o out.tif", "without --dark")
}

func TestDeadPixelsCanBeKept(t *testing.T) {
	s := newShell(t)
	s.save("flat.tif", row[float32](10, 22, -2))
	s.save("raw.tif", row[float32](5, 11, 3))
	s.contains(s.gives("correct raw.tif --flat flat.tif", 8, 8, 3).stderr, "1 bad pixel")
	s.gives("correct raw.tif --flat flat.tif --keep-dead", 5, 5, -15)
	s.shot("flat.fits", "", 10, 22, -2)
	s.contains(s.gives("correct raw.tif --flat flat.fits", 8, 8, 3).stderr, "--keep-dead counts them")
}

func TestFramesThatDoNotBelongTogether(t *testing.T) {
	s := observatory(t)
	s.shot("binned.fits", "XBINNING=2 EXPTIME=100", 1, 2)
	s.shot("wide.fits", "EXPTIME=100", 1, 2, 3)
	s.shot("short.fits", "EXPTIME=60 IMAGETYP='Dark'", 160, 290)
	s.shot("sloan.fits", "FILTER='r'", 1, 2)
	s.run("calibrate flat --bias bias --flat flats/R* -o cal.tif")
	s.run("combine darks --bias bias -o dark.fits")
	for line, phrases := range map[string][]string{
		"combine darks binned.fits":                     {"binned.fits", "binned 2x2", "0.fits is binned 1x1"},
		"combine darks wide.fits":                       {"wide.fits", "3x1", "2x1"},
		"combine flats":                                 {"V0.fits", "filter V", "R0.fits has the filter R"},
		"combine darks short.fits":                      {"short.fits", "60 s", "100 s"},
		"combine darks bias":                            {"is a bias frame", "is a dark frame"},
		"combine darks dark.fits":                       {"dark.fits", "has had bias subtracted", "nothing"},
		"combine binned.fits --bias bias":               {"binned.fits", "binned 2x2"},
		"combine wide.fits --bias bias":                 {"wide.fits", "3x1", "2x1"},
		"combine bias --bias darks --normalize":         {"0.fits", "cannot be normalized"},
		"combine cal.tif":                               {"cal.tif is a saved calibration"},
		"correct binned.fits --dark darks":              {"binned.fits", "binned 2x2"},
		"correct binned.fits --calibration cal.tif":     {"binned.fits", "cal.tif is binned 1x1"},
		"correct wide.fits --dark darks":                {"wide.fits", "3x1", "2x1"},
		"correct lights --bias bias --dark binned.fits": {"binned.fits", "2x2"},
		"correct lights --dark darks --dark short.fits": {"short.fits", "60 s"},
		"correct lights --flat flats/R*":                {"1.fits has the filter V", "for R"},
		"correct lights --calibration cal.tif":          {"1.fits has the filter V", "cal.tif is for R"},
		"correct sloan.fits --flat flats":               {"sloan.fits", "filter r", "filter R"},
		"correct lights --flat darks":                   {"0.fits", "dark frame"},
	} {
		s.fails(statusFailed, line+" -o out.fits", phrases...)
	}
	s.gives("combine darks binned.fits --ignore-headers", 150.25, 308)
	s.gives("correct lights/1.fits --bias bias --dark darks --flat flats/R* --same-flat", 1000.0/3, 6000)
	s.contains(s.gives("correct lights/1.fits --dark darks", 430, 2790).stderr, "unscaled", "--bias")
	s.contains(s.run("combine flats/V* -o -").stderr, "--normalize")

	s.fails(statusUsage, "combine darks -o out.png", ".fits")
	s.fails(statusUsage, "combine darks -o out/", ".fits")
	s.fails(statusUsage, "combine darks --sigma 2 -o out.fits", "--method clipped")
	s.fails(statusUsage, "combine darks", "needs -o")
	s.fails(statusFailed, "combine darks -o dark.fits", "--force")
	s.fails(statusFailed, "combine darks --bias dark.fits -o dark.fits --force", "also an input")
	s.fails(statusFailed, "combine darks -o cal.tif", "--force")
}

func TestEachChannelGetsItsOwnMaster(t *testing.T) {
	s := microscope(t)
	s.put("brighter.tif", named("DAPI GFP", 56, 156, 156, 56))
	s.save("dark.tif", row[uint8](3, 3))
	s.run("combine same.tif brighter.tif --dark dark.tif -o master.tif")
	s.gives("run master.tif", 50, 150, 150, 50)
	s.put("turned.tif", named("GFP DAPI", 63, 23, 13, 33))
	s.gives("correct turned.tif --flat master.tif --dark dark.tif --float", 40, 40, 20, 20)
	s.fails(statusFailed, "combine same.tif swapped.tif -o out.tif", "swapped.tif has the channel gfp")
	s.fails(statusFailed, "combine same.tif dapi.tif -o out.tif", "dapi.tif has 1 channel")
	s.fails(statusUsage, "combine same.tif -o out.npy", ".tif")
}

func TestAScanWithItsFlatsInOneFile(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		// The beam fades to half in one pixel and doubles in the other, and the sample passes a half and a quarter.
		s.save("scan.tif", row[uint16](9, 11), row[uint16](11, 9), row[uint16](810, 410),
			row[uint16](410, 110), row[uint16](310, 160), row[uint16](210, 210), row[uint16](410, 810))
		const flags = " --dark scan.tif@:2 --flat scan.tif@2:3 --flat-after scan.tif@6:"
		const ln2 = float32(math.Ln2)
		s.gives("correct scan.tif --frames 3:6 --transmission"+flags, 0.5, 0.25, 0.5, 0.25, 0.5, 0.25)
		s.gives("correct scan.tif --frames 3:6 --float"+flags, 300, 150, 300, 150, 300, 150)
		want := s.gives("correct scan.tif --frames 3:6 --minus-log"+flags, ln2, 2*ln2, ln2, 2*ln2, ln2, 2*ln2).stdout
		s.gives("correct scan.tif --frames 3:5 --scan-frames 3 --transmission"+flags, 0.5, 0.25, 0.5, 0.25)
		s.run("calibrate flat --transmission -o cal.tif" + flags)
		s.equal(s.run("correct scan.tif --frames 3:6 --calibration cal.tif --minus-log -o -").stdout, want)
		s.put("job/scan.yaml", []byte("pixlane: 1\nsteps:\n  - {op: correct, dark: ../scan.tif@:2, flat: ../scan.tif@2:3, flat_after: '../scan.tif@6:', scan_frames: 3, minus_log: true}"))
		s.equal(s.run("run scan.tif --frames 3:6 --job job/scan.yaml -o -").stdout, want)
		s.gives("correct scan.tif --frames 4:5 --transmission --dark scan.tif@:2 --flat scan.tif@2:3 --flat scan.tif@6:7", 0.5, 0.25)

		if runtime.GOOS != "windows" { // whose names have no colons
			s.put("odd@1:2", s.bytes("scan.tif"))
			s.equal(s.run("run scan.tif -o - --dark odd@1:2").stdout, s.run("run scan.tif -o - --dark scan.tif").stdout)
		}
		s.fails(statusFailed, "correct scan.tif --flat scan.tif@5:9 -o out.tif", "only 7 frames")
		s.fails(statusFailed, "correct scan.tif --flat scan.tif@7: -o out.tif", "only 7 frames")
		s.fails(statusUsage, "correct scan.tif --flat scan.tif@3:3 -o out.tif", "no frames")
		s.fails(statusFailed, "correct - --raw 2x1:gray16 -o out.tif"+flags, "--scan-frames")
		return ""
	})
}
