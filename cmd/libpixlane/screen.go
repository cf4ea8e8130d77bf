package main

// #include "pixlane.h"
import "C"

import (
	"image"
	"math"

	"github.com/pixlane/pixlane/screen"
)

type capture struct {
	inlet
	notes   notes
	dropped func() int
}

func (c *capture) properties() values {
	return values{"dropped": float64(c.dropped()), "notes": c.notes.text()}
}

func pxlMonitorCount(count address) {
	n := result[C.int]("count", count)
	*n = 0
	*n = C.int(len(must(screen.Monitors())))
}

func pxlMonitorInfo(index int, xAt, yAt, widthAt, heightAt, text address, length int) {
	x, y := result[C.int]("x", xAt), result[C.int]("y", yAt)
	width, height := result[C.int]("width", widthAt), result[C.int]("height", heightAt)
	monitors := must(screen.Monitors())
	if index < 0 || index >= len(monitors) {
		fail(C.PXL_UNAVAILABLE, "there is no monitor %d: they are numbered from 0, and this machine has %d", index, len(monitors))
	}
	b := monitors[index].Bounds
	*x, *y, *width, *height = C.int(b.Min.X), C.int(b.Min.Y), C.int(b.Dx()), C.int(b.Dy())
	putText(text, length, monitors[index].Name)
}

func pxlScreenOpen(h, opts handle) (object, handle) {
	d, o := get[*device]("device", h), optionsFor(opts, "monitor", "window", "x", "y", "width", "height", "fps", "hide_cursor")
	whole := func(name string, least int) int { return o.whole(name, least, math.MaxInt32) }
	c := &capture{}
	from, err := screen.Open(d.Device, screen.Options{
		Monitor: whole("monitor", 0), Region: image.Rect(0, 0, whole("width", 1), whole("height", 1)).Add(image.Pt(whole("x", 0), whole("y", 0))),
		Window: o.text("window"), FPS: o.number("fps"), HideCursor: o.flag("hide_cursor"), Note: c.notes.add,
	})
	check(blame(C.PXL_UNAVAILABLE, err))
	c.inlet, c.dropped = inlet{device: d.Device, from: from, blame: C.PXL_UNAVAILABLE}, from.Dropped
	return newSource(c, h)
}
