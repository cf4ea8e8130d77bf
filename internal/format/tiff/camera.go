package tiff

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// cameraEndings are those of the raw files that are TIFF inside. Some have nothing else to tell them by.
var cameraEndings = strings.Fields(".3fr .arw .cr2 .dcr .dng .erf .fff .gpr .iiq .k25 .kdc .mef .mos .nef .nrw .pef .rwl .sr2 .srf .srw")

// refuseCameraRaw refuses a camera's raw file, given its first directory, which is most often that of a small picture
// for display. It accepts one whose first page is the sensor's own samples, stored in a way that can be read.
func refuseCameraRaw(d directory) error {
	var maker [4]byte
	_ = d.Fill(maker[:], 8) // a shorter file has no such mark
	format := ""
	switch ending := strings.ToLower(filepath.Ext(d.Path)); {
	case d.count(tagDNGVersion) > 0:
		format = "DNG"
	case string(maker[:3]) == "CR\x02":
		format = "CR2"
	case slices.Contains(cameraEndings, ending):
		format = strings.ToUpper(ending[1:])
	case hidesSensor(d):
		format = "TIFF/EP"
	default:
		return nil
	}
	if p, err := readPage(&d); err == nil && p.photometric == colorFilter && !d.preview() {
		return nil
	}
	return raster.CameraRaw(format)
}

// hidesSensor reports whether one of the directory's first sub-directories has a sensor's own samples.
func hidesSensor(d directory) bool {
	sub := directory{file: d.file}
	return slices.ContainsFunc(d.numbers(tagSubDirectories, 8), func(offset int64) bool {
		return sub.read(offset) == nil && slices.Contains([]int{colorFilter, linearRaw}, sub.number(tagPhotometric, 0))
	})
}
