package main

// #include "pixlane.h"
import "C"

import (
	"context"

	"github.com/pixlane/pixlane/video"
)

type videoFile struct {
	inlet
	info video.Info
}

func (v *videoFile) properties() values {
	return values{
		"width": float64(v.info.Width), "height": float64(v.info.Height), "format": float64(v.info.Format),
		"frames": float64(v.info.Frames), "fps": v.info.FPS, "duration": v.info.Duration.Seconds(),
	}
}

//export goVideoOpen
func goVideoOpen(h handle, path, out address) C.int {
	return create("pxl_video_open", "source", out, func() (object, handle) {
		d := get[*device]("device", h)
		r, err := video.Open(context.Background(), getText("path", path))
		check(blame(C.PXL_FILE, err))
		return newSource(&videoFile{inlet{device: d.Device, from: r, blame: C.PXL_FILE}, r.Info()}, h)
	})
}
