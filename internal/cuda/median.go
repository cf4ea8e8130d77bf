package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
)

func init() { implement((*queue).median) }

func (q *queue) median(k *backend.Median) {
	stem := [...]string{3: "median3", 5: "median5"}[k.Size]
	launch(q, kernel{source: "median", stem: stem}.of(k.Src.Format), tileGrid(k.Src, 32), kernels.MedianArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src)})
}
