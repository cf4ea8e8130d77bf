package cuda

import (
	"cmp"
	"errors"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// rowAlignment is a memory sector. It is small enough that most frames have no padding, and so move as one block.
const rowAlignment = 32

func (d *device) Alloc(width, height int, format pixel.Format) (backend.Surface, error) {
	s := backend.Surface{Image: pixel.Image{Width: width, Height: height, Stride: roundUp(width*format.Size(), rowAlignment), Format: format}}
	err := d.run(func(q *queue) error {
		address, err := d.alloc(s.Stride * height)
		if s.Addr = uint64(address); err != nil {
			return err
		}
		return q.stream.Clear(address, s.Stride*height)
	})
	if err != nil && s.Addr != 0 {
		_ = d.Free(s) // the first error says more
	}
	return s, err
}

// alloc gives up the scratch memory of the idle queues if there is no room otherwise.
func (d *device) alloc(size int) (cudriver.Address, error) {
	address, err := cudriver.Alloc(size)
	if errors.Is(err, fault.ErrOutOfMemory) && d.computing.freeScratch() == nil {
		return cudriver.Alloc(size)
	}
	return address, err
}

func (d *device) Free(s backend.Surface) error {
	return d.context.free(func() error { return cudriver.Free(cudriver.Address(s.Addr)) })
}

func init() {
	implement(func(q *queue, k *backend.Copy) {
		args := kernels.RepackArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src)}
		args.Src.Width *= int32(k.Src.Format.Size())
		launch(q, kernel{source: "repack", stem: "copy"}, runGrid(int(args.Src.Width), 16, k.Src.Height), args)
	})
	implement(func(q *queue, k *backend.Luma) {
		launch(q, kernel{source: "repack", stem: "luma"}.of(k.Src.Format), runGrid(k.Src.Width, 16/k.Dst.Format.Size(), k.Src.Height),
			kernels.RepackArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src), Reversed: reversed(k.Src)})
	})
}

// A store owns the tables that a calibration or a pattern keeps on the device. Like a queue, it keeps its first error.
type store struct {
	device   *device
	surfaces []backend.Surface
	err      error
}

func (s *store) alloc(width, height int, format pixel.Format) (kept backend.Surface) {
	if s.err == nil {
		if kept, s.err = s.device.Alloc(width, height, format); s.err == nil {
			s.surfaces = append(s.surfaces, kept)
		}
	}
	return kept
}

// keep copies an image to the device, with its rows padded to a multiple of some pixels. An empty one has address 0.
func (s *store) keep(img pixel.Image, multiple int) cudriver.Address {
	if len(img.Pix) == 0 {
		return 0
	}
	kept := s.alloc(roundUp(img.Width, multiple), img.Height, img.Format)
	if s.err == nil {
		s.err = s.device.Upload(kept.Region(img.Bounds()), img)
	}
	return cudriver.Address(kept.Addr)
}

// table copies values that hold no pointers to the device.
func table[T any](s *store, values []T) cudriver.Address {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
	return s.keep(pixel.Wrap(bytes, len(bytes), 1, pixel.Gray), 1)
}

// finish frees everything if anything failed, and returns the error.
func (s *store) finish() error {
	if s.err != nil {
		_ = s.Close() // the first error says more
	}
	return s.err
}

func (s *store) Close() (err error) {
	for _, kept := range s.surfaces {
		err = cmp.Or(err, s.device.Free(kept))
	}
	s.surfaces = nil
	return err
}
