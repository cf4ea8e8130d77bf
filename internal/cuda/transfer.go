package cuda

import (
	"cmp"
	"image"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// Memory that is not pinned moves in pieces through pinned buffers. One core copies more slowly than the bus does,
// so several take a piece each.
const (
	stagingBytes   = 512 << 10
	stagingWorkers = 8
)

func (d *device) Upload(dst backend.Surface, src pixel.Image) error {
	return d.transfer(dst, src, true)
}

func (d *device) Download(dst pixel.Image, src backend.Surface) error {
	return d.transfer(src, dst, false)
}

func (d *device) transfer(s backend.Surface, host pixel.Image, toDevice bool) error {
	if s.Stride < 0 {
		// The copy engines only go downwards, so turn both sides over.
		s.Addr += uint64((s.Height - 1) * s.Stride)
		s.Stride, host.Stride = -s.Stride, -host.Stride
	}
	const longestStride = 1<<31 - 1
	if _, ok := d.pinned(host); ok && host.Stride > 0 && host.Stride <= longestStride {
		return d.run(&d.moving, func(q *queue) error { return q.move(s, host, toDevice) })
	}

	piece := image.Pt(min(host.Width, stagingBytes/host.Format.Size()), max(1, stagingBytes/len(host.Row(0))))
	columns := ceilDiv(host.Width, piece.X)
	pieces := columns * ceilDiv(host.Height, piece.Y)
	var next atomic.Int64
	work := func(q *queue) error {
		q.needHost(stagingBytes)
		for i := int(next.Add(1)) - 1; i < pieces && q.err == nil; i = int(next.Add(1)) - 1 {
			r := image.Rectangle{Max: piece}.Add(image.Pt(i%columns*piece.X, i/columns*piece.Y)).Intersect(host.Bounds())
			q.stage(s.Region(r), host.Region(r), toDevice)
		}
		return nil
	}
	var helpers sync.WaitGroup
	var errs [stagingWorkers]error
	for i := 1; i < min(pieces, stagingWorkers, runtime.GOMAXPROCS(0)); i++ {
		helpers.Go(func() { errs[i] = d.run(&d.moving, work) })
	}
	errs[0] = d.run(&d.moving, work)
	helpers.Wait()
	return cmp.Or(errs[:]...)
}

// stage moves a piece that fits the queue's host memory.
func (q *queue) stage(s backend.Surface, host pixel.Image, toDevice bool) {
	staged := pixel.Image{Pix: q.host, Width: host.Width, Height: host.Height, Stride: len(host.Row(0)), Format: host.Format}
	if toDevice {
		copyRows(staged, host)
	}
	q.err = q.move(s, staged, toDevice)
	if q.wait(); q.err == nil && !toDevice {
		copyRows(host, staged)
	}
}

func copyRows(dst, src pixel.Image) {
	if size := len(src.Row(0)); dst.Stride == size && src.Stride == size {
		copy(dst.Pix, src.Pix[:size*src.Height])
		return
	}
	for y := range src.Height {
		copy(dst.Row(y), src.Row(y))
	}
}

// move queues the transfer of a pinned, top-down image.
func (q *queue) move(s backend.Surface, host pixel.Image, toDevice bool) error {
	return q.stream.Copy(cudriver.Transfer{
		ToDevice: toDevice, Host: host.Pix, HostStride: host.Stride, Device: cudriver.Address(s.Addr), DeviceStride: s.Stride,
		Width: len(host.Row(0)), Height: host.Height,
	})
}
