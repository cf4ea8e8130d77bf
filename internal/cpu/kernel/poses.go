package kernel

import (
	"math"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Poses are the kernels of a search from coarse to fine. They work in float32, and the sets differ in their rounding.
type Poses interface {
	// Blend stores (1, 3, 3, 1)/8 of four rows of as many samples as dst has.
	Blend(dst []float32, rows [4][]byte, t pixel.Type)
	// Probe fills scores with the ZNCC at positions 0, 1 and so on of planes. taps holds those of each colour in turn.
	Probe(scores, planes []float32, taps []Tap, colors int)
	// Gather adds to sums what some clusters find in a window, less level.
	Gather(sums *Gathered, clusters []backend.Cluster, w *Window, level float32)
}

// A Tap is one colour of a backend.Spot, so many samples after the position.
type Tap struct {
	Offset int
	Value  float32
}

// Gathered holds the sums of a window's samples, of their squares, and of their products with a cluster's weights.
type Gathered struct {
	Sum, Squares, Cross float64
	Errors              [4]float64
}

// A Window is one colour of a level, as a pattern at some pose sees it.
// Positions count from a pixel near the pose, so that float32 holds them well in any size of frame.
type Window struct {
	pix                  []byte
	sample               pixel.Type
	origin, step, stride int // in bytes
	x, y, cos, sin       float32
	left, top            float32
	right, bottom        float32
	// clear is set if a whole word can be read at each sample that a stage reaches, and there is a pixel beyond each.
	clear bool
}

// WindowOf returns a window for points that lie within reach of the pattern's centre.
func WindowOf(l *backend.Level, color int, p backend.Pose, reach float32) Window {
	zoom := 1 / float64(int(1)<<l.Halvings)
	x, y := (p.X+0.5)*zoom-0.5, (p.Y+0.5)*zoom-0.5
	column, row := max(0, min(int(x), l.Width-1)), max(0, min(int(y), l.Height-1))
	cos, sin := p.Axes()
	w := Window{
		pix: l.Pix, sample: l.Format.Type(), step: l.Format.Size(), stride: l.Stride,
		x: float32(x - float64(column)), y: float32(y - float64(row)), cos: float32(cos * zoom), sin: float32(sin * zoom),
		left: float32(-column), top: float32(-row), right: float32(l.Width - 1 - column), bottom: float32(l.Height - 1 - row),
	}
	w.origin = rowsOf(l.Image).top + row*w.stride + column*w.step + l.Offsets[color]
	// Only the last few pixels in memory have no word after them.
	reach = reach*p.Scale*float32(zoom) + 5
	short := w.x+reach < w.right || w.stride > 0 && w.y+reach < w.bottom || w.stride < 0 && w.y-reach > w.top
	w.clear = (short || w.sample == pixel.Float32) && min(l.Width, l.Height) >= 4 && len(l.Pix) <= math.MaxInt32
	return w
}

// At returns the sample under a point of the pattern.
func (w *Window) At(u, v float32) float32 {
	switch w.sample {
	case pixel.Uint8:
		return interpolate[uint8](w, u, v)
	case pixel.Uint16:
		return interpolate[uint16](w, u, v)
	}
	return interpolate[float32](w, u, v)
}

func interpolate[T sample](w *Window, u, v float32) float32 {
	column, across, right := between(w.x+w.cos*u+w.sin*v, w.left, w.right)
	row, down, below := between(w.y+w.cos*v-w.sin*u, w.top, w.bottom)
	at := w.origin + row*w.stride + column*w.step
	pair := func(at int) float32 {
		a, b := float32(*(*T)(unsafe.Pointer(&w.pix[at]))), float32(*(*T)(unsafe.Pointer(&w.pix[at+right*w.step])))
		return a + across*(b-a)
	}
	upper := pair(at)
	return upper + down*(pair(at+below*w.stride)-upper)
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

func (portable) Gather(sums *Gathered, clusters []backend.Cluster, w *Window, level float32) {
	for i := range clusters {
		c := &clusters[i]
		var sum, squares, cross, e0, e1, e2, e3 float32
		for lane := range backend.ClusterSize {
			v := (w.At(c.X[lane], c.Y[lane]) - level) * c.Counts[lane]
			sum, squares, cross = sum+v, squares+v*v, cross+v*c.Values[lane]
			e0, e1, e2, e3 = e0+v*c.Errors[0][lane], e1+v*c.Errors[1][lane], e2+v*c.Errors[2][lane], e3+v*c.Errors[3][lane]
		}
		sums.add([...]float32{sum, squares, cross, e0, e1, e2, e3})
	}
}

// gathered is the number of sums in a Gathered.
const gathered = 7

func (g *Gathered) add(sums [gathered]float32) {
	g.Sum, g.Squares, g.Cross = g.Sum+float64(sums[0]), g.Squares+float64(sums[1]), g.Cross+float64(sums[2])
	for i, v := range sums[3:] {
		g.Errors[i] += float64(v)
	}
}

func (portable) Probe(scores, planes []float32, taps []Tap, colors int) {
	spots := len(taps) / colors
	for x := range scores {
		var cross, spread float32
		for c := range colors {
			// Taking off the first sample keeps a bright window's spread from being lost in rounding.
			level := planes[x+taps[c*spots].Offset]
			var sum, squares float32
			for _, tap := range taps[c*spots:][:spots] {
				v := planes[x+tap.Offset] - level
				sum, squares, cross = sum+v, squares+v*v, cross+v*tap.Value
			}
			spread += squares - sum*sum/float32(spots)
		}
		if scores[x] = 0; spread > 0 && spread <= math.MaxFloat32 {
			scores[x] = cross / float32(math.Sqrt(float64(spread)))
		}
	}
}

func (portable) Blend(dst []float32, rows [4][]byte, t pixel.Type) {
	byType(pixel.Image{Format: pixel.Gray.With(t)}, blend[uint8], blend[uint16], blend[float32])(dst, rows)
}

func blend[T sample](dst []float32, rows [4][]byte) {
	a, b, c, d := pixel.Samples[T](rows[0]), pixel.Samples[T](rows[1]), pixel.Samples[T](rows[2]), pixel.Samples[T](rows[3])
	for x := range dst {
		dst[x] = Blend(float32(a[x]), float32(b[x]), float32(c[x]), float32(d[x]))
	}
}

// Blend returns (1, 3, 3, 1)/8 of four values.
func Blend(a, b, c, d float32) float32 { return (a+d)*0.125 + (b+c)*0.375 }
