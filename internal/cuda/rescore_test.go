package cuda

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/pixel"
)

// Warps and blocks, each for patterns that are narrower and wider than the team.
func TestEveryWayToRescoreTakesOnlyTheDoubtfulWindows(t *testing.T) {
	const settled = 7
	d := openOrSkip(t, "")
	for i, size := range []image.Point{{5, 9}, {70, 3}, {100, blockPattern/100 + 1}, {601, blockPattern/601 + 1}} {
		format, method := []pixel.Format{pixel.Gray32F, pixel.RGB32F}[i%2], []backend.Method{backend.ZNCC, backend.NCC}[i%3/2]
		t.Run(fmt.Sprint(format, size), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(i), 0))
			got, _ := pixel.New(41, 17, pixel.Gray32F)
			img, _ := pixel.New(size.X+got.Width-1, size.Y+got.Height-1, format)
			for j := range pixel.Samples[float32](img.Pix) {
				pixel.Samples[float32](img.Pix)[j] = 10 + random.Float32()
			}
			template, err := match.NewTemplate(img.Region(image.Rectangle{Max: size}), match.Options{Method: method})
			check(t, err)
			p, err := template.For(pixel.Float32, format.Layout().Colors())
			check(t, err)
			values := pixel.Samples[float32](got.Pix)
			want := slices.Repeat([]float32{settled}, len(values))
			copy(values, want)
			for _, at := range append(random.Perm(len(values))[:12], 0, 1, 31, 32, 511, 512, len(values)-1) {
				values[at], want[at] = float32(math.NaN()), floatScoreByHand(p, img, at%got.Width, at/got.Width)
			}

			s := store{device: d}
			planes := table(&s, withMask(slices.Concat(p.Planes...), p))
			frame, scores := s.alloc(img.Width, img.Height, format), s.alloc(got.Width, got.Height, got.Format)
			check(t, s.err)
			check(t, d.Upload(frame, img))
			check(t, d.Upload(scores, got))
			check(t, d.compute(func(q *queue) { q.rescore(p, planes, scores, frame, kernels.Spreads{}) }))
			check(t, d.Download(got, scores))
			for at, score := range values {
				if !(math.Abs(float64(score-want[at])) < 1e-6) {
					t.Fatalf("score %d is %v, want %v", at, score, want[at])
				}
			}
		})
	}
}
