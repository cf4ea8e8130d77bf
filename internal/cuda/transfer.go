package cuda

import (
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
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
		return d.run(func(q *queue) error {
			q.move(s, host, toDevice)
			return nil
		})
	}

	size := image.Pt(min(host.Width, stagingBytes/host.Format.Size()), max(1, stagingBytes/len(host.Row(0))))
	columns := ceilDiv(host.Width, size.X)
	locate := func(q *queue, piece int) (r image.Rectangle, staged pixel.Image) {
		r = image.Rectangle{Max: size}.Add(image.Pt(piece%columns*size.X, piece/columns*size.Y)).Intersect(host.Bounds())
		staged, _ = q.staged(host.Region(r), 0, r.Dx()*host.Format.Size())
		return r, staged
	}
	return d.stage(&staging{
		pieces: columns * ceilDiv(host.Height, size.Y), hostBytes: stagingBytes,
		begin: func(q *queue, piece int) {
			r, staged := locate(q, piece)
			if toDevice {
				copyRows(staged, host.Region(r))
			}
			q.move(s.Region(r), staged, toDevice)
		},
		end: func(q *queue, piece int) {
			if r, staged := locate(q, piece); !toDevice {
				copyRows(host.Region(r), staged)
			}
		},
	})
}

// move queues the transfer of a pinned, top-down image.
func (q *queue) move(s backend.Surface, host pixel.Image, toDevice bool) {
	if q.err != nil {
		return
	}
	q.err = q.stream.Copy(cudriver.Transfer{
		ToDevice: toDevice, Host: host.Pix, HostStride: host.Stride, Device: cudriver.Address(s.Addr), DeviceStride: s.Stride,
		Width: len(host.Row(0)), Height: host.Height,
	})
}
