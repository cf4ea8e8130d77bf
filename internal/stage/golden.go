package stage

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// A Golden holds the range of each sample in some good images.
type Golden struct {
	Size image.Point
	// Sample is the type that a device would hold them in.
	Sample pixel.Type
	// Both have a plane for each colour. The highs are negated, so that one minimum serves both.
	lows, highs [][]float32
	// black is set if the images, of which there are count, are all black.
	count int
	black bool
}

var infinity = float32(math.Inf(1))

// Colors returns 1 or 3.
func (g *Golden) Colors() int { return len(g.lows) }

// Add widens the ranges to hold an image. A sample that is not finite lets any value pass.
func (g *Golden) Add(m pixel.Image) error {
	size, sample, colors := m.Bounds().Size(), m.Format.Type(), m.Format.Layout().Colors()
	if sample == pixel.Int16 {
		sample = pixel.Float32
	}
	black := isBlack(m)
	if g.lows == nil {
		g.Size, g.Sample, g.black = size, sample, black
		for range colors {
			g.lows, g.highs = append(g.lows, slices.Repeat([]float32{infinity}, size.X*size.Y)), append(g.highs, slices.Repeat([]float32{infinity}, size.X*size.Y))
		}
	}
	if size != g.Size || sample != g.Sample || colors != g.Colors() {
		return fault.Mismatch("it is %v, unlike the images before it; they must all have one size and format", m)
	}
	// Beside a good image, a black one would let every dark defect pass.
	if g.count++; black != g.black {
		number := g.count
		if g.black {
			number = 1
		}
		return fault.Mismatch("golden image number %d is all black, unlike others; crop and align make such a picture of a frame with no match, so leave that frame out", number)
	}
	for c := range colors {
		low, high := g.lows[c], g.highs[c]
		for i := range low {
			if v := float32(m.At(i%size.X, i/size.X, c)); v > -infinity && v < infinity {
				low[i], high[i] = min(low[i], v), min(high[i], -v)
			} else {
				low[i], high[i] = -infinity, -infinity
			}
		}
	}
	return nil
}

func isBlack(m pixel.Image) bool {
	for i := range m.Width * m.Height {
		for c := range m.Format.Layout().Colors() {
			if m.At(i%m.Width, i/m.Width, c) != 0 {
				return false
			}
		}
	}
	return true
}

// Brightest returns the largest finite sample, by its size.
func (g *Golden) Brightest() (most float32) {
	for _, plane := range slices.Concat(g.lows, g.highs) {
		for _, v := range plane {
			if v > -infinity {
				most = max(most, v, -v)
			}
		}
	}
	return most
}

// Widen makes each range hold those of the pixels within a radius, and so many levels more.
func (g *Golden) Widen(radius float64, levels float32) {
	for _, plane := range slices.Concat(g.lows, g.highs) {
		erode(plane, g.Size.X, radius)
		for i := range plane {
			plane[i] -= levels
		}
	}
}

// erode takes the least value in a disc around each. The disc's rows grow from the outermost inwards.
func erode(plane []float32, width int, radius float64) {
	across, reach := slices.Clone(plane), 0
	for dy := int(radius); dy >= 0; dy-- {
		for ; math.Hypot(float64(reach+1), float64(dy)) <= radius; reach++ {
			for row := range slices.Chunk(across, width) {
				before := row[0]
				for x, v := range row {
					row[x], before = min(before, v, row[min(x+1, width-1)]), v
				}
			}
		}
		for below := dy * width; below < len(plane); below++ {
			above := below - dy*width
			plane[above], plane[below] = min(plane[above], across[below]), min(plane[below], across[above])
		}
	}
}

// Ignore lets any value pass where a mask is black.
func (g *Golden) Ignore(mask pixel.Image) error {
	if mask.Bounds().Size() != g.Size {
		return fault.Mismatch("it is %v, but the golden images are %dx%d", mask, g.Size.X, g.Size.Y)
	}
	planes, empty := slices.Concat(g.lows, g.highs), true
	for i := range planes[0] {
		counts := false
		for c := range mask.Format.Layout().Colors() {
			counts = counts || mask.At(i%g.Size.X, i/g.Size.X, c) != 0
		}
		for p := 0; p < len(planes) && !counts; p++ {
			planes[p][i] = -infinity
		}
		empty = empty && !counts
	}
	if empty {
		return fault.Invalid("the mask is empty, so no defect could be found; make it white where the picture is compared")
	}
	return nil
}

// Passes reports whether every value from low to high passes everywhere.
func (g *Golden) Passes(low, high float64) bool {
	for c := range g.lows {
		for i, least := range g.lows[c] {
			if float64(least) > low || float64(-g.highs[c][i]) < high {
				return false
			}
		}
	}
	return true
}

// Limits returns the least and the greatest values that pass, in a format that has no more colours than the images.
// The edge pixels are repeated once all around, since a part's region reaches half a pixel past their centres.
func (g *Golden) Limits(format pixel.Format) (limits [2]pixel.Image, err error) {
	colors := format.Layout().Colors()
	for side, planes := range [][][]float32{g.lows, g.highs} {
		m, err := pixel.New(g.Size.X+2, g.Size.Y+2, format)
		if err != nil {
			return limits, err
		}
		for i := range m.Width * m.Height * colors {
			x, y, c := i/colors%m.Width, i/colors/m.Width, i%colors
			at := min(max(y-1, 0), g.Size.Y-1)*g.Size.X + min(max(x-1, 0), g.Size.X-1)
			v := float64(planes[c][at])
			if colors < len(planes) {
				v = float64(backend.FloatLuma(planes[0][at], planes[1][at], planes[2][at]))
			}
			if format.Type() == pixel.Float32 {
				m.Set(x, y, c, v*float64(1-2*side))
			} else {
				m.Set(x, y, c, min(max(math.Ceil(v)*float64(1-2*side), 0), format.Type().Max()))
			}
		}
		limits[side] = m
	}
	return limits, nil
}
