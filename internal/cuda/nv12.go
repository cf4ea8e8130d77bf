package cuda

import "github.com/pixlane/pixlane/internal/backend"

type nv12Args struct {
	dst, src                    surface
	coveredWidth, coveredHeight int32
	conversion                  backend.NV12
}

func (d *device) ToNV12(dst, src backend.Surface) error {
	size, covered := backend.NV12Size(dst, src)
	args := nv12Args{surfaceOf(dst), surfaceOf(src), int32(covered.X), int32(covered.Y), backend.NV12Of(src.Image)}
	args.dst.height = int32(size.Y)
	return d.compute(func(q *queue) {
		launch(q, kernel{source: "nv12", stem: "nv12"}.of(src.Format), runGrid(size.X, 16, size.Y/2), args)
	}, nil)
}
