package main

// #include "pixlane.h"
import "C"

import (
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func checkFile(err error) {
	if err != nil {
		fail(C.PXL_FILE, "%w", err)
	}
}

func readPage(path string, index int) pixel.Image {
	r, err := imageio.Open(path)
	checkFile(err)
	defer r.Close()
	if index < 0 || index >= r.Len() {
		fail(C.PXL_INVALID, "there is no page %d: they are numbered from 0, and %s has %d", index, path, r.Len())
	}
	var page *imageio.Page
	for range index + 1 {
		page, err = r.Next()
		checkFile(err)
	}
	img, err := page.Image()
	checkFile(err)
	return img
}

//export goFrameRead
func goFrameRead(h handle, path address, page int, out address) C.int {
	return create("pxl_frame_read", "frame", out, func() (object, handle) {
		return &frame{Frame: must(get[*device]("device", h).Upload(readPage(getText("path", path), page))), device: h}, h
	})
}

//export goFrameWrite
func goFrameWrite(h handle, path address) C.int {
	return call("pxl_frame_write", func() {
		f := use("frame", h)
		checkFile(imageio.WriteFile(getText("path", path), must(f.Image())))
	})
}
