package kernel_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

// sameStrips runs a kernel and its twin on three strips with a cell around each. They hold small whole numbers, so
// no operation rounds and fused ones make no difference.
func sameStrips(t *testing.T, k kernel.Set, r *rand.Rand, n int, run func(kernel.Set, [3][]kernel.Cell)) {
	t.Helper()
	got := make([]kernel.Cell, 3*n+4)
	for i := range kernel.Parts(got) {
		kernel.Parts(got)[i] = float64(r.IntN(2001) - 1000)
	}
	want := slices.Clone(got)
	cut := func(all []kernel.Cell) [3][]kernel.Cell {
		return [3][]kernel.Cell{all[1:][:n], all[n+2:][:n], all[2*n+3:][:n]}
	}
	run(k, cut(got))
	run(portable, cut(want))
	for i, w := range kernel.Parts(want) {
		if g := kernel.Parts(got)[i]; g != w && (!math.IsNaN(g) || !math.IsNaN(w)) {
			t.Fatalf("strips of %d cells: part %d is %v, want %v", n, i, g, w)
		}
	}
}

func TestStrips(t *testing.T) {
	type strips = [3][]kernel.Cell
	twiddles := []kernel.Twiddle{{1 + 2i, 3 - 4i, -5 + 6i}, {7i, 8, 9 - 1i}, {2 - 3i, -4 - 5i, 6 + 7i}}
	kernels := map[string]func(k kernel.Set, s strips, choice int){
		"Square":   func(k kernel.Set, s strips, c int) { k.Square(s[0], s[1], c == 0) },
		"Split":    func(k kernel.Set, s strips, c int) { k.Split(s[0], s[1], float64(int(4)<<c)) },
		"Energy":   func(k kernel.Set, s strips, _ int) { s[0][0][0][0] = k.Energy(s[1]) },
		"Slide":    func(k kernel.Set, s strips, c int) { k.Slide(s[0], []int{1, 7, len(s[0])}[c]) },
		"Radix2":   func(k kernel.Set, s strips, _ int) { k.Radix2(s[0]) },
		"Forward4": func(k kernel.Set, s strips, c int) { k.Forward4(s[0], twiddles[c:]) },
		"Inverse4": func(k kernel.Set, s strips, c int) { k.Inverse4(s[0], twiddles[c:]) },
		"Multiply": func(k kernel.Set, s strips, c int) { k.Multiply(s[c/2], s[1], s[2], c == 0) },
		"Transpose": func(k kernel.Set, s strips, c int) {
			k.Transpose(s[0], kernel.Lanes+c, s[1], 2*kernel.Lanes-c, len(s[0])/kernel.Lanes/2)
		},
	}
	eachVectorSet(t, func(t *testing.T, k kernel.Set, _ *rand.Rand) {
		for name, run := range kernels {
			t.Run(name, func(t *testing.T) {
				r := rand.New(rand.NewPCG(3, 4))
				for i := range 9 {
					sameStrips(t, k, r, 24*(1+i/3), func(k kernel.Set, s strips) { run(k, s, i%3) })
				}
			})
		}
	})
}

func newTerms(n int, units ...float64) (terms []kernel.Term) {
	for _, unit := range units {
		terms = append(terms, kernel.Term{Strip: make([]kernel.Cell, n), Unit: unit})
	}
	return terms
}

// The sums here are those of patterns and windows of up to 2^24 pixels that each take two values.
func TestScore(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		const rows, limb = 5, 1 << 26
		for n := range 600 {
			count, colors, part := int64(2)<<r.IntN(24), 1+2*r.IntN(2), r.IntN(2)
			level := func() int64 { return []int64{65535 - r.Int64N(2), r.Int64N(65536), 0}[r.IntN(3)] }
			// The first pixel of the pattern has one value, and all others another.
			first, others := level(), level()
			if first == others {
				first ^= 1
			}
			p := &backend.Pattern{Method: backend.Method(n % 3), Count: count, Planes: make([][]float64, colors)}
			w := kernel.Windows{Cross: newTerms(rows, 1, limb), Squares: newTerms(rows, 1, limb)}
			for c := range colors {
				p.Sums[c] = first + (count-1)*others
				p.Squares += first*first + (count-1)*others*others
				if p.Method == backend.ZNCC {
					w.Sums = append(w.Sums, newTerms(rows, 1)...)
				}
			}
			p.Spread = cputest.Spread(p)
			for i := range rows * kernel.Lanes {
				set := func(terms []kernel.Term, v int64) {
					for _, term := range slices.Backward(terms) {
						unit := int64(term.Unit)
						term.Strip[i/kernel.Lanes][part][i%kernel.Lanes] = (float64(v/unit) + 0.9*(r.Float64()-0.5)) * term.Unit
						v %= unit
					}
				}
				var cross, squares int64
				for c := range colors {
					a, b := level(), level()
					cross, squares = cross+a*first+(count-1)*b*others, squares+a*a+(count-1)*b*b
					if w.Sums != nil {
						set(w.Sums[c:c+1], a+(count-1)*b)
					}
				}
				set(w.Cross, cross)
				set(w.Squares, squares)
			}
			got := arena(make([]byte, 1024)).place(r, kernel.Lanes, rows, pixel.Gray32F)
			want := clone(got)
			k.Score(got, p, &w, part)
			portable.Score(want, p, &w, part)
			if !bytes.Equal(got.Pix, want.Pix) {
				t.Fatalf("%+v:\n got %v\nwant %v", p, pixel.Samples[float32](got.Row(0)), pixel.Samples[float32](want.Row(0)))
			}
		}
	})
}

func TestEstimate(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		for n := range 900 {
			rows, part := 1+r.IntN(2), r.IntN(2)
			p := &backend.Pattern{Method: backend.Method(n % 3), Count: 64, Energy: 3}
			w := kernel.Windows{Cross: newTerms(rows, 1), Squares: newTerms(rows, 1)}
			if p.Method == backend.ZNCC {
				w.Sums = newTerms(rows, []float64{1, 1, 1}[:1+2*r.IntN(2)]...)
			}
			for _, term := range slices.Concat(w.Cross, w.Squares, w.Sums) {
				for i := range kernel.Parts(term.Strip) {
					kernel.Parts(term.Strip)[i] = r.Float64()*10 - 5
				}
			}
			scale := []float64{1, 1e40}[n/800]
			for i, v := range kernel.Parts(w.Squares[0].Strip) {
				kernel.Parts(w.Squares[0].Strip)[i] = (v + 10) * scale
			}
			noise := backend.Noise{Samples: r.Float64() * 1e-5, Squares: r.Float64() * 1e-5}
			got, want := cputest.Blank(kernel.Lanes, rows, pixel.Gray32F), cputest.Blank(kernel.Lanes, rows, pixel.Gray32F)
			if g, w := k.Estimate(got, p, &w, part, noise), portable.Estimate(want, p, &w, part, noise); g != w {
				t.Fatalf("method %d: refused is %v, want %v", p.Method, g, w)
			}
			for i, g := range pixel.Samples[float32](got.Pix) {
				g, w := float64(g), float64(pixel.Samples[float32](want.Pix)[i])
				if math.IsNaN(g) != math.IsNaN(w) || math.Abs(g-w) > 2e-7*math.Abs(w) {
					t.Fatalf("method %d: score %d is %v, want %v", p.Method, i, g, w)
				}
			}
		}
	})
}
