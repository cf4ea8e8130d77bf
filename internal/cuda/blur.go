package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

func init() { implement((*queue).blur) }

func (q *queue) blur(k *backend.Blur) {
	g := k.Gaussian()
	args := kernels.BlurTileArgs{Dst: surfaceOf(k.Dst), Src: surfaceOf(k.Src), Radius: int32(len(g.Weights) - 1), Bias: g.Bias}
	copy(args.Weights[:], g.Weights)
	switch {
	case args.Radius == 2 && k.Src.Format == pixel.Gray8:
		launch(q, kernel{source: "blur", stem: "blur2"}.of(k.Src.Format), tileGrid(k.Src, 56), args)
	case args.Radius <= 3:
		launch(q, kernel{source: "blur", stem: "blur3"}.of(k.Src.Format), tileGrid(k.Src, 56), args)
	case args.Radius <= 7:
		launch(q, kernel{source: "blur", stem: "blur7"}.of(k.Src.Format), tileGrid(k.Src, 48), args)
	default:
		q.blurInPasses(k, g)
	}
}

// blurInPasses takes the picture in pieces, which bounds the memory between the passes and the time of a launch.
func (q *queue) blurInPasses(k *backend.Blur, g backend.Gaussian) {
	const acrossWidth, downWidth, downHeight = 864, 32, 128 // of a block
	const pieceWidth, pieceHeight = 5 * acrossWidth, 16 * downHeight
	format, radius := k.Src.Format, len(g.Weights)-1
	across, down := kernel{source: "blur", stem: "blur_across", sample: format.Type()}, kernel{source: "blur", stem: "blur_down", sample: format.Type()}
	if g.Fixed {
		across.stem, down.stem = "blur_fixed_across", "blur_fixed_down"
	}
	args := kernels.BlurPassArgs{Samples: int32(format.Layout().Samples()), Radius: int32(radius), Bias: g.Bias}
	copy(args.Weights[:], g.Weights)
	src, dst := surfaceOf(k.Src), surfaceOf(k.Dst)
	src.Width *= args.Samples
	length, height := int(src.Width), k.Src.Height
	pitch := 4 * roundUp(min(length, pieceWidth), downWidth)
	between := q.carve(pitch * min(height, pieceHeight+2*radius))[0]

	for y := 0; y < height; y += pieceHeight {
		rows := min(height-y, pieceHeight)
		top, bottom := max(y-radius, 0), min(y+rows+radius, height)
		for x := 0; x < length; x += pieceWidth {
			width := min(length-x, pieceWidth)
			args.Dst, args.Src = kernels.Surface{Data: between, Stride: int64(pitch), Width: int32(width), Height: int32(bottom - top)}, src
			args.Left, args.Top = int32(x), int32(top)
			launch(q, across, cudriver.Grid{X: ceilDiv(width, acrossWidth), Y: bottom - top, Z: 1, Threads: 96}, args)

			corner := dst.Data + cudriver.Address(y*k.Dst.Stride+x*format.Type().Size())
			args.Dst, args.Src = kernels.Surface{Data: corner, Stride: dst.Stride, Width: int32(width), Height: int32(rows)}, args.Dst
			args.Left, args.Top = 0, int32(y-top)
			launch(q, down, cudriver.Grid{X: ceilDiv(width, downWidth), Y: ceilDiv(rows, downHeight), Z: 1, Threads: 256}, args)
		}
	}
}
