package cuda

import (
	"image"

	"github.com/pixlane/pixlane/pixel"
)

// busBlocks is how many blocks work on host memory. With more, their reads hold up their writes on the bus.
const busBlocks = 64

// CorrectHost runs the kernel on pinned host memory, so that pixels cross the bus in both directions at once.
// That memory is the caller's if possible, and otherwise holds a band at a time.
func (c *corrector) CorrectHost(dst, src pixel.Image) (bool, error) {
	if c.repair.Count > 0 {
		// A repair needs the rows around it.
		return false, nil
	}
	d := c.device
	if d.gpu.uncached() || d.untouchable(dst) || d.untouchable(src) {
		return false, nil
	}
	out, outMapped := d.mapped(dst)
	if in, inMapped := d.mapped(src); inMapped && outMapped {
		// On most hosts the copy engines are slower than this, for bands of one call and for whole calls that overlap.
		return true, d.compute(func(q *queue) { c.queueRows(q, out, in, 0, busBlocks) })
	}

	inStride, outStride := roundUp(len(src.Row(0)), rowAlignment), roundUp(len(dst.Row(0)), rowAlignment)
	rows, outOffset := max(1, stagingBytes/outStride), 0
	if dst.Format != src.Format {
		outOffset = rows * inStride
	}
	band := func(piece int) image.Rectangle { return image.Rect(0, piece*rows, src.Width, (piece+1)*rows) }
	return true, d.stage(&staging{
		pieces: ceilDiv(src.Height, rows), hostBytes: outOffset + rows*outStride,
		begin: func(q *queue, piece int) {
			staged, in := q.staged(src.Region(band(piece)), 0, inStride)
			_, out := q.staged(dst.Region(band(piece)), outOffset, outStride)
			copyRows(staged, src.Region(band(piece)))
			c.queueRows(q, out, in, piece*rows, busBlocks)
		},
		end: func(q *queue, piece int) {
			staged, _ := q.staged(dst.Region(band(piece)), outOffset, outStride)
			copyRows(dst.Region(band(piece)), staged)
		},
	})
}
