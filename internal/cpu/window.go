package cpu

import (
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
)

// view is struct Window of the kernels. Places count from a pixel near the pose, so that float32 holds them well in any
// size of frame, and Left to Bottom are those of the outermost pixels.
type view = struct {
	Pix                              *uint8
	Origin, Step, Stride, Last, Size int32
	X, Y, Cos, Sin                   float32
	Left, Top, Right, Bottom         float32
	Clear                            bool
}

// A window is one colour of a level, as a pattern at some pose sees it.
type window struct {
	view
	level        *backend.Level
	origin       int // in bytes
	suitsVectors bool
}

// lookAt makes it the window of a pose, for samples that lie within reach of the pattern's centre.
func (w *window) lookAt(l *backend.Level, color int, p *backend.Pose, reach float32) {
	zoom := 1 / float64(int(1)<<l.Halvings)
	x, y := (p.X+0.5)*zoom-0.5, (p.Y+0.5)*zoom-0.5
	column, row := max(0, min(int(x), l.Width-1)), max(0, min(int(y), l.Height-1))
	cos, sin := p.Axes()
	step := l.Format.Size()
	origin := max(0, -(l.Height-1)*l.Stride) + row*l.Stride + column*step + l.Offsets[color]
	w.level, w.origin, w.suitsVectors = l, origin, min(l.Width, l.Height) >= 2 && len(l.Pix) <= math.MaxInt32
	w.Pix, w.Origin, w.Step, w.Stride, w.Last, w.Size = &l.Pix[0], int32(origin), int32(step), int32(l.Stride), int32(len(l.Pix)-4), int32(l.Format.Type().Size())
	w.X, w.Y, w.Cos, w.Sin = float32(x-float64(column)), float32(y-float64(row)), float32(cos*zoom), float32(sin*zoom)
	w.Left, w.Top, w.Right, w.Bottom = float32(-column), float32(-row), float32(l.Width-1-column), float32(l.Height-1-row)
	reach = reach*p.Scale*float32(zoom) + 2
	w.Clear = w.counts(w.X-reach, w.Y-reach) && w.counts(w.X+reach, w.Y+reach)
}

// lay returns the place of a point of the pattern.
func (w *window) lay(u, v float32) (x, y float32) {
	return w.X + (w.Cos*u + w.Sin*v), w.Y + (w.Cos*v - w.Sin*u)
}

func (w *window) counts(x, y float32) bool {
	return x >= w.Left-0.5 && x <= w.Right+0.5 && y >= w.Top-0.5 && y <= w.Bottom+0.5
}

func (w *window) at(x, y float32) float32 {
	switch w.Size {
	case 1:
		return interpolate[uint8](w, x, y)
	case 2:
		return interpolate[uint16](w, x, y)
	}
	return interpolate[float32](w, x, y)
}

func interpolate[T uint8 | uint16 | float32](w *window, x, y float32) float32 {
	column, across, right := between(x, w.Left, w.Right)
	row, down, below := between(y, w.Top, w.Bottom)
	pix, step := w.level.Pix, int(w.Step)
	at := w.origin + row*w.level.Stride + column*step
	pair := func(at int) float32 {
		a, b := float32(*(*T)(unsafe.Pointer(&pix[at]))), float32(*(*T)(unsafe.Pointer(&pix[at+right*step])))
		return a + across*(b-a)
	}
	upper := pair(at)
	return upper + down*(pair(at+below*w.level.Stride)-upper)
}

// between returns the pixel before x, how far past it x lies, and 1 if there is another. first and last are whole.
func between(x, first, last float32) (before int, past float32, next int) {
	switch {
	case first == last:
		return int(first), 0, 0
	case x >= last:
		return int(last) - 1, 1, 1
	case x > first:
		before = int(math.Floor(float64(x)))
		return before, x - float32(before), 1
	}
	return int(first), 0, 1
}
