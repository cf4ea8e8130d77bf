package imageio_test

import (
	"bytes"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func TestWebcamJPEG(t *testing.T) {
	paths := made(t, "numpy, PIL", "make_webcam.py")
	read := func(t *testing.T, path string) []float64 {
		t.Helper()
		img, err := imageio.ReadFile(path)
		check(t, err)
		return values(img)
	}
	for _, path := range paths {
		picture, way, _ := strings.Cut(filepath.Base(path), ".")
		if way == "png" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, stem := read(t, path), filepath.Join(filepath.Dir(path), picture)
			if !slices.Equal(got, read(t, stem+".clean.jpg")) {
				t.Error("the samples differ from those of the baseline file with the same coefficients")
			}
			if !slices.EqualFunc(got, read(t, stem+".png"), func(a, b float64) bool { return math.Abs(a-b) <= 4 }) {
				t.Error("the samples are far from libjpeg's")
			}
		})
	}

	file := contents(t, filepath.Join(filepath.Dir(paths[0]), "53x37-420.progressive-3.jpg"))
	for at := range file {
		if _, err := decodeAll(imageio.OpenBytes(file[:at])); err == nil {
			t.Fatalf("cut to %d bytes, it is read", at)
		}
		changed := slices.Clone(file)
		changed[at] ^= byte(1 << (at % 8))
		if _, err := decodeAll(imageio.OpenBytes(changed)); err != nil && at > 2 && !errors.Is(err, corrupt) && !errors.Is(err, unsupported) {
			t.Fatalf("with byte %d changed: %v", at, err)
		}
	}
}

func TestJPEGWithoutQuantizationIsRefused(t *testing.T) {
	const table, comment = "\xff\xdb", "\xff\xfe"
	file := contents(t, writeAll(t, "a.jpg", noise(8, 8, pixel.Gray8, 0)))
	_, err := readAll(save(t, "a.jpg", bytes.Replace(file, []byte(table), []byte(comment), 1)))
	wantError(t, err, corrupt, "quantization")
}
