package main

import (
	"strings"
	"testing"
)

func TestMistakesWithMasters(t *testing.T) {
	s := observatory(t)
	s.fails(statusFailed, "correct lights --bias darks --dark bias -o out/", "are the two swapped")
	s.shot("short.fits", "EXPTIME=1", 101, 113)
	s.fails(statusFailed, "correct lights --bias darks --dark short.fits -o out/", "longer than the dark short.fits")
	s.contains(s.run("correct lights --dark flats/R* -o -").stderr, "should have had no light", "flat frames")
	s.equal(strings.Contains(s.run("correct red.fits --flat flats/R2.fits --flat-dark flats/R0.fits -o -").stderr, "no light"), false)

	// A master that was saved among its frames would count twice, whether it comes first or last.
	for _, ending := range []string{"fits", "tif"} {
		s.run("combine bias -o master." + ending)
		s.fails(statusFailed, "combine bias master."+ending+" -o out.fits", "master."+ending+": it is a master frame")
		s.fails(statusFailed, "correct lights --bias master."+ending+" --bias bias -o out/", "master."+ending+" is one")
	}
	s.gives("combine master.fits master.tif", 100, 110)

	s.shot("hot.fits", "EXPTIME=100 GAIN=100 SET-TEMP=-10.0", 200, 410)
	s.shot("cold.fits", "EXPTIME=100 GAIN=100.0 SET-TEMP=-20", 200, 410)
	notes := s.run("correct hot.fits --dark cold.fits -o -").stderr
	s.contains(notes, "SET-TEMP of -10, but cold.fits with -20")
	s.equal(strings.Contains(notes, "GAIN"), false)
}

func TestMastersOfOtherPrograms(t *testing.T) {
	s := observatory(t)
	s.shot("unit.fits", "", 0.5, 1.5)
	s.fails(statusFailed, "correct lights --bias bias --flat unit.fits -o out/", "--bias-free-flat")
	s.shot("counts.fits", "", 500.5, 1501.5)
	s.contains(s.run("correct lights --bias bias --flat counts.fits -o -").stderr, "counts.fits is not a raw frame", "--bias-free-flat")
	s.shot("siril.fits", "", 100.0/65535, 110.0/65535)
	s.contains(s.run("correct lights --bias siril.fits -o -").stderr, "from 0 to 1")

	s.run("combine flats/V* -o own.fits")
	for _, flat := range []string{"own.fits", "counts.fits --bias-free-flat"} {
		notes := s.gives("correct lights/1.fits --bias bias --dark darks --flat "+flat, 1000, 2000).stderr
		s.equal(strings.Contains(notes, "not a raw frame"), false)
	}
	s.equal(s.card("own.fits", "EXPTIME"), "3.0")
}

func TestAMasterSaysOnlyWhatItTookOff(t *testing.T) {
	s := observatory(t)
	s.contains(s.run("combine darks --bias bias -o dark.fits").stderr, "minus their bias")
	s.equal(strings.Contains(s.run("combine dark.fits -o again.fits").stderr, "minus their"), false)
}

func TestFiltersThatDifferInLetterCase(t *testing.T) {
	s := newShell(t)
	s.shot("flats/johnson.fits", "FILTER='R'", 1, 3)
	s.shot("flats/sloan.fits", "FILTER='r'", 3, 1)
	s.shot("lights/1.fits", "FILTER='r'", 30, 10)
	s.shot("lights/2.fits", "FILTER='R'", 20, 60)
	s.gives("correct lights --flat flats", 20, 20, 40, 40)
	s.run("calibrate flat --flat flats -o cal.tif")
	s.gives("correct lights --calibration cal.tif", 20, 20, 40, 40)
}

func TestARangeThatIsMisspelt(t *testing.T) {
	s := newShell(t)
	s.save("scan.tif", row[uint8](1), row[uint8](2))
	for _, flat := range []string{"scan.tif@0", "scan.tif@0-1", "scan.tif@-1:", "scan.tif[0:1]"} {
		s.fails(statusFailed, "correct scan.tif -o out.tif --flat "+flat, "INPUT@A:B")
	}
	s.fails(statusFailed, "combine scan.tif@0:1 -o out.tif", "--frames A:B")
}
