package core

import (
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A span is a range of addresses.
type span struct{ start, end uintptr }

func spanOf(mem []byte) span {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(mem)))
	return span{start, start + uintptr(len(mem))}
}

func (s span) overlaps(t span) bool { return s.start < t.end && t.start < s.end }

// Overlap reports whether two images share bytes without being the same pixels, which no kernel can work on.
func Overlap(a, b pixel.Image) bool {
	s, t := backend.Surface{Image: a}, backend.Surface{Image: b}
	return share(s, t) && !same(s, t)
}

func same(a, b backend.Surface) bool {
	return rowSpan(a, 0) == rowSpan(b, 0) && a.Height == b.Height && (a.Stride == b.Stride || a.Height == 1)
}

func share(a, b backend.Surface) bool {
	// row counts in the order of the addresses.
	row := func(s backend.Surface, i int) span {
		if s.Stride < 0 {
			i = s.Height - 1 - i
		}
		return rowSpan(s, i)
	}
	whole := func(s backend.Surface) span { return span{row(s, 0).start, row(s, s.Height-1).end} }
	if !whole(a).overlaps(whole(b)) {
		return false
	}
	// Regions of one buffer interleave, so walk both.
	for i, j := 0, 0; i < a.Height && j < b.Height; {
		switch rowA, rowB := row(a, i), row(b, j); {
		case rowA.overlaps(rowB):
			return true
		case rowA.start < rowB.start:
			i++
		default:
			j++
		}
	}
	return false
}

func rowSpan(s backend.Surface, y int) span {
	if s.Pix != nil {
		return spanOf(s.Row(y))
	}
	start := uintptr(s.Addr) + uintptr(y*s.Stride)
	return span{start, start + uintptr(s.Width*s.Format.Size())}
}
