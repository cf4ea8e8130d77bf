package main

// #include "pixlane.h"
import "C"

import (
	"context"
	"math"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/texture"
)

// A hostTexture starts no goroutine, so the graphics API is called on the host's own thread.
type hostTexture struct {
	*texture.Texture
	first time.Time
}

func (t *hostTexture) next(context.Context) (*pixlane.Frame, time.Duration) {
	now := time.Now()
	f, err := t.Frame()
	check(blame(C.PXL_DRIVER, err))
	if t.first.IsZero() {
		t.first = now
	}
	return f, now.Sub(t.first)
}

func (t *hostTexture) properties() values {
	route, reason := t.Route()
	if route == 0 {
		return values{"route": "", "notes": ""}
	}
	return values{"route": route.String(), "notes": reason}
}

func pxlOpenglOpen(h handle, name int) (object, handle) {
	d := get[*device]("device", h)
	if name < 0 || name > math.MaxUint32 {
		fail(C.PXL_INVALID, "the texture is %d, which is no GLuint; pass the name that glGenTextures gave", name)
	}
	return newSource(&hostTexture{Texture: must(texture.OpenGL(d.Device, uint32(name)))}, h)
}

func pxlD3d11Open(h handle, at address) (object, handle) {
	d := get[*device]("device", h)
	vet("texture", at, 8, reading)
	vet("the texture's table of methods", *(*address)(at.pointer()), 8, reading)
	return newSource(&hostTexture{Texture: must(texture.Direct3D11(d.Device, at.pointer()))}, h)
}
