package imageio_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

const diskBlock = 4096

// survey reads a file, and returns the number of frames and the notes on them.
func survey(content []byte) (frames int, notes string, err error) {
	r, err := imageio.OpenBytes(content)
	if err != nil {
		return 0, "", err
	}
	err = eachPage(r, func(page *imageio.Page) error {
		_, err := page.Image()
		frames, notes = frames+1, strings.Join(page.Notes, "\n")
		return err
	})
	return frames, notes, err
}

func TestZerosAtTheEndNeverShortenAStack(t *testing.T) {
	ours := writeAll(t, "ours.tif", slices.Repeat([]pixel.Image{noise(19, 17, pixel.Gray16, 0)}, 60)...)
	for _, path := range append(made(t, "tifffile, PIL", "make_stacks.py"), ours) {
		whole, name := contents(t, path), filepath.Base(path)
		if frames, notes, err := survey(whole); frames != 60 || notes != "" || err != nil {
			t.Fatalf("%s has %d frames, the notes %q and the error %v", name, frames, notes, err)
		}
		for start := diskBlock; start < len(bytes.TrimRight(whole, "\x00"))-32; start += diskBlock {
			// Zeros among the samples alone could be black, so they get a note.
			frames, notes, err := survey(slices.Concat(whole[:start], zeros[:len(whole)-start]))
			if !errors.Is(err, corrupt) && (err != nil || frames != 60 || !strings.Contains(notes, "all zeros")) {
				t.Errorf("%s with zeros from %d of %d: %d frames, the notes %q and the error %v", name, start, len(whole), frames, notes, err)
			}
		}
		if strings.HasSuffix(name, ".tif") {
			if frames, _, err := survey(slices.Concat(whole, zeros[:2*diskBlock-len(whole)%diskBlock])); frames != 60 || err != nil {
				t.Errorf("%s, padded, has %d frames and the error %v", name, frames, err)
			}
		}
	}
}

// TestZerosFromEachPlaceInADirectory moves a directory over the end of a disk block, two bytes at a time.
func TestZerosFromEachPlaceInADirectory(t *testing.T) {
	const size = 2 + 6*12 + 4
	for at := uint32(diskBlock - size + 2); at <= diskBlock; at += 2 {
		file := func(second []byte, next uint32) []byte {
			first := tiffFile(be, 1, 1, nil, []byte{1}, at)
			directory := tiffFile(be, 40, 40, tags{273: {at + size}}, second, next)[8:][:size]
			return slices.Concat(first, zeros[:int(at)-len(first)], directory, second)
		}
		if frames, _, err := survey(file(zeros[:1600], 0)); frames != 2 || err != nil {
			t.Errorf("with a black page at %d: %d frames and the error %v", at, frames, err)
		}
		wiped := append(file(zeros[:1600], at+size+1600), zeros[:size]...)
		clear(wiped[diskBlock:])
		if frames, _, err := survey(wiped); !errors.Is(err, corrupt) {
			t.Errorf("with a directory at %d: %d frames and the error %v", at, frames, err)
		}
	}
}

func TestZerosInPlaceOfRuns(t *testing.T) {
	_, _, err := survey(bmpFile(4, 3, 8, 1, grays, 4, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0))
	wantError(t, err, corrupt, "zeros")
}
