package backend

import (
	"cmp"
	"math"
	"testing"
)

func TestNarrow(t *testing.T) {
	for half := -4; half <= 2*65540; half++ {
		middle := float32(half) / 2
		for _, v := range []float32{math.Nextafter32(middle, -1e9), middle, math.Nextafter32(middle, 1e9)} {
			for _, white := range []float64{255, 4095, 65535} {
				if got, want := Narrow(v, float32(white)), min(max(math.RoundToEven(float64(v)), 0), white); float64(got) != want {
					t.Fatalf("Narrow(%v, %v) = %d, want %v", v, white, got, want)
				}
			}
		}
	}
	inf := float32(math.Inf(1))
	if got := [3]uint16{Narrow(float32(math.NaN()), 99), Narrow(-inf, 99), Narrow(inf, 99)}; got != [3]uint16{0, 0, 99} {
		t.Errorf("NaN, −Inf and +Inf give %v", got)
	}
}

func TestGradeOrdersScores(t *testing.T) {
	var scores []float32
	for _, v := range []float32{0, math.SmallestNonzeroFloat32, 0.8, math.Nextafter32(1, 0), 1, math.MaxFloat32, float32(math.Inf(1))} {
		scores = append(scores, v, -v)
	}
	for _, a := range scores {
		for _, b := range scores {
			if cmp.Compare(Grade(a, true), Grade(b, true)) != cmp.Compare(a, b) || cmp.Compare(Grade(a, false), Grade(b, false)) != cmp.Compare(b, a) {
				t.Errorf("%v and %v are graded in the wrong order", a, b)
			}
		}
	}
}
