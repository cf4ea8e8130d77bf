package drawing

import (
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

// levels returns the values of a task's source that are shown as black and as white, and waits for the queue.
//
// Those are 0 and its white level, if it has 8 bits or states one. Other pictures seldom fill their range, so they are
// stretched between the values that all but a few outlying samples lie within.
func levels(t *core.Task, stretch bool) (black, white float64, err error) {
	src := t.Src
	if src.Format.Type() == pixel.Uint8 || !stretch && src.White != 0 && src.White < math.MaxUint16 {
		return 0, src.WhiteLevel(), t.Wait()
	}
	const across = 150
	step := image.Pt(ceilDiv(src.Width, across)|1, ceilDiv(src.Height, across)|1) // odd, to meet every colour of a mosaic
	few, err := pixel.New(ceilDiv(src.Width, step.X), ceilDiv(src.Height, step.Y), src.Format)
	if err != nil {
		return 0, 0, err
	}
	onDevice, err := t.Scratch(few.Width, few.Height, few.Format)
	if err != nil {
		return 0, 0, err
	}
	apart := backend.SlantOf(geom.Affine{Across: geom.Point{X: float64(step.X)}, Down: geom.Point{Y: float64(step.Y)}})
	if err := t.Run(&backend.Warp{Dst: onDevice, Src: src, Slants: []backend.Slant{apart}}); err != nil {
		return 0, 0, err
	}
	if err := t.Download(few, onDevice); err != nil {
		return 0, 0, err
	}
	if err := t.Wait(); err != nil {
		return 0, 0, err
	}
	black, white = spread(few)
	return black, white, nil
}

func spread(img pixel.Image) (low, high float64) {
	if img.Format.Type() == pixel.Uint16 {
		return spreadOf[uint16](img)
	}
	return spreadOf[float32](img)
}

func spreadOf[T uint16 | float32](img pixel.Image) (low, high float64) {
	samples, colors := img.Format.Layout().Samples(), img.Format.Layout().Colors()
	most := img.Width*img.Height*colors/1000 + 1
	lowest, highest, last := make([]float64, 0, most+1), make([]float64, 0, most+1), -1
	for y := range img.Height {
		for i, sample := range pixel.Samples[T](img.Row(y)) {
			v := float64(sample)
			if samples == 4 && i%4 == 3 || !finite(v) {
				continue
			}
			// Few samples get into either list.
			if last++; last < most || v < lowest[most-1] || -v < highest[most-1] {
				lowest, highest = keepLowest(lowest, v, most), keepLowest(highest, -v, most)
			}
		}
	}
	if last < 0 {
		return 0, 1
	}
	for _, outliers := range []int{last / 1000, 0} {
		if low, high = lowest[outliers], -highest[outliers]; low < high {
			return low, high
		}
	}
	return low, low + max(1, math.Abs(low))
}

// keepLowest adds v to a sorted list of the n lowest values, which is much faster than sorting them all.
func keepLowest(list []float64, v float64, n int) []float64 {
	place, _ := slices.BinarySearch(list, v)
	return slices.Insert(list, place, v)[:min(len(list)+1, n)]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
