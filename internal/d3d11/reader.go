package d3d11

import (
	"fmt"
	"image"
	"runtime"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// Describe returns the size of an ID3D11Texture2D and the format of its frames, or why it cannot be read.
func Describe(texture *Object) (image.Point, pixel.Format, error) {
	t, err := DescOf(texture).texels()
	return t.Size, t.Format, err
}

// DescOf describes an ID3D11Texture2D.
func DescOf(texture *Object) (d TextureDesc) {
	getDesc.Do(texture, uintptr(unsafe.Pointer(&d)))
	return d
}

// A Reader copies textures to frames. It keeps what it has set up for as long as the textures are alike and on one
// device. The zero value is ready for use, by one goroutine at a time.
type Reader struct {
	reader core.TextureReader
	source *source
}

// Read fills dst with the part of an ID3D11Texture2D that has dst's size and its top-left corner at origin. dst has the
// format that Describe returns, or that format without alpha: a desktop is bgrx8, though its texture says BGRA.
//
// It uses the immediate context of the texture's device, under that device's lock if it is multithread-protected, and
// has finished with the texture when it returns. If the texture has a keyed mutex, the caller holds it.
func (r *Reader) Read(dst *core.Frame, texture *Object, origin image.Point) error {
	desc := DescOf(texture)
	t, err := desc.texels()
	if err != nil {
		return err
	}
	region := image.Rectangle{Max: dst.Bounds().Size()}.Add(origin)
	if !region.In(t.Region) {
		return fmt.Errorf("%w: the region of %dx%d at (%d,%d) does not lie inside the texture (%v)",
			backend.ErrMismatch, region.Dx(), region.Dy(), origin.X, origin.Y, desc)
	}
	t.Region = region

	var device *Object
	getDevice.Do(texture, uintptr(unsafe.Pointer(&device)))
	defer device.Release()
	if r.source == nil || r.source.device != device || r.source.desc != desc {
		if err := r.Close(); err != nil {
			return err
		}
		r.source = newSource(texture, desc)
	}
	defer r.source.lock()()
	// A removed device ignores copies, which would leave the last picture standing.
	if err := getDeviceRemovedReason.Call(device); err != nil {
		return err
	}
	r.source.texture, r.source.texels = texture, t
	return r.reader.Read(dst, r.source, t)
}

// Route returns the route of the last Read, and why it was not a better one.
func (r *Reader) Route() (core.Route, error) { return r.reader.Route() }

// Close lets go of everything, the Direct3D device included. The reader can be used again.
func (r *Reader) Close() error {
	if r.source == nil {
		return nil
	}
	unlock := r.source.lock()
	err := r.reader.Reset()
	unlock()
	r.source.release()
	r.source = nil
	return err
}

// lock keeps other threads off the immediate context, which CUDA uses too, if the host has asked for that protection.
func (s *source) lock() (unlock func()) {
	if s.multithread == nil {
		return func() {}
	}
	runtime.LockOSThread()
	enter.Do(s.multithread)
	return func() {
		leave.Do(s.multithread)
		runtime.UnlockOSThread()
	}
}
