package cpu

import (
	"image"
	"slices"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func init() { implement((*device).resize) }

// A resizing makes each new row in two passes: it sums the old columns, and then sums across those.
type resizing struct {
	*backend.Resize
	isa          vec.ISA
	across, down backend.Axis
	samples      int // in a pixel
}

func (d *device) resize(k *backend.Resize) {
	r := &resizing{Resize: k, isa: d.isa(), samples: k.Src.Format.Layout().Samples()}
	r.across, r.down = k.Axes()
	// Bands are cut by what their rows read or write, whichever is more.
	work := k.Dst.Image
	work.Width = max(work.Width, k.Src.Width*r.down.Reach())
	if backend.Large(r.across, r.down) {
		d.eachBand(work, func(_ int, b band) { r.largeBoxes(b) })
		return
	}
	if r.canHalve() {
		d.eachBand(work, func(_ int, b band) { r.halve(b) })
		return
	}
	table := r.tabulate()
	defer table.release()
	rows := (bandHeight(work) + 3) &^ 3 // since four are summed across at once
	d.crew.Run((work.Height-1)/rows+1, func(_, i int) { r.smallBoxes(band{top: i * rows, bottom: min((i+1)*rows, work.Height)}, table) })
}

var (
	resizeFloats  crew.Pool[float32]
	resizeSums    crew.Pool[float32]
	resizeDoubles crew.Pool[float64]
	resizePlaces  crew.Pool[int32]
)

// A boxTable has, for each sample of a new row, the place of its first old sample, then that of its pixel, and a row of weights for each one on.
type boxTable struct {
	first   *[]int32
	weights *[]float32
	args    vec.AcrossArgs
}

func (r *resizing) tabulate() *boxTable {
	n, reach, lanes := r.Dst.Width*r.samples, r.across.Reach(), r.isa.Width()/4
	t := &boxTable{first: resizePlaces.Get(2 * n), weights: resizeFloats.Get(n * reach)}
	first, starts, weights := (*t.first)[:n], (*t.first)[n:], *t.weights
	for x := range r.Dst.Width {
		start, before := r.across.Span(x)
		for c := range r.samples {
			first[x*r.samples+c], starts[x*r.samples+c] = int32(start*r.samples+c), int32(start*r.samples)
		}
		for i := range reach {
			weight := float32(r.across.Overlap(before, i)) * r.across.Scale
			for c := range r.samples {
				weights[i*n+x*r.samples+c] = weight
			}
		}
	}
	t.args = vec.AcrossArgs{
		First: &first[0], Starts: &starts[0], Weights: &weights[0], Samples: n, Reach: reach, Step: r.samples, Divisor: r.Divisor(r.across, r.down),
	}
	if lanes > 0 && n >= lanes {
		var widest int32
		for next := 0; next < n; next += lanes {
			i := min(next, n-lanes) // where a vector starts
			widest = max(widest, slices.Max(first[i:i+lanes])-starts[i])
		}
		t.args.Window = int(widest)/lanes + 1
	}
	return t
}

func (t *boxTable) release() {
	resizePlaces.Put(t.first)
	resizeFloats.Put(t.weights)
}

func (r *resizing) smallBoxes(b band, table *boxTable) {
	// The vectors read a little before and after the sums, with no weight.
	const before, after = 16, 4*16 + 17*4
	across, n := table.args, r.Src.Width*r.samples
	pitch := (before + n + after + 15) &^ 15
	memory := resizeSums.Get(len(across.Sums) * pitch)
	defer resizeSums.Put(memory)

	for top := b.top; top < b.bottom; top += len(across.Sums) {
		for i := range across.Sums {
			if top+i >= b.bottom {
				across.Dst[i], across.Sums[i] = across.Dst[0], across.Sums[0]
				continue
			}
			dst, sums := r.Dst.Row(top+i), (*memory)[i*pitch+before:(i+1)*pitch]
			r.sumColumns(sums[:n], top+i)
			clear(sums[n:])
			if across.Dst[i], across.Sums[i] = &dst[0], &sums[0]; across.Window == 0 {
				byType(r.Dst.Format, sumAcross[uint8], sumAcross[uint16], sumAcross[float32])(dst, sums, table)
			}
		}
		if across.Window > 0 {
			byType(r.Dst.Format, vec.SumAcrossU8, vec.SumAcrossU16, vec.SumAcrossF32).Run(r.isa, &across)
		}
	}
}

func (r *resizing) sumColumns(sums []float32, y int) {
	first, before := r.down.Span(y)
	args := vec.ColumnArgs{Sums: unsafe.Pointer(&sums[0]), Samples: len(sums)}
	r.takeRows(&args, first, before, 0, r.down.Scale)
	if r.isa != vec.Portable && len(sums) >= r.isa.Width() {
		byType(r.Src.Format, vec.SumColumnsU8, vec.SumColumnsU16, vec.SumColumnsF32).Run(r.isa, &args)
		return
	}
	clear(sums)
	addRows(sums, r.Src.Image, first, args.Weights[:args.Rows])
}

// takeRows gives args as many rows of a box as it has room for, from the nth on.
func (r *resizing) takeRows(args *vec.ColumnArgs, first, before, n int, scale float32) {
	args.Src = vec.Rows{Top: &r.Src.Row(first + n)[0], Stride: r.Src.Stride}
	for args.Rows = 0; args.Rows < len(args.Weights); args.Rows++ {
		overlap := r.down.Overlap(before, n+args.Rows)
		if overlap == 0 {
			return
		}
		args.Weights[args.Rows] = float32(overlap) * scale
	}
}

// addRows adds rows of m, each times its weight, to sums.
func addRows[A float32 | float64](sums []A, m pixel.Image, top int, weights []float32) {
	add := byType(m.Format, addIntegers[A, uint8], addIntegers[A, uint16], addFloats[A])
	for i, weight := range weights {
		add(sums, m.Row(top+i), A(weight))
	}
}

// addIntegers rounds once, as a fused product and sum does, since float64 holds both exactly.
func addIntegers[A float32 | float64, T uint8 | uint16](sums []A, row []byte, weight A) {
	for i, v := range pixel.Samples[T](row) {
		sums[i] = A(float64(sums[i]) + float64(v)*float64(weight))
	}
}

func addFloats[A float32 | float64](sums []A, row []byte, weight A) {
	for i, v := range pixel.Samples[float32](row) {
		sums[i] += A(A(v) * weight) //nolint:unconvert // it keeps the product from being fused
	}
}

func sumAcross[T pixel.Sample](dst []byte, sums []float32, t *boxTable) {
	out, weights := pixel.Samples[T](dst), *t.weights
	for x, first := range (*t.first)[:len(out)] {
		var sum float32
		for i, at := x, int(first); i < len(weights) && weights[i] > 0; i, at = i+len(out), at+t.args.Step {
			sum += float32(sums[at] * weights[i])
		}
		out[x] = asSample[T](sum / t.args.Divisor)
	}
}

// largeBoxes sums the columns in float64, which is exact for integers.
func (r *resizing) largeBoxes(b band) {
	memory := resizeDoubles.Get(r.Src.Width * r.samples)
	defer resizeDoubles.Put(memory)
	sums, vectors := *memory, 0 // the pixels that are left to vectors
	if r.isa != vec.Portable {
		vectors = r.Src.Width &^ (r.isa.Width()/2 - 1)
	}
	rest := r.Src.Image.Region(image.Rect(vectors, 0, r.Src.Width, r.Src.Height))
	args := vec.ColumnArgs{Sums: unsafe.Pointer(&sums[0]), Samples: vectors * r.samples}
	total := byType(r.Dst.Format, totalAcross[uint8, uint64], totalAcross[uint16, uint64], totalAcross[float32, uint64])
	if r.Src.Format.Type() == pixel.Float32 {
		total = totalAcross[float32, float64]
	}
	for y := b.top; y < b.bottom; y++ {
		clear(sums)
		first, before := r.down.Span(y)
		for n := 0; r.down.Overlap(before, n) > 0; n += args.Rows {
			r.takeRows(&args, first, before, n, 1)
			if vectors > 0 {
				byType(r.Src.Format, vec.AddColumnsU8, vec.AddColumnsU16, vec.AddColumnsF32).Run(r.isa, &args)
			}
			if vectors < r.Src.Width {
				addRows(sums[args.Samples:], rest, first+n, args.Weights[:args.Rows])
			}
		}
		total(r, r.Dst.Row(y), sums)
	}
}

func totalAcross[T pixel.Sample, A uint64 | float64](r *resizing, dst []byte, sums []float64) {
	out, area := pixel.Samples[T](dst), r.Area(r.across, r.down)
	for x := range r.Dst.Width {
		first, before := r.across.Span(x)
		last := (before + int(r.across.Box) - 1) / int(r.across.Pixel)
		for c := range r.samples {
			box := sums[first*r.samples+c:]
			total := A(box[0]) * A(r.across.Overlap(before, 0))
			if last > 0 {
				var whole float64
				for i := r.samples; i < last*r.samples; i += r.samples {
					whole += box[i]
				}
				total += A(whole)*A(r.across.Pixel) + A(box[last*r.samples])*A(r.across.Overlap(before, last))
			}
			out[x*r.samples+c] = T(backend.Quotient(float64(total), area, r.Dst.Format.Type()))
		}
	}
}

// canHalve reports whether each new pixel is made of 2×2 old ones, and all are integers.
func (r *resizing) canHalve() bool {
	return r.isa != vec.Portable && r.Src.Width == 2*r.Dst.Width && r.Src.Height == 2*r.Dst.Height && r.Dst.Format.Type() != pixel.Float32
}

// halve works on integers throughout, and so keeps up with memory.
func (r *resizing) halve(b band) {
	if r.Dst.Format == pixel.Gray8 && r.Dst.Width >= r.isa.Width() {
		for y := b.top; y < b.bottom; y++ {
			vec.HalveGray8.Run(r.isa, &vec.HalveArgs{Dst: &r.Dst.Row(y)[0], Above: &r.Src.Row(2 * y)[0], Below: &r.Src.Row(2*y + 1)[0], Steps: r.Dst.Width})
		}
		return
	}
	srcSize, dstSize := r.Src.Format.Size(), r.Dst.Format.Size()
	from, to := srcSize/r.samples, dstSize/r.samples
	pixels := block / (2 * srcSize)
	args := vec.HalveArgs{DstStep: pixels * dstSize, SrcStep: 2 * pixels * srcSize}
	if !r.Sum {
		args.Mean = 1
	}
	for i := range block {
		sample, part := i/(2*from), i%(2*from)
		left := sample/r.samples*2*srcSize + sample%r.samples*from + part
		if part >= from {
			left = noByte
		}
		args.Left[i], args.Right[i], args.Narrow[i] = byte(left), byte(left+srcSize), byte(i/to*2*from+i%to)
	}
	args.Steps = min(blocksIn(r.Dst.Width*dstSize, args.DstStep), blocksIn(r.Src.Width*srcSize, args.SrcStep))
	if args.Steps < r.isa.Width()/block {
		args.Steps = 0
	}
	rest := byType(r.Src.Format, byType(r.Dst.Format, binPairs[uint8, uint8], binPairs[uint16, uint8], nil), binPairs[uint16, uint16], nil)
	for y := b.top; y < b.bottom; y++ {
		dst, above, below := r.Dst.Row(y), r.Src.Row(2*y), r.Src.Row(2*y+1)
		if args.Dst, args.Above, args.Below = &dst[0], &above[0], &below[0]; args.Steps > 0 {
			byType(r.Src.Format, vec.HalveU8, vec.HalveU16, vec.HalveU16).Run(r.isa, &args)
		}
		done := args.Steps * args.SrcStep
		rest(r, dst[args.Steps*args.DstStep:], above[done:], below[done:])
	}
}

func binPairs[D, S uint8 | uint16](r *resizing, dst, above, below []byte) {
	out, a, b, n := pixel.Samples[D](dst), pixel.Samples[S](above), pixel.Samples[S](below), r.samples
	scale := float32(1 / r.Area(r.across, r.down))
	for x := 0; x < len(out); x += n {
		for c := range n {
			i := 2*x + c
			out[x+c] = asSample[D](float32(float32(int(a[i])+int(a[i+n])+int(b[i])+int(b[i+n])) * scale))
		}
	}
}
