package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
)

func init() {
	implement(func(q *queue, k *backend.ToNV12) {
		size, covered := backend.NV12Size(k.Dst, k.Src)
		args := kernels.NV12Args{
			Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src), CoveredWidth: int32(covered.X),
			CoveredHeight: int32(covered.Y), Conversion: backend.NV12Of(k.Src.Image),
		}
		args.Dst.Height = int32(size.Y)
		launch(q, kernel{source: "nv12", stem: "nv12"}.of(k.Src.Format), runGrid(size.X, 16, size.Y/2), args)
	})
}
