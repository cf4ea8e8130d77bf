package match

import (
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/crew"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

var (
	methods = []backend.Method{backend.ZNCC, backend.NCC, backend.SqDiff}
	masks   = []cputest.Mask{cputest.Whole, cputest.Disc, cputest.Ragged}
)

// A reference scores windows by direct sums.
type reference struct {
	*backend.Pattern
	frame pixel.Image
	// For each colour, the frame's samples and the pattern's counted ones.
	have, want [][]float64
	offsets    []int // of the counted pixels from a window's corner
}

func newReference(p *backend.Pattern, frame pixel.Image) *reference {
	r := &reference{Pattern: p, frame: frame, want: make([][]float64, len(p.Planes))}
	for color := range p.Planes {
		have := make([]float64, frame.Width*frame.Height)
		for i := range have {
			have[i] = frame.At(i%frame.Width, i/frame.Width, color)
		}
		r.have = append(r.have, have)
	}
	for i, counts := range p.Mask {
		if counts != 0 {
			r.offsets = append(r.offsets, i/p.Width*frame.Width+i%p.Width)
			for color, plane := range p.Planes {
				r.want[color] = append(r.want[color], plane[i])
			}
		}
	}
	return r
}

func (r *reference) integerScore(x, y int) float32 {
	var w backend.Window
	for color, want := range r.want {
		for i, offset := range r.offsets {
			v := int64(r.have[color][y*r.frame.Width+x+offset])
			w.Cross += v * int64(want[i])
			w.Squares += v * v
			w.Sums[color] += v
		}
	}
	return r.Score(w)
}

func (r *reference) floatScore(x, y int) float32 {
	var cross, squares float64
	for color, want := range r.want {
		have := r.have[color][y*r.frame.Width+x:]
		var sum float64
		for _, offset := range r.offsets {
			sum += have[offset]
		}
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			return r.Unscorable()
		}
		for i, offset := range r.offsets {
			v := have[offset]
			switch r.Method {
			case backend.ZNCC:
				v -= sum / float64(r.Count)
			case backend.SqDiff:
				v -= want[i]
			}
			cross, squares = cross+v*want[i], squares+v*v
		}
	}
	return r.FloatScore(cross, squares)
}

func scoreMap(k kernel.Set, threads int, p *backend.Pattern, frame pixel.Image) pixel.Image {
	scores := cputest.Blank(frame.Width-p.Width+1, frame.Height-p.Height+1, pixel.Gray32F)
	NewScorer(p, k, crew.New(threads)).Score(scores, frame)
	return scores
}

// check compares every step'th score with direct sums.
func check(t *testing.T, p *backend.Pattern, frame, scores pixel.Image, step int) {
	t.Helper()
	r := newReference(p, frame)
	for i := 0; i < scores.Width*scores.Height; i += step {
		x, y := i%scores.Width, i/scores.Width
		got := float32(scores.At(x, y, 0))
		var want float32
		var ok bool
		if p.Frames == pixel.Float32 {
			want = r.floatScore(x, y)
			tolerance := 2e-5
			if p.Method == backend.SqDiff {
				tolerance *= float64(want)
			}
			ok = math.Abs(float64(got-want)) <= tolerance
		} else {
			want = r.integerScore(x, y)
			ok = math.Float32bits(got) == math.Float32bits(want)
		}
		if !ok {
			t.Fatalf("method %d, %d of %dx%d pixels in %v: the score at (%d, %d) is %v, want %v",
				p.Method, p.Count, p.Width, p.Height, frame, x, y, got, want)
		}
	}
}

func TestScoresEqualDirectSums(t *testing.T) {
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		r := rand.New(rand.NewPCG(1, 2))
		for layout := pixel.Gray; layout <= pixel.BGRA; layout++ {
			for sample := pixel.Uint8; sample <= pixel.Float32; sample++ {
				for i := range 9 {
					w, h := 2+r.IntN(14), 2+r.IntN(14)
					frame := cputest.Noise(r, w+r.IntN(70), h+r.IntN(50), layout.With(sample))
					if r.IntN(2) == 0 {
						frame.Stride = -frame.Stride
					}
					p := cputest.Pattern(frame.Region(image.Rect(0, 0, w, h)), methods[i%3], masks[i/3])
					check(t, p, frame, scoreMap(k, 1+r.IntN(3), p, frame), 1)
				}
			}
		}
	})
}

func TestEveryTileSize(t *testing.T) {
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		r := rand.New(rand.NewPCG(3, 4))
		for side := lanes; side <= fftplan.MaxSide; side *= 2 {
			for _, tile := range []fftplan.Tile{{Width: side, Height: lanes}, {Width: lanes, Height: side}} {
				frame := cputest.Noise(r, tile.Width+3, tile.Height+3, pixel.Gray16)
				p := cputest.Pattern(cputest.Noise(r, 4, 4, pixel.Gray16), backend.ZNCC, cputest.Disc)
				scores := cputest.Blank(tile.Width, tile.Height, pixel.Gray32F)
				grid := fftplan.Grid{Tile: tile, StepX: tile.Width - 3, StepY: tile.Height - 3, Columns: 2, Rows: 2}
				NewScorer(p, k, crew.New(2)).scoreGrid(scores, frame, grid)
				check(t, p, frame, scores, 7)
			}
		}
	})
}

func TestOneScorerServesManySizesAtOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	p := cputest.Pattern(cputest.Noise(r, 6, 5, pixel.Gray8), backend.ZNCC, cputest.Disc)
	s := NewScorer(p, kernel.Sets()[len(kernel.Sets())-1], crew.New(2))
	var frames, results []pixel.Image
	var callers sync.WaitGroup
	for i := range 24 {
		frame := cputest.Noise(r, 8<<(i%4), 8<<(i%3), pixel.Gray8)
		scores := cputest.Blank(frame.Width-p.Width+1, frame.Height-p.Height+1, pixel.Gray32F)
		frames, results = append(frames, frame), append(results, scores)
		callers.Go(func() { s.Score(scores, frame) })
	}
	callers.Wait()
	for i, frame := range frames {
		check(t, p, frame, results[i], 1)
	}
}

func TestThinFrames(t *testing.T) {
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		r := rand.New(rand.NewPCG(5, 6))
		for _, size := range []image.Point{{65792, 1}, {1, 65792}} {
			frame := cputest.Noise(r, size.X, size.Y, pixel.Gray8)
			p := cputest.Pattern(frame.Region(image.Rect(0, 0, 9, 9)), backend.ZNCC, cputest.Whole)
			check(t, p, frame, scoreMap(k, 2, p, frame), 3)
		}
	})
}

// Bright, nearly even 16-bit frames have the largest sums and the most cancellation, so one wrong unit shows.
func TestBrightFramesAreExact(t *testing.T) {
	cases := []struct {
		format pixel.Format
		side   int
	}{{pixel.Gray16, 512}, {pixel.RGB16, 200}, {pixel.RGB16, 512}, {pixel.Gray16, 2048}}
	for n, c := range cases {
		t.Run(fmt.Sprint(c.format, "/", c.side), func(t *testing.T) {
			if n >= 2 && os.Getenv("PIXLANE_LONG") != "1" {
				t.Skip("part of the long suite: set PIXLANE_LONG=1")
			}
			r := rand.New(rand.NewPCG(7, 8))
			frame := cputest.Fill(cputest.Blank(2*c.side, 2*c.side, c.format), func(int, int) float64 {
				return float64(65535 - r.IntN(2))
			})
			for i, method := range []backend.Method{backend.ZNCC, backend.ZNCC, backend.SqDiff} {
				p := cputest.Pattern(frame.Region(image.Rect(0, 0, c.side, c.side)), method, masks[i])
				var first pixel.Image
				for _, k := range kernel.Sets() {
					scores := scoreMap(k, 2, p, frame)
					if first.Pix == nil {
						first = scores
						check(t, p, frame, scores, c.side*c.side/11)
					}
					// The sets round differently inside the transforms, so they agree only if all are exact.
					if !slices.Equal(scores.Pix, first.Pix) {
						t.Errorf("method %d: %s differs from portable", method, k.Name())
					}
				}
			}
		})
	}
}

func TestAwkwardFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	rarely := func(values ...float64) func(int, int) float64 {
		return func(int, int) float64 {
			if r.IntN(900) == 0 {
				return values[r.IntN(len(values))]
			}
			return r.Float64()
		}
	}
	scenes := map[string]func(x, y int) float64{
		"holes":       rarely(math.NaN(), math.Inf(1), math.Inf(-1)),
		"outliers":    rarely(1e30, -math.MaxFloat32, math.NaN()),
		"tiers":       rarely(1e30, 1e20, 1e10),
		"nearly even": func(int, int) float64 { return 1000 + r.Float64()/1000 },
		"tiny":        func(int, int) float64 { return r.Float64() * 1e-40 },
		"round field": func(x, y int) float64 {
			if cputest.Disc(x, y, 90, 60) {
				return r.Float64()
			}
			return 0
		},
		"stripes": func(_, y int) float64 { return 1 + float64(y/8%2)*0x1p-23 },
		"even regions": func(x, y int) float64 {
			if x > 25 && y > 20 {
				return r.Float64() * 1e6
			}
			return float64(x/30+y/25) / 3
		},
	}
	cputest.EachSet(t, func(t *testing.T, k kernel.Set) {
		for _, name := range slices.Sorted(maps.Keys(scenes)) {
			t.Run(name, func(t *testing.T) {
				for i := range 9 {
					format := []pixel.Format{pixel.Gray32F, pixel.BGRX32F}[i%2]
					frame := cputest.Fill(cputest.Blank(90, 60, format), scenes[name])
					p := cputest.Pattern(cputest.Noise(r, 9, 7, format), methods[i%3], masks[i/3])
					scores := scoreMap(k, 1, p, frame)
					check(t, p, frame, scores, 1)
					if !slices.Equal(scores.Pix, scoreMap(k, 3, p, frame).Pix) {
						t.Error("the scores depend on the number of threads")
					}
				}
			})
		}
	})
}
