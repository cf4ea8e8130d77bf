package kernel

import (
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

const cellBytes = int(unsafe.Sizeof(Cell{}))

type loadArgs struct {
	dst           *[Lanes]float64
	src           *byte
	stride, cells int
	picks         [1]*pick
}

func (v *vector) Load(dst []Cell, part int, src pixel.Image, lane int) {
	if src.Width*src.Format.Size() >= pickReach(src, Lanes) {
		form := pixelForm(src)
		a := loadArgs{&dst[0][part], &src.Pix[rowsOf(src).top], src.Stride, min(len(dst), src.Height), [1]*pick{&picks[form][lane]}}
		a.load(v, form)
		dst, src = dst[a.cells:], pixel.Image{}
	}
	v.portable.Load(dst, part, src, lane)
}

type stripArgs struct {
	dst, a, b   *Cell
	cells, lead int
	value       float64
}

func (v *vector) Square(dst, src []Cell, add bool) {
	(&stripArgs{dst: &dst[0], a: &src[0], cells: len(dst)}).square(v, formIf(add))
}

func (v *vector) Split(high, low []Cell, unit float64) {
	(&stripArgs{dst: &high[0], a: &low[0], cells: len(low), value: rounder * unit}).split(v)
}

func (v *vector) Energy(strip []Cell) (sum float64) {
	var sums Cell
	(&stripArgs{dst: &sums, a: &strip[0], cells: len(strip)}).energy(v)
	for lane := range Lanes {
		sum += sums[0][lane] + sums[1][lane]
	}
	return sum
}

func (v *vector) Slide(strip []Cell, n int) {
	(&stripArgs{dst: &strip[0], lead: n - 1, cells: len(strip) - (n - 1)}).slide(v)
}

func (v *vector) Radix2(strip []Cell) {
	(&stripArgs{dst: &strip[0], a: &strip[len(strip)/2], cells: len(strip) / 2}).radix2(v)
}

func (v *vector) Multiply(dst, a, b []Cell, add bool) {
	(&stripArgs{dst: &dst[0], a: &a[0], b: &b[0], cells: len(dst)}).multiply(v, formIf(add))
}

type radix4Args struct {
	strip                       *Cell
	twiddles                    *Twiddle
	blocks, cells, quarterBytes int // cells counts those of a quarter
}

func radix4Of(strip []Cell, twiddles []Twiddle) *radix4Args {
	quarter := len(strip) / len(twiddles) / 4
	return &radix4Args{&strip[0], &twiddles[0], len(twiddles), quarter, quarter * cellBytes}
}

func (v *vector) Forward4(strip []Cell, twiddles []Twiddle) { radix4Of(strip, twiddles).radix4(v, 0) }
func (v *vector) Inverse4(strip []Cell, twiddles []Twiddle) { radix4Of(strip, twiddles).radix4(v, 1) }

type transposeArgs struct {
	dst, src cursor
	steps    int
}

func (v *vector) Transpose(dst []Cell, dstStep int, src []Cell, srcStep, squares int) {
	(&transposeArgs{flatCursor(dst, dstStep), flatCursor(src, srcStep), squares}).transpose(v)
}

type scoreArgs struct {
	dst                       *byte
	windows                   *Windows
	stride, cells, partOffset int
	// Each exact sum starts at high + low − bias.
	bias, high, low            float64
	crossWeight, squaresWeight float64
	sums                       [3]float64
	// The constants of a normalised score.
	spread, shrink, tiny, lowest, highest float32
}

func (v *vector) Score(dst pixel.Image, p *backend.Pattern, w *Windows, part int) {
	const bias = rounder * (1 << 48)
	a := scoreArgs{
		dst: &dst.Pix[rowsOf(dst).top], windows: w, stride: dst.Stride, cells: dst.Height, partOffset: part * cellBytes / 2,
		bias: bias, high: bias, crossWeight: 1, squaresWeight: 1,
		spread: p.Spread, shrink: backend.Shrink(1), tiny: 0x1p-100, lowest: -1, highest: 1,
	}
	switch p.Method {
	case backend.ZNCC:
		a.crossWeight, a.squaresWeight = float64(p.Count), float64(p.Count)
		a.sums = [3]float64{float64(p.Sums[0]), float64(p.Sums[1]), float64(p.Sums[2])}
	case backend.SqDiff:
		low := p.Squares & (1<<48 - 1)
		a.crossWeight, a.high, a.low = -2, bias+float64(p.Squares-low), float64(low)
	}
	a.score(v, formIf(p.Method == backend.SqDiff))
}

type estimateArgs struct {
	dst                       *byte
	windows                   *Windows
	stride, cells, partOffset int
	energy, share             float64
	// A window is refused unless its value is above doubt, plus doubtPerSum times the magnitude of each sum.
	doubt, doubtPerSum float64
	refused            uint64 // the result
}

func (v *vector) Estimate(dst pixel.Image, p *backend.Pattern, w *Windows, part int, noise backend.Noise) bool {
	n := float64(p.Count)
	a := estimateArgs{
		dst: &dst.Pix[rowsOf(dst).top], windows: w, stride: dst.Stride, cells: dst.Height, partOffset: part * cellBytes / 2,
		energy: p.Energy, share: 1 / n,
		doubt: backend.Margin * noise.Squares * math.Sqrt(n), doubtPerSum: backend.Margin * 2 * noise.Samples / math.Sqrt(n),
	}
	if p.Method == backend.SqDiff {
		a.doubt += backend.Margin * (2*noise.Samples*math.Sqrt(p.Energy) + p.Energy*0x1p-50)
	}
	a.estimate(v, formIf(p.Method == backend.SqDiff))
	return a.refused != 0
}
