package main

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func noisy(seed uint64, layout pixel.Layout, low, high uint16, frames int) (all []pixel.Image) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range frames {
		samples := make([]uint16, 10*6*layout.Samples())
		for i := range samples {
			samples[i] = low + uint16(random.UintN(uint(high-low)))
		}
		samples[13] = 0 // it is dead
		all = append(all, pixel.Wrap(samples, 10, 6, layout))
	}
	return all
}

func TestASavedCalibrationGivesTheSameBits(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		for _, layout := range []pixel.Layout{pixel.Gray, pixel.RGB} {
			s.save("raw.tif", noisy(1, layout, 0, 4000, 2)...)
			s.save("flat.tif", noisy(2, layout, 2000, 4000, 3)...)
			s.save("dark.tif", noisy(3, layout, 90, 130, 3)...)
			s.save("short.tif", noisy(4, layout, 50, 70, 7)...)
			s.save("bad.png", planted(even(10, 6, 0), row[uint8](1), [2]int{7, 4}))
			cases := [][2]string{ // the flags for making it, and those for using it
				{"--flat flat.tif --dark dark.tif", ""},
				{"--flat flat.tif --dark dark.tif", "--float --repair --offset 7.25"},
				{"--flat flat.tif --dark dark.tif --flat-dark short.tif --combine median --bad-pixels bad.png --repair --offset -3", ""},
				{"--flat flat.tif --transmission", ""},
				{"--dark dark.tif", "--float"},
				{"--bad-pixels bad.png --repair", ""},
			}
			if layout == pixel.Gray {
				cases = append(cases, [2]string{"--flat flat.tif --bayer GRBG --repair", "--balance"})
			}
			for _, c := range cases {
				s.Log(layout, c)
				s.run("calibrate flat --force -o cal.tif " + c[0])
				want, got := s.run("run raw.tif -o - "+c[0]+" "+c[1]), s.run("run raw.tif -o - --calibration cal.tif "+c[1])
				s.equal(got, want)
				if c[1] == "" {
					s.equal(s.run("run raw.tif -o - --step", "correct calibration=cal.tif").stdout, want.stdout)
				}
			}
		}
		return ""
	})
}

func TestChannelsArePairedAlikeFromFlagsStepsAndSavedCalibrations(t *testing.T) {
	s := microscope(t)
	s.put("dark.tif", named("GFP DAPI", 3, 3, 1, 1))
	s.save("one-dark.tif", row[uint8](4, 4))
	for _, flags := range []string{
		"--flat same.tif", "--flat swapped.tif --dark dark.tif", "--flat more.tif --dark one-dark.tif", "--flat unnamed.tif", "--flat other.tif",
		"--flat named", "--flat named --dark dark.tif", "--flat GFP=gfp.tif --flat DAPI=dapi.tif --dark dark.tif", "--flat 1=gfp.tif --flat 0=dapi.tif",
		"--flat dapi.tif", "--flat dapi.tif --same-flat --dark dark.tif", "--flat dapi.tif --same-flat", "--dark one-dark.tif", "--dark dark.tif",
	} {
		s.run("calibrate flat --force -o cal.tif " + flags)
		step := "correct " + strings.NewReplacer("--same-flat", "same_flat=true", "--flat ", "flat=", "--dark ", "dark=").Replace(flags)
		for _, stack := range []string{"raw.tif", "swapped.tif", "gfp.tif"} {
			want := s.try("run -o - " + stack + " " + flags)
			for _, got := range []outcome{s.try("run -o - --calibration cal.tif " + stack), s.try("run -o - "+stack+" --step", step)} {
				if got.status != want.status || got.status == 0 && got.stdout != want.stdout {
					t.Errorf("%s %s: got %+v, want %+v", stack, flags, got, want)
				}
			}
		}
	}
}

func TestAStepNotesWhatTheFlagsDo(t *testing.T) {
	s := newShell(t)
	s.save("raw.tif", row[uint8](1, 9))
	s.save("dark.tif", row[uint8](5, 5))
	s.run("calibrate flat --dark dark.tif -o cal.tif")
	s.contains(s.run("run raw.tif -o - --step", "correct calibration=cal.tif").stderr, "1 of 2 samples fell below 0", "offset: 4")
}

func TestCalibrationsThatAreRefused(t *testing.T) {
	s := newShell(t)
	s.save("raw.tif", noisy(1, pixel.Gray, 0, 4000, 1)...)
	s.save("flat.tif", noisy(2, pixel.Gray, 2000, 4000, 3)...)
	s.save("small.tif", row[uint16](1, 2))
	s.run("calibrate flat --flat flat.tif -o cal.tif")
	saved := s.bytes("cal.tif")
	s.run("calibrate flat --flat flat.tif -o made/for/cal.tif")
	s.equal(s.bytes("made/for/cal.tif"), saved)
	s.put("newer.tif", bytes.Replace(saved, []byte("pixlane_calibration=1"), []byte("pixlane_calibration=2"), 1))
	s.put("cut.tif", saved[:len(saved)/2])
	saved[500] ^= 1
	s.put("changed.tif", saved)
	const use = "correct raw.tif -o out.tif "
	s.fails(statusFailed, use+"--calibration newer.tif", "newer.tif", "version 2", "newer pixlane")
	s.fails(statusFailed, use+"--calibration cut.tif", "cut.tif", "cut off")
	s.fails(statusFailed, use+"--calibration changed.tif", "changed.tif", "not as it was saved")
	s.fails(statusFailed, use+"--calibration flat.tif", "flat.tif", "not a calibration file")
	s.fails(statusFailed, use+"--flat cal.tif", "use it as --calibration cal.tif")
	s.fails(statusFailed, use+"--calibration cal.tif --transmission", "not made for transmission")
	s.fails(statusFailed, "correct small.tif --calibration cal.tif -o out.tif", "2x1", "10x6")
	s.fails(statusFailed, "correct raw.tif --calibration cal.tif -o cal.tif --force", "also an input")
	s.fails(statusUsage, use+"--calibration cal.tif --flat flat.tif", "its own flat")
	s.fails(statusUsage, use+"--calibration cal.tif --bias flat.tif", "leave out --bias")
	s.fails(statusUsage, "calibrate flat --flat flat.tif -o new.tif --plot p.svg", ".png")
	s.fails(statusFailed, "calibrate flat --flat flat.tif -o cal.tif", "--force")
	s.fails(statusFailed, "calibrate flat --flat flat.tif -o flat.tif --force", "also an input")
	s.fails(statusFailed, "calibrate flat --flat flat.tif --dark small.tif -o new/cal.tif", "2x1")
	s.fails(statusUsage, "calibrate flat --flat flat.tif -o cal.png", ".tif")
	s.fails(statusUsage, "calibrate flat --flat flat.tif raw.tif -o new.tif", "belongs to no flag")
	s.fails(statusUsage, "calibrate flat -o new.tif", "needs --flat")
	s.fails(statusUsage, "calibrate", "flat")
}
