package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// tiffOf makes a TIFF of one directory, whose 8-bit grey pixels follow it.
func tiffOf(width, height uint32, description string, pixels []byte) []byte {
	const start = 8 + 2 + 8*12 + 4
	text := uint32(len(description))
	file := []byte("II*\x00\x08\x00\x00\x00\x08\x00")
	for _, entry := range [][4]uint32{
		{256, 4, 1, width}, {257, 4, 1, height}, {258, 3, 1, 8}, {262, 3, 1, 1},
		{270, 2, text, start}, {273, 4, 1, start + text}, {278, 4, 1, height}, {279, 4, 1, width * height},
	} {
		file, _ = binary.Append(file, binary.LittleEndian, []uint32{entry[0] | entry[1]<<16, entry[2], entry[3]})
	}
	return append(append(append(file, 0, 0, 0, 0), description...), pixels...)
}

// hyperstack makes an ImageJ stack whose frames are two pixels each.
func hyperstack(channels int, pixels ...byte) []byte {
	images := len(pixels) / 2
	return tiffOf(2, 1, fmt.Sprintf("ImageJ=1.54\nimages=%d\nchannels=%d\nframes=%d\nhyperstack=true\n\x00", images, channels, images/channels), pixels)
}

func (s *shell) pixels(name string) (all []byte) {
	for _, frame := range s.load(name) {
		all = append(all, frame.Pix...)
	}
	return all
}

func TestEachChannelHasItsOwnFlat(t *testing.T) {
	s := newShell(t)
	s.put("raw.tif", hyperstack(2, 20, 40, 50, 30, 30, 70, 80, 40))
	s.put("flat.tif", hyperstack(2, 50, 150, 160, 60, 70, 170, 180, 80))
	s.put("dark.tif", hyperstack(2, 10, 10, 20, 20))
	// The gains are 2 and 2/3 in the first channel, and the other way round in the second.
	s.run("correct raw.tif --flat flat.tif --dark dark.tif -o out.tif")
	s.equal(s.pixels("out.tif"), []byte{20, 20, 20, 20, 40, 40, 40, 40})
	s.contains(string(s.bytes("out.tif")), "channels=2")
	s.run("correct raw.tif --flat flat.tif --dark dark.tif --frames 1:3 -o part.tif")
	s.equal(s.pixels("part.tif"), []byte{20, 20, 40, 40})
}

func TestOneFlatForSeveralChannels(t *testing.T) {
	s := newShell(t)
	s.put("raw.tif", hyperstack(2, 10, 30, 20, 60))
	s.put("three.tif", hyperstack(3, 9, 9, 9, 9, 9, 9))
	s.save("one.tif", row[uint8](50, 150))
	s.fails(statusFailed, "correct raw.tif --flat one.tif -o out.tif", "raw.tif has 2 channels", "--flat one.tif has 1", "--same-flat")
	s.fails(statusFailed, "correct raw.tif --flat three.tif --same-flat -o out.tif", "raw.tif has 2 channels", "three.tif has 3")
	s.fails(statusFailed, "correct one.tif --flat raw.tif -o out.tif", "one.tif has 1 channel,", "raw.tif has 2")
	s.fails(statusFailed, "correct one.tif --flat one.tif --flat raw.tif -o out.tif", "--flat: raw.tif", "2 channels")
	s.run("correct raw.tif --flat one.tif --same-flat -o out.tif")
	s.equal(s.pixels("out.tif"), []byte{20, 20, 40, 40})
}

func TestAGlobThatTheShellExpandedAfterFlat(t *testing.T) {
	s := newShell(t)
	for _, name := range []string{"raw.tif", "flat_9.tif", "flat_10.tif", "flats/a.tif", "flats/b.tif"} {
		s.save(name, row[uint8](1, 2))
	}
	s.fails(statusUsage, "correct --flat flat_10.tif flat_9.tif raw.tif -o out.tif", "flat_9.tif as an input", "quote")
	s.fails(statusUsage, "correct raw.tif --dark flats/a.tif flats/b.tif -o out.tif", "--dark takes only flats/a.tif")
	s.fails(statusUsage, "correct raw.tif --flat flat_9.tif flats/b.tif -o out.tif", "flats/b.tif as an input", "repeat --flat")
	s.fails(statusUsage, "match raw.tif --pattern flat_9.tif flats/b.tif", "--pattern takes only flat_9.tif")
	s.run("correct --flat flat_9.tif raw.tif -o out.tif")
	s.run("-q correct --flat flats/a.tif flats/b.tif raw.tif -o two.tif")
}

func TestAFolderOutputLosesNothing(t *testing.T) {
	s := newShell(t)
	s.save("a.bmp", texture(9, 7))
	s.put("in/a.jpg", s.bytes("a.bmp"))
	s.run("run in -o out/")
	s.equal(s.pixels("out/a.png"), texture(9, 7).Pix)
	s.run("run in --float -o floats/")
	s.equal(s.load("floats/a.tif")[0].Format, pixel.Gray32F)
}

func TestAFrameThatDoesNotFitAnArrayIsNamed(t *testing.T) {
	s := newShell(t)
	s.save("a.tif", texture(9, 7), texture(9, 7), texture(3, 3))
	s.fails(statusFailed, "run a.tif --frames 1: -o out.npy", "a.tif (frame 2)", "3x3", "9x7")
}

func TestCalibrationOfValuesIsKeptUntilTheyChange(t *testing.T) {
	s := newShell(t)
	const calibration = "cf=0\nc0=-128\nc1=1\nvunit=HU\n"
	s.put("a.tif", tiffOf(1, 2, "ImageJ=1.54\n"+calibration+"\x00", []byte{10, 30}))
	s.save("flat.tif", pixel.Wrap([]uint8{50, 150}, 1, 2, pixel.Gray))
	for flags, kept := range map[string]bool{"": true, "--stats": true, "--float": false, "--flat flat.tif": false} {
		s.contains(s.run("run a.tif --force -o out.tif "+flags).stderr, "a.tif: ImageJ's calibration")
		s.equal(bytes.Contains(s.bytes("out.tif"), []byte(calibration)), kept)
	}
}

func TestOnlyTrueSignificantBitsClamp(t *testing.T) {
	s := newShell(t)
	const ome = `<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="1" SizeZ="1" SizeT="1" SignificantBits="6"/></Image></OME>` + "\x00"
	s.put("true.tif", tiffOf(2, 1, ome, []byte{41, 30}))
	s.put("false.tif", tiffOf(2, 1, ome, []byte{41, 90}))
	s.save("flat.tif", row[uint8](50, 150))
	for _, c := range []struct {
		input, note string
		want        []byte
	}{
		{"true.tif", "white level is 63", []byte{63, 20}},
		{"true.tif --white-level 255", "6 significant bits", []byte{82, 20}},
		{"false.tif", "values are larger", []byte{82, 60}},
	} {
		s.contains(s.run("correct --flat flat.tif --force -o out.tif "+c.input).stderr, c.note)
		s.equal(s.pixels("out.tif"), c.want)
	}
}
