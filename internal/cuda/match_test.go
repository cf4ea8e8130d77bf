package cuda

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/pixel"
)

// The matcher takes whichever way it expects to be fastest, which differs between GPUs. Here each is made to run.
func TestEveryWayGivesExactScores(t *testing.T) {
	cases := []struct {
		frames, pattern pixel.Format
		size            image.Point
		bright          bool // so that the 32-bit sums come as near to overflowing as is allowed
	}{
		{pixel.Gray8, pixel.Gray8, image.Pt(130, 5), false},
		{pixel.Gray8, pixel.Gray16, image.Pt(3, 66), false},
		{pixel.BGRA8, pixel.RGB8, image.Pt(17, 9), false},
		{pixel.Gray16, pixel.Gray8, image.Pt(9, 17), false},
		{pixel.RGB16, pixel.RGB16, image.Pt(6, 4), false},
		{pixel.Gray8, pixel.Gray8, image.Pt(257, 257), true},
		{pixel.Gray8, pixel.Gray16, image.Pt(182, 181), true},
		{pixel.Gray16, pixel.Gray16, image.Pt(182, 181), true},
		{pixel.RGB8, pixel.RGB8, image.Pt(148, 148), true},
		{pixel.RGB16, pixel.RGB16, image.Pt(105, 104), true},
	}
	if testing.Short() {
		cases = cases[:5]
	}
	for _, variant := range Variants() {
		t.Run(variant, func(t *testing.T) {
			d := openOrSkip(t, variant)
			for i, c := range cases {
				random := rand.New(rand.NewPCG(uint64(i), 0))
				frame := randomImage(random, c.size.Add(image.Pt(130, 2)), c.frames, c.bright)
				mask := randomImage(random, c.size, pixel.Gray8, c.bright)
				for j := range mask.Pix {
					mask.Pix[j] >>= 7
				}
				template, err := match.NewTemplate(randomImage(random, c.size, c.pattern, c.bright), match.Options{Mask: mask, Method: backend.Method(i % 2)})
				check(t, err)
				p, err := template.For(c.frames.Type(), c.frames.Layout().Colors())
				check(t, err)
				t.Run(fmt.Sprint(c.frames, c.pattern, c.size), func(t *testing.T) { tryEveryWay(t, d, p, frame) })
			}
		})
	}
}

func tryEveryWay(t *testing.T, d *device, p *backend.Pattern, img pixel.Image) {
	want := scoreByHand(p, img)
	frame, err := d.Alloc(img.Width, img.Height, img.Format)
	check(t, err)
	check(t, d.Upload(frame, img))
	for _, way := range []string{"edges", "correlations", "one tile at a time", "transforms"} {
		var s scorer
		if way == "transforms" {
			m := newFourier(d, p)
			grid, _ := m.plan(want.Bounds().Size())
			s, err = m.load(grid)
		} else {
			m := newDirect(d, p)
			if m.useEdges = way == "edges"; way == "one tile at a time" {
				m.useEdges, m.cycles = true, launchCycles*float64(d.gpu.multiprocessors)/(tileWidth*tileHeight)
			}
			s, err = m, m.load()
		}
		check(t, err)
		scores, err := d.Alloc(want.Width, want.Height, pixel.Gray32F)
		check(t, err)
		check(t, d.compute(func(q *queue) { s.queue(q, scores, frame, kernels.Spreads{}) }))
		got, _ := pixel.New(want.Width, want.Height, pixel.Gray32F)
		check(t, d.Download(got, scores))
		if !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("by %s the scores are\n%v, want\n%v", way, pixel.Samples[float32](got.Pix), pixel.Samples[float32](want.Pix))
		}
	}
}

// A tall pattern on a wide strip is matched directly, and on one multiprocessor a whole row of tiles would take seconds.
func TestLaunchesAreBoundedOnAJetsonNano(t *testing.T) {
	nano := &device{gpu: GPU{Memory: 4 << 30, multiprocessors: 1, float64Penalty: 32}}
	for _, size := range []image.Point{{16, 2048}, {8, 4096}, {4096, 8}, {181, 181}, {3, 3}} {
		template, err := match.NewTemplate(randomImage(rand.New(rand.NewPCG(1, 2)), size, pixel.Gray16, false), match.Options{})
		check(t, err)
		p, err := template.For(pixel.Uint16, 1)
		check(t, err)
		m := newDirect(nano, p)
		for _, scores := range []image.Point{{8192, 64}, {pixel.MaxSide, 1}, {1, pixel.MaxSide}, {1920, 1080}} {
			if piece := m.piece(scores); m.cycles*float64(piece.X*piece.Y) > 2*launchCycles {
				t.Errorf("a pattern of %v in a map of %v: a launch of %v takes %.2g cycles", size, scores, piece, m.cycles*float64(piece.X*piece.Y))
			}
		}
	}
}

func scoreByHand(p *backend.Pattern, frame pixel.Image) pixel.Image {
	scores, _ := pixel.New(frame.Width-p.Width+1, frame.Height-p.Height+1, pixel.Gray32F)
	for at := range scores.Width * scores.Height {
		var w backend.Window
		for c, plane := range p.Planes {
			for i, counts := range p.Mask {
				v := int64(counts) * int64(frame.At(at%scores.Width+i%p.Width, at/scores.Width+i/p.Width, c))
				w.Cross, w.Squares, w.Sums[c] = w.Cross+v*int64(plane[i]), w.Squares+v*v, w.Sums[c]+v
			}
		}
		pixel.Samples[float32](scores.Pix)[at] = p.Score(w)
	}
	return scores
}

func randomImage(random *rand.Rand, size image.Point, format pixel.Format, bright bool) pixel.Image {
	img, _ := pixel.New(size.X, size.Y, format)
	for i := range img.Pix {
		if img.Pix[i] = byte(random.Uint32()); bright {
			img.Pix[i] = 255 - img.Pix[i]/250
		}
	}
	return img
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
