package core

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Pin page-locks mem until unpin is called or the device is closed. Whichever comes first, it is unpinned when unpin returns.
func (d *Device) Pin(mem []byte) (unpin func() error, err error) {
	if len(mem) == 0 {
		return nil, fmt.Errorf("%w: an empty buffer cannot be pinned", pixel.ErrInvalid)
	}
	var pinned sync.WaitGroup
	life, err := d.Adopt("the pin", func() (func() error, error) {
		d.hostUse.Lock()
		defer d.hostUse.Unlock()
		pin := spanOf(mem)
		if i := slices.IndexFunc(d.pins, pin.overlaps); i >= 0 {
			return nil, fmt.Errorf("%w: the memory at %#x–%#x overlaps %#x–%#x, which is already pinned; pin the whole buffer once",
				pixel.ErrInvalid, pin.start, pin.end, d.pins[i].start, d.pins[i].end)
		}
		release, err := d.Backend.Pin(mem)
		if err != nil {
			return nil, err
		}
		d.pins = append(d.pins, pin)
		pinned.Add(1)
		return func() error {
			defer pinned.Done()
			d.hostUse.Lock()
			defer d.hostUse.Unlock()
			d.pins = slices.DeleteFunc(d.pins, func(s span) bool { return s == spanOf(mem) })
			return release()
		}, nil
	})
	return func() error {
		defer pinned.Wait()
		return life.Close()
	}, err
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

// CorrectHost corrects host pixels without whole frames on the device, and reports false if it cannot.
func (d *Device) CorrectHost(c backend.Corrector, dst, src pixel.Image) (bool, error) {
	d.hostUse.RLock()
	defer d.hostUse.RUnlock()
	if c, ok := c.(backend.HostCorrector); ok {
		return c.CorrectHost(dst, src)
	}
	if !d.Info.OnHost {
		return false, nil
	}
	return true, backend.Do(d.Backend, &backend.Correct{Dst: backend.Surface{Image: dst}, Src: backend.Surface{Image: src}, With: c})
}
