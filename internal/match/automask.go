package match

import (
	"math"
	"slices"
)

// separate returns 1 for each pixel of the part, or nil if the pattern does not show one on a plain background.
// The background is what most of the rim of the pixels that count shows.
func (t *Template) separate() []uint8 {
	var rim []int
	for i, counts := range t.mask {
		x, y := i%t.Width, i/t.Width
		if counts != 0 && (x == 0 || y == 0 || x == t.Width-1 || y == t.Height-1 || t.mask[i-1]&t.mask[i+1]&t.mask[i-t.Width]&t.mask[i+t.Width] == 0) {
			rim = append(rim, i)
		}
	}
	quantile := func(values []float64, share float64) float64 {
		of := make([]float64, len(rim))
		for i, at := range rim {
			of[i] = values[at]
		}
		slices.Sort(of)
		return of[int(share*float64(len(of)))]
	}
	distances := make([]float64, len(t.mask))
	for _, plane := range t.planes {
		background := quantile(plane, 0.5)
		for i, v := range plane {
			distances[i] = max(distances[i], float64(t.mask[i])*math.Abs(v-background))
		}
	}
	// Otsu's level lies midway to the part's main colour. A lower one takes in its fainter pieces too.
	level, noise := otsu(distances), quantile(distances, 0.75)
	if !(level > 2*noise) {
		return nil
	}
	level = max(level/2, min(3*noise, level))
	part := make([]uint8, len(distances))
	for i, distance := range distances {
		if distance > level {
			part[i] = 1
		}
	}
	dropSpecks(part, t.Width)
	return part
}

// otsu returns the level that best splits values, none of which is negative, into two groups.
func otsu(values []float64) (level float64) {
	const bins = 256
	width := slices.Max(values) / (bins - 1)
	if width == 0 {
		return 0
	}
	var counts [bins]float64
	var all, below, belowSum, best float64
	for _, v := range values {
		counts[int(v/width)]++
		all += math.Floor(v / width)
	}
	for bin, count := range counts[:bins-1] {
		below, belowSum = below+count, belowSum+count*float64(bin)
		above := float64(len(values)) - below
		low, high := belowSum/below, (all-belowSum)/above
		if apart := below * above * (high - low) * (high - low); apart > best {
			best, level = apart, (low+high+1)/2*width
		}
	}
	return level
}

// dropSpecks clears the pieces of a picture of zeros and ones that are far smaller than the largest.
func dropSpecks(part []uint8, width int) {
	var pieces [][]int
	largest := 0
	for start, on := range part {
		if on == 0 {
			continue
		}
		piece := []int{start}
		part[start] = 0
		for i := 0; i < len(piece); i++ {
			for n := range 9 {
				x, y := piece[i]%width+n%3-1, piece[i]/width+n/3-1
				if at := y*width + x; x >= 0 && x < width && y >= 0 && at < len(part) && part[at] != 0 {
					part[at], piece = 0, append(piece, at)
				}
			}
		}
		pieces, largest = append(pieces, piece), max(largest, len(piece))
	}
	for _, piece := range pieces {
		for i := 0; i < len(piece) && 50*len(piece) >= largest; i++ {
			part[piece[i]] = 1
		}
	}
}

// surround returns a part together with a band of the background, without which its outline would not count.
func (t *Template) surround(part []uint8) []uint8 {
	grown := slices.Clone(part)
	// Growing to four neighbours and to eight in turn makes the corners round.
	for round := range max(3, min(t.Width, t.Height)/32) {
		before := slices.Clone(grown)
		for i, on := range before {
			for n := 0; n < 9 && on != 0; n++ {
				x, y := i%t.Width+n%3-1, i/t.Width+n/3-1
				if x >= 0 && x < t.Width && y >= 0 && y < t.Height && (n%2 == 1 || round%2 == 1) {
					grown[y*t.Width+x] = 1
				}
			}
		}
	}
	return grown
}

// narrow leaves out the pixels that are 0 in a mask.
func (t *Template) narrow(mask []uint8) {
	for i, on := range mask {
		if on == 0 && t.mask[i] != 0 {
			t.mask[i] = 0
			t.count--
			for _, plane := range t.planes {
				plane[i] = 0
			}
		}
	}
}
