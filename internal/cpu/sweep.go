package cpu

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

func init() { implement((*device).sweep) }

// A task yields the seeds of so many positions, and scores one more on each side.
const sweepColumns, sweepRows = 1022, 64

// A seed is one before it has become a pose.
type seed = struct {
	X, Probe int32
	Score    float32
}

var (
	tapsPool  crew.Pool[int]
	seedsPool crew.Pool[seed]
)

func contentOf(s backend.Seeds) (*backend.Census, []backend.Pose) {
	census := (*backend.Census)(unsafe.Pointer(&s.Pix[0]))
	return census, unsafe.Slice((*backend.Pose)(unsafe.Pointer(&s.Pix[unsafe.Sizeof(*census)])), s.Room())
}

func (d *device) sweep(k *backend.Sweep) {
	shape := k.With.(locator).shape
	fans := shape.Sweeps[k.Fans]
	census, poses := contentOf(k.Seeds)
	*census = backend.Census{}
	across, down := (k.Canvas.Width+sweepColumns-1)/sweepColumns, (k.Canvas.Height+sweepRows-1)/sweepRows
	d.crew.Run(across*down*len(fans), func(_, task int) {
		s, tile := sower{Sweep: k, device: d, isa: d.isa(), shape: shape, fan: &fans[task%len(fans)]}, task/len(fans)
		s.run(tile%across*sweepColumns, tile/across*sweepRows, func(p backend.Pose) {
			atomic.AddUint32(&census.Classes[backend.Class(p.Promise)], 1)
			if slot := int(atomic.AddUint32(&census.Count, 1)) - 1; slot < len(poses) {
				poses[slot] = p
			}
		})
	})
}

// A sower finds the seeds of one fan.
type sower struct {
	*backend.Sweep
	*device
	isa   vec.ISA
	shape *backend.Shape
	fan   *backend.Fan
}

// pitch is the length of a row of products, which has a zero on its left and a vector of them on its right.
const pitch = sweepColumns + 2 + vec.MaxWidth/4

func (s sower) run(left, top int, yield func(backend.Pose)) {
	canvas, fan := &s.Canvas, s.fan
	width, height := canvas.Width-fan.Width+1, canvas.Height-fan.Height+1
	if left >= width || top >= height {
		return
	}
	count, size := min(sweepColumns, width-left), fan.Rank*pitch
	taps, floats, seeds := tapsPool.Get(len(fan.Basis)), floatsPool.Get(3*size+pitch), seedsPool.Get(pitch*len(fan.Probes))
	defer tapsPool.Put(taps)
	defer floatsPool.Put(floats)
	defer seedsPool.Put(seeds)
	for i := range *taps {
		spot := fan.Spots[i%len(fan.Spots)]
		(*taps)[i] = (canvas.Offsets[i/len(fan.Spots)]+int(spot.Y)*canvas.Stride)/4 + int(spot.X)
	}
	clear(*floats)
	row, floors := func(y int) []float32 { return (*floats)[(y+3)%3*size:][:size] }, (*floats)[3*size:]
	first, end := max(left-1, 0), min(left+count+1, width)
	floor, pixelSize, lastDown := fan.Outlook.Floor(s.Bar), float64(int(1)<<canvas.Halvings), float32(-1)
	for y, scored := top, max(top-1, 0); y < min(top+sweepRows, height); y++ {
		s.crew.Check()
		for ; scored <= y+1; scored++ {
			if scored == height {
				clear(row(scored))
			} else {
				s.project(row(scored)[first-left+1:], pixel.Samples[float32](canvas.Pix[scored*canvas.Stride:])[first:], end-first, *taps)
			}
		}
		down := backend.Within(y, fan.Height, canvas.Height, s.Margin)
		shelter := func(x int) float32 {
			return backend.Shelter(down * backend.Within(x, fan.Width, canvas.Width, s.Margin))
		}
		for x := 0; x < count && down != lastDown; x++ {
			floors[x] = floor * shelter(left+x)
		}
		lastDown = down
		for _, found := range s.sow(*seeds, row(y-1), row(y), row(y+1), floors[:count]) {
			x, p := left+int(found.X), fan.Probes[found.Probe].Pose
			p.X, p.Y = p.X+float64(x-s.Margin)*pixelSize, p.Y+float64(y-s.Margin)*pixelSize
			p.Sign = float32(math.Copysign(1, float64(found.Score)))
			p.Score = p.Sign * found.Score
			p.Promise = fan.Outlook.Promise(p.Score / shelter(x))
			yield(p)
		}
	}
}

// project stores the products of count positions.
func (s sower) project(products, canvas []float32, count int, taps []int) {
	spots, normalize := len(s.fan.Spots), s.shape.Method == backend.ZNCC
	if s.isa != vec.Portable && count >= 2*s.isa.Width()/4 {
		vec.Project.Run(s.isa, &vec.ProjectArgs{
			Products: &products[0], Pitch: pitch, Canvas: &canvas[0], Count: count, Taps: &taps[0], Basis: &s.fan.Basis[0][0],
			Planes: s.Canvas.Colors, Spots: spots, Rank: s.fan.Rank, Normalize: normalize,
		})
		return
	}
	for x := range count {
		var sums [backend.MaxRank]float32
		var spread float32
		for start := 0; start < len(taps); start += spots {
			// Taking off the first sample keeps a bright window's spread from being lost in rounding.
			var first, sum, squares float32
			if normalize {
				first = canvas[x+taps[start]]
			}
			for i := start; i < start+spots; i++ {
				v := canvas[x+taps[i]] - first
				sum, squares = sum+v, squares+v*v
				for k, basic := range s.fan.Basis[i][:s.fan.Rank] {
					sums[k] += v * basic
				}
			}
			spread += squares - sum*sum/float32(spots)
		}
		for k, product := range sums[:s.fan.Rank] {
			if normalize && !(spread > 0 && spread <= math.MaxFloat32) {
				product = 0
			} else if normalize {
				product /= float32(math.Sqrt(float64(spread)))
			}
			products[k*pitch+x] = product
		}
	}
}

// sow returns the seeds of a row, in the memory of room. Position x has its products at x+1.
func (s sower) sow(room []seed, above, middle, below, floors []float32) []seed {
	same, reversed := s.shape.Polarity.Signs()
	probes, found := s.fan.Probes, 0
	if s.isa != vec.Portable {
		vec.Sow.Run(s.isa, &vec.SowArgs{
			Above: &above[1], Middle: &middle[1], Below: &below[1], Pitch: pitch, Floors: &floors[0], Count: len(floors),
			Mixtures: &probes[0].Mixture[0], MixturePitch: int(unsafe.Sizeof(probes[0])) / 4, Probes: len(probes), Rank: s.fan.Rank,
			Slack: backend.AngleSlack, Same: same, Reversed: reversed, Seeds: &room[0], Found: &found,
		})
		return room[:found]
	}
	score := func(row []float32, x, p int) (sum float32) {
		for k := 0; k < s.fan.Rank && p >= 0 && p < len(probes); k++ {
			sum += row[k*pitch+x+1] * probes[p].Mixture[k]
		}
		return sum
	}
	merit := func(row []float32, x, p int) float32 {
		v := score(row, x, p)
		return max(v*same, v*reversed)
	}
	for x, floor := range floors {
		for p := range probes {
			if own := merit(middle, x, p); own >= floor && own+backend.AngleSlack >= max(merit(middle, x, p-1), merit(middle, x, p+1)) &&
				own > max(merit(above, x-1, p), merit(above, x, p), merit(above, x+1, p), merit(middle, x-1, p)) &&
				own >= max(merit(middle, x+1, p), merit(below, x-1, p), merit(below, x, p), merit(below, x+1, p)) {
				room[found] = seed{int32(x), int32(p), score(middle, x, p)}
				found++
			}
		}
	}
	return room[:found]
}
