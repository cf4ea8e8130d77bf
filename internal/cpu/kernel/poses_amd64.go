package kernel

import (
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// poseLanes is the number of float32 in a vector of these routines, which are AVX2 in every set.
const poseLanes = 8

type blendArgs struct {
	dst   *float32
	rows  [4]*byte
	steps int
}

func (v *vector) Blend(dst []float32, rows [4][]byte, t pixel.Type) {
	done := len(dst) / poseLanes * poseLanes
	if done > 0 {
		a := blendArgs{&dst[0], [4]*byte{&rows[0][0], &rows[1][0], &rows[2][0], &rows[3][0]}, done / poseLanes}
		a.blend(v, int(t-pixel.Uint8))
	}
	for i := range rows {
		rows[i] = rows[i][done*t.Size():]
	}
	v.portable.Blend(dst[done:], rows, t)
}

type probeArgs struct {
	scores, planes       *float32
	taps                 *Tap
	steps, colors, spots int
	share                float32 // of one spot
}

func (v *vector) Probe(scores, planes []float32, taps []Tap, colors int) {
	const step = 2 * poseLanes
	if len(scores) < step {
		v.portable.Probe(scores, planes, taps, colors)
		return
	}
	spots := len(taps) / colors
	a := probeArgs{&scores[0], &planes[0], &taps[0], len(scores) / step, colors, spots, 1 / float32(spots)}
	a.probe(v)
	if last := len(scores) - step; last%step != 0 {
		a.scores, a.planes, a.steps = &scores[last], &planes[last], 1
		a.probe(v)
	}
}

type gatherArgs struct {
	sums                     [gathered][poseLanes]float32
	clusters                 *backend.Cluster
	count                    int
	origin                   *byte
	right, below             int // in bytes
	x, y, cos, sin, level    float32
	left, top                float32
	lastX, lastY             float32
	lastColumn, lastRow      float32 // that have another after them
	step, stride, mask, bits int32
}

// The forms of gather.
const (
	pairedIntegers = iota // one word holds a sample and its right neighbour
	integersApart
	floatsApart
)

func (v *vector) Gather(sums *Gathered, clusters []backend.Cluster, w *Window, level float32) {
	if !w.clear {
		v.portable.Gather(sums, clusters, w, level)
		return
	}
	a := gatherArgs{
		origin: &w.pix[w.origin], right: w.step, below: w.stride, x: w.x, y: w.y, cos: w.cos, sin: w.sin, level: level,
		left: w.left, top: w.top, lastX: w.right, lastY: w.bottom, lastColumn: w.right - 1, lastRow: w.bottom - 1,
		step: int32(w.step), stride: int32(w.stride), mask: int32(1<<(8*w.sample.Size()) - 1), bits: int32(8 * w.step),
	}
	form := integersApart
	if w.sample == pixel.Float32 {
		form = floatsApart
	} else if w.step+w.sample.Size() <= 4 {
		form = pairedIntegers
	}
	// A lane then adds up few enough terms for float32.
	for some := range slices.Chunk(clusters, 32) {
		a.clusters, a.count = &some[0], len(some)
		a.gather(v, form)
		var totals [gathered]float32
		for i, s := range &a.sums {
			totals[i] = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
		}
		sums.add(totals)
	}
}
