package drift

import (
	"cmp"
	"image"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/pixel"
)

const (
	// MinSide is the least width and height that leave something after the filters' margins.
	MinSide = 32
	// blurMargin is how far from the edge a blur depends much on the pixel that is repeated there.
	blurMargin = 2
	// The coarsest level is the first with at most coarseArea pixels, or the last whose sides have at least coarseSide.
	coarseArea, coarseSide = 50_000, 48
	// longestSide is the most that a pattern of the search may have.
	longestSide = 4096
)

// halvingsFor returns how often a reference is halved.
func halvingsFor(size image.Point) (n int) {
	for (size.X>>n)*(size.Y>>n) > coarseArea && min(size.X, size.Y)>>(n+1) >= coarseSide {
		n++
	}
	return n
}

// details records the making of a picture's detail at full size and at each halving, in the queue's scratch memory.
// That is its brightness without specks, blurred by sigma, and with the background subtracted.
func details(q *core.Queue, src backend.Surface, mosaic bool, halvings int, sigma float64) (levels []backend.Surface, err error) {
	// scratch keeps the first error, after which nothing is run.
	scratch := func(size image.Point, format pixel.Format) (s backend.Surface) {
		if err == nil {
			s, err = q.Scratch(size.X, size.Y, format)
		}
		return s
	}
	run := func(k backend.Kernel) {
		if err == nil {
			err = q.Run(k)
		}
	}
	if src.Format.Layout() != pixel.Gray {
		gray := scratch(src.Bounds().Size(), pixel.Gray.With(src.Format.Type()))
		run(&backend.Luma{Dst: gray, Src: src})
		src = gray
	}
	speck := 1  // how wide a hot pixel is
	if mosaic { // any 2×2 pixels have all its colours
		mixed := scratch(src.Bounds().Size().Sub(image.Pt(1, 1)), src.Format)
		run(&backend.Warp{Dst: mixed, Src: src, Slants: []backend.Slant{backend.SlantOf(geom.Shift(geom.Point{X: 0.5, Y: 0.5}))}})
		src, speck = mixed, 2
	}
	level := backend.Level{Surface: scratch(src.Bounds().Inset(speck).Size(), pixel.Gray32F), Colors: 1}
	for first := 0; first < speck && err == nil; first++ {
		run(&backend.Despeckle{Dst: level.EveryRow(first, speck), Src: src.EveryRow(first, speck)})
	}
	for err == nil {
		bounds := level.Bounds()
		blurred, detail := scratch(bounds.Size(), pixel.Gray32F), scratch(bounds.Inset(blurMargin+backend.HighPassReach).Size(), pixel.Gray32F)
		if run(&backend.Blur{Dst: blurred, Src: level.Surface, Sigma: sigma}); err != nil {
			break
		}
		run(&backend.HighPass{Dst: detail, Src: blurred.Region(bounds.Inset(blurMargin))})
		if levels = append(levels, detail); level.Halvings == halvings {
			break
		}
		half := backend.Level{Surface: scratch(bounds.Max.Add(image.Pt(1, 1)).Div(2), pixel.Gray32F), Colors: 1, Halvings: level.Halvings + 1}
		run(&backend.Halve{Dst: half, Src: level})
		level = half
	}
	return levels, err
}

// fetch waits for a gray32f surface, and returns its samples. They are put in the memory given, if that is enough.
func fetch(q *core.Queue, s backend.Surface, memory []float32) ([]float32, error) {
	memory = append(memory[:0], make([]float32, s.Width*s.Height)...)
	return memory, cmp.Or(q.Download(pixel.Wrap(memory, s.Width, s.Height, pixel.Gray), s), q.Wait())
}
