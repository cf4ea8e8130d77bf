package cudaenc

import (
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/codec/h264"
)

// overflow returns the first picture that a channel of some bits a second, after a buffer, has no room for, or -1.
func overflow(sizes []int, fps, rate, buffer float64) int {
	waiting := 0.0
	for i, size := range sizes {
		if waiting += float64(size); waiting > buffer {
			return i
		}
		waiting = max(waiting-rate/fps, 0)
	}
	return -1
}

// checkRate wants pictures of so many bits to fit the rate with a second's buffer, and to use at least some of it.
func checkRate(t *testing.T, s h264.Settings, sizes []int, least float64) (share float64) {
	t.Helper()
	rate := float64(s.BitRate)
	if i := overflow(sizes, s.FPS, rate, rate*max(1, 3/s.FPS)); i >= 0 {
		t.Errorf("%+v: picture %d overflows the buffer: %v", s, i, sizes)
	}
	for _, size := range sizes {
		share += float64(size) * s.FPS / float64(len(sizes)) / rate
	}
	if share < least || share > 2-least {
		t.Errorf("%+v: the stream has %.3f of the bit rate", s, share)
	}
	return share
}

// simulate controls pictures whose bits at a quantiser of 0 are given, and halve with every 5 more.
func simulate(s h264.Settings, frames int, bits func(n int, key bool) float64) (sizes, quantizers []int, recoded int) {
	r := newRateControl(s, levelFor(s))
	for n := range frames {
		p := position{n / s.KeyInterval, n % s.KeyInterval}
		finest := bits(n, p.sinceKey == 0)
		size := func(q int) int { return 80 + int(finest/step(q*6/5)) }
		q := r.choose(p)
		for ; r.review(q, size(q)) != q; recoded++ {
			q = r.review(q, size(q))
		}
		r.record(p, q, size(q))
		sizes, quantizers = append(sizes, size(q)), append(quantizers, q)
	}
	return sizes, quantizers, recoded
}

func TestRateIsHeldThroughChangesOfScene(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, fps := range []float64{0.2, 5, 29.97, 240} {
		for _, interval := range []int{1, 7, 60, 1 << 30} {
			s := h264.Settings{Width: 1280, Height: 720, FPS: fps, BitRate: int(1e5 * fps), KeyInterval: interval}
			second := int(max(fps, 3))
			frames := 60 * second
			sizes, _, recoded := simulate(s, frames, func(n int, key bool) float64 {
				scene := []float64{2e6, 3e5, 8e6}[n/(10*second)%3] * (0.7 + 0.6*random.Float64())
				if key || n%(10*second) == 0 {
					return 6 * scene
				}
				return scene
			})
			checkRate(t, s, sizes, 0.9)
			if recoded > 30 { // one in two seconds
				t.Errorf("%+v: %d of %d pictures were coded again", s, recoded, frames)
			}
		}
	}
}

func TestQualityIsConstantUnlessTheLevelForbids(t *testing.T) {
	s := h264.Settings{Width: 1920, Height: 1080, FPS: 60, Quantizer: 4, KeyInterval: 120}
	sizes, quantizers, recoded := simulate(s, 900, func(n int, _ bool) float64 {
		if n < 300 {
			return 4e7
		}
		return 1e6
	})
	// Level 5.1 has 240 Mbit/s with a buffer of a second, and a first picture of at most half its raw size.
	if i := overflow(sizes, 60, 240e6, 240e6); i >= 0 || sizes[0] > 8160*384*8/2 || recoded > 10 {
		t.Errorf("picture %d overflows, the first has %d bits, and %d were coded again", i, sizes[0], recoded)
	}
	for n := 330; n < len(quantizers); n++ {
		if want := 4 - keyBonus*(1-min(n%120, 1)); quantizers[n] != want {
			t.Fatalf("picture %d has the quantiser %d, want %d", n, quantizers[n], want)
		}
	}
}
