package cuda

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func (d *device) SameGPU(t backend.Texture) error {
	return d.context.do(func() error {
		// Where the driver cannot tell, registering decides.
		if gpus, err := cudriver.DevicesOf(t); err == nil && len(gpus) > 0 && !slices.Contains(gpus, d.gpu.handle) {
			return fmt.Errorf("the texture is on cuda:%d, but the frames are on %s", gpus[0], d.gpu.Name)
		}
		return nil
	})
}

type registration struct {
	device   *device
	resource cudriver.Resource
}

func (d *device) Register(t backend.Texture) (backend.Registration, error) {
	r := &registration{device: d}
	return r, d.context.do(func() (err error) {
		if r.resource, err = cudriver.RegisterTexture(t); err == nil {
			return nil
		}
		if _, foreign := cudriver.DevicesOf(t); foreign != nil {
			return fmt.Errorf("the texture is not on a GPU that CUDA can use: %w; %w", foreign, err)
		}
		return err
	})
}

func (r *registration) Close() error { return r.device.context.free(r.resource.Unregister) }

func (r *registration) Read(dst backend.Surface, t backend.Texels) error {
	return r.device.run(func(q *queue) (err error) {
		if err := q.stream.Map(r.resource); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, q.err, q.stream.Unmap(r.resource)) }()
		array, err := r.resource.Array()
		if err != nil {
			return err
		}
		if texel := t.Stored().Size(); array.Size != t.Size || array.Texel != texel && array.Texel != 0 {
			return fmt.Errorf("%w: the texture has %dx%d texels of %d bytes, but CUDA maps it as %dx%d of %d",
				fault.ErrMismatch, t.Size.X, t.Size.Y, texel, array.Size.X, array.Size.Y, array.Texel)
		}
		return q.readArray(dst, array, t)
	})
}

// readArray goes through scratch memory where the copy engine cannot finish the job alone.
func (q *queue) readArray(dst backend.Surface, array cudriver.Array, t backend.Texels) error {
	const pitch = cudriver.ArrayPitch
	texel := t.Stored().Size()
	if !t.Half && !t.BottomUp && dst.Stride > 0 && dst.Stride%pitch == 0 && dst.Addr%pitch == 0 {
		return q.stream.CopyArray(cudriver.Address(dst.Addr), dst.Stride, array, texel)
	}
	stride := roundUp(dst.Width*texel, pitch)
	scratch := q.carve(stride * dst.Height)[0]
	if q.err != nil {
		return q.err
	}
	q.err = q.stream.CopyArray(scratch, stride, array, texel)

	rows := kernels.Surface{Data: scratch, Stride: int64(stride), Width: int32(dst.Width * texel), Height: int32(dst.Height)}
	if t.BottomUp {
		rows.Data += cudriver.Address((dst.Height - 1) * stride)
		rows.Stride = -rows.Stride
	}
	if t.Half {
		rows.Width /= 2
		launch(q, kernel{source: "half", stem: "from_half"}, runGrid(int(rows.Width), 4, dst.Height), kernels.HalfArgs{
			Dst: surfaceOf(dst), Src: rows,
		})
	} else {
		launch(q, kernel{source: "repack", stem: "copy"}, runGrid(int(rows.Width), 16, dst.Height), kernels.RepackArgs{
			Dst: surfaceOf(dst), Src: rows,
		})
	}
	return q.err
}
