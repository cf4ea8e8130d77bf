package stage

import (
	"cmp"
	"image"
	"math"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

// Blobs finds and measures the blobs of one picture at a time. It remembers how much room they took.
type Blobs struct {
	// A MaxArea of 0 is no limit.
	MinArea, MaxArea int
	FillHoles, Split bool

	room  backend.Room
	last  int // the number in the picture before
	spans []backend.Span
	// These have an entry for each part: the row of the sheet that it ends before, and the way from there to the picture.
	ends   []uint32
	shifts []image.Point
}

// Split smooths the distances from the edge, first to hide the steps of the pixels, and then to find the slope that
// a peak stands on. Those steps alone make peaks of up to half a pixel.
const (
	fineSigma, coarseSigma = 1.2, 5
	splitDepth             = backend.ReliefPixel / 2
	// A lower peak is a ragged edge, and no thing of its own.
	lowestPeak = backend.ReliefPixel * 3 / 2
	// gap is the number of blank rows between parts, which the smoothing does not reach across.
	gap = 3 * coarseSigma
)

// labels keeps the memory of their lists.
var labels = sync.Pool{New: func() any { return new(backend.Label) }}

// Find finds the blobs of a surface in any format, which must stay as it is until they are delivered.
// Unless parts is nil, it looks in each of them by itself.
//
// deliver is told how many there are, and takes them in order from next, each valid until the one after.
func (b *Blobs) Find(q *core.Queue, src backend.Surface, parts []geom.Patch, deliver func(count int, next func() *Shape)) (err error) {
	if src.Format != pixel.Gray8 {
		if src, err = notZero(q, src); err != nil {
			return err
		}
	}
	if b.ends, b.shifts = b.ends[:0], b.shifts[:0]; parts == nil {
		b.ends, b.shifts = append(b.ends, math.MaxUint32), append(b.shifts, image.Point{})
	} else if src, err = b.gather(q, src, parts); err != nil {
		return err
	}
	b.room.Runs, b.room.Blobs = max(b.room.Runs, src.Width*src.Height/16, 4096), max(b.room.Blobs, 4096)
	label := labels.Get().(*backend.Label)
	if err := b.record(q, label, src); err != nil {
		return err
	}
	q.Then(func() error {
		defer labels.Put(label)
		for b.room.Short {
			if b.room.Blobs > backend.MostBlobs+backend.MostBlobs/4 {
				b.room.Blobs = 0
				return fault.New(pixel.ErrTooLarge, "there are more than %d blobs; give a min_area, or smooth the picture first", backend.MostBlobs)
			}
			b.room.Blobs = min(b.room.Blobs, backend.MostBlobs)
			if err := cmp.Or(b.record(q, label, src), q.Wait()); err != nil {
				return err
			}
		}
		b.last = len(label.Blobs)
		i, part, shape := -1, 0, new(Shape)
		deliver(len(label.Blobs), func() *Shape {
			for i++; label.Blobs[i].Top >= b.ends[part]; {
				part++
			}
			shape.measure(&label.Blobs[i], part, b.shifts[part])
			return shape
		})
		return nil
	})
	return nil
}

// Expected returns about how many blobs the next picture will have, or a few more.
func (b *Blobs) Expected() int { return b.last + b.last/16 }

func notZero(q *core.Queue, src backend.Surface) (backend.Surface, error) {
	mask, err := q.Scratch(src.Width, src.Height, pixel.Gray8)
	if err == nil {
		src, err = Gray(q, src)
	}
	if err != nil {
		return mask, err
	}
	return mask, q.Run(&backend.Threshold{Dst: mask, Src: src, Sides: backend.Below | backend.Above})
}

// gather copies the regions to one sheet, below each other and with zeros all around, so that they are labelled together.
func (b *Blobs) gather(q *core.Queue, src backend.Surface, parts []geom.Patch) (backend.Surface, error) {
	blank := make([]backend.Span, 1, gap)
	if b.Split {
		blank = blank[:gap]
	}
	b.spans = append(b.spans[:0], blank[0])
	width := 1
	for i, part := range parts {
		box := part.Bounds()
		shift := image.Pt(box.Min.X-1, part.Top-len(b.spans))
		b.spans, width = append(appendSpans(b.spans, part, i, shift.X), blank...), max(width, box.Dx()+2)
		b.ends, b.shifts = append(b.ends, uint32(len(b.spans))), append(b.shifts, shift)
		if pixel.CheckSize(width, len(b.spans), pixel.Gray8) != nil {
			return src, fault.New(pixel.ErrTooLarge, "the regions of %d parts have too many pixels together; give a smaller region, or max_matches", len(parts))
		}
	}
	// Few sizes come up, so the memory of one frame suits the next.
	sheet, err := q.Scratch(roundSize(width), roundSize(len(b.spans)), pixel.Gray8)
	if err != nil {
		return src, err
	}
	return sheet, q.Run(&backend.Gather{Dst: sheet, Src: src, Spans: b.spans})
}

func appendSpans(spans []backend.Span, patch geom.Patch, part, shift int) []backend.Span {
	for i, row := range patch.Rows {
		spans = append(spans, backend.Span{Y: int32(patch.Top + i), Left: int32(row.From), Right: int32(row.To), Part: int32(part), Shift: int32(shift)})
	}
	return spans
}

// roundSize rounds up by less than a quarter, or to a multiple of 64.
func roundSize(n int) int {
	step := 64
	for 8*step < n {
		step *= 2
	}
	return (n + step - 1) / step * step
}

func (b *Blobs) record(q *core.Queue, label *backend.Label, mask backend.Surface) (err error) {
	scratch := func(format pixel.Format) (s backend.Surface) {
		if err == nil {
			s, err = q.Scratch(mask.Width, mask.Height, format)
		}
		return s
	}
	run := func(k backend.Kernel) {
		if err == nil {
			err = q.Run(k)
		}
	}
	if b.room.Short = false; b.FillHoles {
		filled := scratch(pixel.Gray8)
		run(&backend.FillHoles{Dst: filled, Src: mask, Room: &b.room})
		mask = filled
	}
	if b.Split {
		distances, fine, coarse, basins := scratch(pixel.Gray16), scratch(pixel.Gray16), scratch(pixel.Gray16), scratch(pixel.Gray32F)
		run(&backend.Distance{Dst: distances, Src: mask})
		run(&backend.Blur{Dst: fine, Src: distances, Sigma: fineSigma})
		run(&backend.Blur{Dst: coarse, Src: distances, Sigma: coarseSigma})
		run(&backend.Basins{Dst: basins, Mask: mask, Fine: fine, Coarse: coarse, Depth: splitDepth, Least: int(backend.Relief(0, 0)) + lowestPeak})
		mask = basins
	}
	area := func(limit int) uint32 { return uint32(min(limit, pixel.MaxPixels+1)) }
	*label = backend.Label{Src: mask, MinArea: area(b.MinArea), MaxArea: area(cmp.Or(b.MaxArea, math.MaxInt)), Room: &b.room, Blobs: label.Blobs}
	run(label)
	return err
}
