package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func init() {
	implement(func(q *queue, k *backend.Mirror) {
		size, runBytes := k.Src.Format.Size(), 16
		if size%3 == 0 {
			runBytes = 48
		}
		launch(q, kernel{source: "orient", stem: "mirror"}.of(k.Src.Format), runGrid(k.Src.Width, runBytes/size, k.Src.Height),
			kernels.OrientArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src)})
	})
	implement(func(q *queue, k *backend.Transpose) {
		side := 64
		if k.Src.Format.Size() > 4 {
			side = 32
		}
		grid := cudriver.Grid{X: ceilDiv(k.Src.Width, side) * ceilDiv(k.Src.Height, side), Y: 1, Z: 1, Threads: 256}
		launch(q, kernel{source: "orient", stem: "transpose"}.of(k.Src.Format), grid, kernels.OrientArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src)})
	})
}
