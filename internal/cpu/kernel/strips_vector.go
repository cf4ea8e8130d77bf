package kernel

import (
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func start(strip []Cell) *float64 { return &strip[0][0][0] }

var loads = family[vec.LoadArgs]{
	vec.Load1U8, vec.Load1U16, vec.Load1F32, vec.Load3U8, vec.Load3U16, vec.Load3F32, vec.Load4U8, vec.Load4U16, vec.Load4F32,
}

func (v *vector) Load(dst []Cell, part int, src pixel.Image, lane int) {
	if src.Width >= Lanes && pickable(src, Lanes) > 0 {
		form, cells := pixelForm(src), min(len(dst), src.Height)
		loads[form].Run(v.isa, &vec.LoadArgs{Dst: &dst[0][part][0], Src: vec.RowsOf(src), Cells: cells, Pick: unsafe.Pointer(&picks[form][lane])})
		dst, src = dst[cells:], pixel.Image{}
	}
	v.portable.Load(dst, part, src, lane)
}

func (v *vector) Square(dst, src []Cell, add bool) {
	k := vec.Square
	if add {
		k = vec.AddSquare
	}
	k.Run(v.isa, &vec.StripArgs{Dst: start(dst), Src: start(src), Cells: len(dst)})
}

func (v *vector) Split(high, low []Cell, unit float64) {
	vec.Split.Run(v.isa, &vec.StripArgs{Dst: start(high), Src: start(low), Cells: len(low), Unit: unit})
}

func (v *vector) Energy(strip []Cell) (sum float64) {
	var sums Cell
	vec.Energy.Run(v.isa, &vec.StripArgs{Dst: &sums[0][0], Src: start(strip), Cells: len(strip)})
	for lane := range Lanes {
		sum += sums[0][lane] + sums[1][lane]
	}
	return sum
}

func (v *vector) Slide(strip []Cell, n int) {
	vec.Slide.Run(v.isa, &vec.StripArgs{Dst: start(strip), Lead: n - 1, Cells: len(strip) - (n - 1)})
}

func (v *vector) Radix2(strip []Cell) {
	vec.Radix2.Run(v.isa, &vec.PairArgs{First: start(strip), Second: start(strip[len(strip)/2:]), Cells: len(strip) / 2})
}

func (v *vector) Multiply(dst, a, b []Cell, add bool) {
	k := vec.Multiply
	if add {
		k = vec.AddProduct
	}
	k.Run(v.isa, &vec.PairArgs{Dst: start(dst), First: start(a), Second: start(b), Cells: len(dst)})
}

func (v *vector) Forward4(strip []Cell, twiddles []Twiddle) { v.radix4(vec.Forward4, strip, twiddles) }
func (v *vector) Inverse4(strip []Cell, twiddles []Twiddle) { v.radix4(vec.Inverse4, strip, twiddles) }

func (v *vector) radix4(k vec.Kernel[vec.Radix4Args], strip []Cell, twiddles []Twiddle) {
	k.Run(v.isa, &vec.Radix4Args{Strip: start(strip), Twiddles: unsafe.Pointer(&twiddles[0]), Blocks: len(twiddles), Cells: len(strip) / len(twiddles) / 4})
}

func (v *vector) Transpose(dst []Cell, dstStep int, src []Cell, srcStep, squares int) {
	vec.TransposeCells.Run(v.isa, &vec.TransposeCellsArgs{Dst: start(dst), Src: start(src), Squares: squares, DstStep: dstStep, SrcStep: srcStep})
}

func (v *vector) Score(dst pixel.Image, p *backend.Pattern, w *Windows, part int) {
	k, a := vec.ScoreNormalized, vec.ScoreArgs{Dst: vec.RowsOf(dst), Windows: unsafe.Pointer(w), Cells: dst.Height, Part: part, Count: 1, Spread: p.Spread}
	switch p.Method {
	case backend.ZNCC:
		a.Count, a.Sums = float64(p.Count), [3]float64{float64(p.Sums[0]), float64(p.Sums[1]), float64(p.Sums[2])}
	case backend.SqDiff:
		low := p.Squares & (1<<48 - 1)
		k, a.High, a.Low = vec.ScoreDifference, float64(p.Squares-low), float64(low)
	}
	k.Run(v.isa, &a)
}

func (v *vector) Estimate(dst pixel.Image, p *backend.Pattern, w *Windows, part int, noise backend.Noise) (refused bool) {
	n := float64(p.Count)
	k, a := vec.EstimateNormalized, vec.EstimateArgs{
		Dst: vec.RowsOf(dst), Windows: unsafe.Pointer(w), Cells: dst.Height, Part: part, Energy: p.Energy, Share: 1 / n, Refused: &refused,
		Doubt: backend.Margin * noise.Squares * math.Sqrt(n), DoubtPerSum: backend.Margin * 2 * noise.Samples / math.Sqrt(n),
	}
	if p.Method == backend.SqDiff {
		k = vec.EstimateDifference
		a.Doubt += backend.Margin * (2*noise.Samples*math.Sqrt(p.Energy) + p.Energy*0x1p-50)
	}
	k.Run(v.isa, &a)
	return refused
}
