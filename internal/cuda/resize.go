package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

func boxesOf(a backend.Axis) kernels.Boxes {
	return kernels.Boxes{Axis: a, Inverse: 1 << 42 / uint64(a.Pixel)}
}

func init() { implement((*queue).resize) }

func (q *queue) resize(k *backend.Resize) {
	across, down := k.Axes()
	if backend.Large(across, down) {
		q.resizeBySlabs(k, across, down)
		return
	}
	// A tile is as wide as its old samples, from the start of a run, have room for.
	const tileRows, tilePitch, run = 8, 512, 4
	samples := k.Src.Format.Layout().Samples()
	room := (tilePitch-run)/samples - across.Reach()
	width := min(room*int(across.Pixel)/int(across.Step)+1, 1024/samples)
	tiles := ceilDiv(k.Dst.Width, width)
	launch(q, kernel{source: "resize", stem: "resize", out: k.Dst.Format.Type(), sample: k.Src.Format.Type()},
		cudriver.Grid{X: tiles * ceilDiv(k.Dst.Height, tileRows), Y: 1, Z: 1, Threads: 32 * tileRows},
		kernels.ResizeArgs{
			Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src), Across: boxesOf(across), Down: boxesOf(down),
			Samples: int32(samples), TileWidth: int32(width), TilesAcross: int32(tiles), Divisor: k.Divisor(across, down),
		})
}

// resizeBySlabs shares even one box among many warps.
func (q *queue) resizeBySlabs(k *backend.Resize, across, down backend.Axis) {
	const slabPixels = 4096
	samples, pixels := k.Src.Format.Layout().Samples(), k.Dst.Width*k.Dst.Height
	rows := ceilDiv(slabPixels, across.Reach())
	slabs := ceilDiv(down.Reach(), rows)
	args := kernels.SlabArgs{
		Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src), Across: boxesOf(across), Down: boxesOf(down), Sums: q.carve(pixels * slabs * samples * 8)[0],
		Area: k.Area(across, down), Samples: int32(samples), SlabRows: int32(rows), Slabs: int32(slabs),
	}
	launch(q, kernel{source: "resize", stem: "slab_sums"}.of(k.Src.Format), runGrid(32*slabs, 1, pixels), args)
	launch(q, kernel{source: "resize", stem: "slab_totals", out: k.Dst.Format.Type(), sample: k.Src.Format.Type()},
		runGrid(k.Dst.Width*samples, 1, k.Dst.Height), args)
}
