package cuda

import "github.com/pixlane/pixlane/internal/backend"

type nv12Args struct {
	dst, src                    surface
	coveredWidth, coveredHeight int32
	conversion                  backend.NV12
}

func init() {
	implement(func(q *queue, k *backend.ToNV12) {
		size, covered := backend.NV12Size(k.Dst, k.Src)
		args := nv12Args{surfaceOf(k.Dst), surfaceOf(k.Src), int32(covered.X), int32(covered.Y), backend.NV12Of(k.Src.Image)}
		args.dst.height = int32(size.Y)
		launch(q, kernel{source: "nv12", stem: "nv12"}.of(k.Src.Format), runGrid(size.X, 16, size.Y/2), args)
	})
}
