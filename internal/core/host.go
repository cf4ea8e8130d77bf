package core

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A span is a range of host addresses.
type span struct{ start, end uintptr }

func spanOf(mem []byte) span {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(mem)))
	return span{start, start + uintptr(len(mem))}
}

func (s span) overlaps(t span) bool { return s.start < t.end && t.start < s.end }

// Overlap reports whether two images share bytes without being the same pixels, which no kernel can work on.
func Overlap(a, b pixel.Image) bool {
	topA, topB := spanOf(a.Row(0)), spanOf(b.Row(0))
	if topA == topB && (a.Stride == b.Stride || a.Height == 1) && a.Format.Size() == b.Format.Size() {
		return false
	}
	if !spanOf(a.Pix).overlaps(spanOf(b.Pix)) {
		return false
	}
	// Regions of one buffer interleave, so walk both in address order.
	row := func(m pixel.Image, i int) span {
		if m.Stride < 0 {
			i = m.Height - 1 - i
		}
		return spanOf(m.Row(i))
	}
	for i, j := 0, 0; i < a.Height && j < b.Height; {
		switch rowA, rowB := row(a, i), row(b, j); {
		case rowA.overlaps(rowB):
			return true
		case rowA.start < rowB.start:
			i++
		default:
			j++
		}
	}
	return false
}

// Pin page-locks mem until the life it returns is closed.
func (d *Device) Pin(mem []byte) (*Life, error) {
	if len(mem) == 0 {
		return nil, fmt.Errorf("%w: an empty buffer cannot be pinned", pixel.ErrInvalid)
	}
	pin := spanOf(mem)
	return d.Adopt("the pin", func() (func() error, error) {
		d.hostUse.Lock()
		defer d.hostUse.Unlock()
		if i := slices.IndexFunc(d.pins, pin.overlaps); i >= 0 {
			return nil, fmt.Errorf("%w: the memory at %#x–%#x overlaps %#x–%#x, which is already pinned; pin the whole buffer once",
				pixel.ErrInvalid, pin.start, pin.end, d.pins[i].start, d.pins[i].end)
		}
		unpin, err := d.Backend.Pin(mem)
		if err != nil {
			return nil, err
		}
		d.pins = append(d.pins, pin)
		return func() error {
			d.hostUse.Lock()
			defer d.hostUse.Unlock()
			d.pins = slices.DeleteFunc(d.pins, func(s span) bool { return s == spanOf(mem) })
			return unpin()
		}, nil
	})
}

// Upload copies host pixels to a surface. Signed samples become float32.
func (d *Device) Upload(dst backend.Surface, src pixel.Image) error {
	if src.Format != dst.Format {
		if dst.Pix != nil {
			return pixel.Copy(dst.Image, src)
		}
		return d.uploadConverted(dst, src)
	}
	d.hostUse.RLock()
	defer d.hostUse.RUnlock()
	return d.Backend.Upload(dst, src)
}

// uploadConverted works in bands, so that it needs no second copy of the whole frame.
func (d *Device) uploadConverted(dst backend.Surface, src pixel.Image) error {
	const bandPixels = 1 << 18
	buffer, err := pixel.New(src.Width, min(src.Height, max(1, bandPixels/src.Width)), dst.Format)
	for y := 0; y < src.Height && err == nil; y += buffer.Height {
		rows := src.Bounds()
		rows.Min.Y, rows.Max.Y = y, min(y+buffer.Height, src.Height)
		band := buffer.Region(rows.Sub(rows.Min))
		if err = pixel.Copy(band, src.Region(rows)); err == nil {
			err = d.Upload(dst.Region(rows), band)
		}
	}
	return err
}

// Download copies a surface to host pixels.
func (d *Device) Download(dst pixel.Image, src backend.Surface) error {
	d.hostUse.RLock()
	defer d.hostUse.RUnlock()
	return d.Backend.Download(dst, src)
}

// InPlace runs a kernel on host pixels where they lie, and reports false if the device cannot reach them there.
func (d *Device) InPlace(dst, src pixel.Image, kernel func(dst, src backend.Surface) error) (bool, error) {
	d.hostUse.RLock()
	defer d.hostUse.RUnlock()
	out, ok := d.Backend.Map(dst)
	if !ok {
		return false, nil
	}
	in, ok := d.Backend.Map(src)
	if !ok {
		return false, nil
	}
	return true, kernel(out, in)
}
