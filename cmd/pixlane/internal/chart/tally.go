package chart

import (
	"math"

	"github.com/pixlane/pixlane"
)

const maxBars = 512

// A tally adds up the histograms of one channel, whatever their ranges. Its bars are a power of two wide and start at
// multiples of that, so that they merge exactly when the range outgrows them.
type tally struct {
	width     float64
	low, high float64
	bars      map[int]float64
}

// add takes the counts of a frame whose samples run from s.Min to s.Max.
func (t *tally) add(s pixlane.Stats, h pixlane.Histogram, counts []int, integer bool) {
	if t.bars == nil {
		t.width, t.low, t.high, t.bars = 0x1p-140, s.Min, s.Max, map[int]float64{}
	}
	t.low, t.high = min(t.low, s.Min), max(t.high, s.Max)
	// No bar is narrower than the steps between samples.
	need := max((t.high-t.low)/maxBars, max(-t.low, t.high)*0x1p-22)
	if integer {
		need = max(need, 1)
	}
	if need > t.width {
		t.widen(math.Exp2(math.Ceil(math.Log2(need))))
	}
	step := (h.Max - h.Min) / float64(len(counts))
	for i, n := range counts {
		if n == 0 {
			continue
		}
		v := h.Min + (float64(i)+0.5)*step
		if integer {
			v = math.Ceil(float64(i) * h.Max / float64(len(counts))) // the only whole number in the bin
		}
		t.bars[t.barOf(min(max(v, s.Min), s.Max))] += float64(n)
	}
}

func (t *tally) barOf(v float64) int { return int(math.Floor(v / t.width)) }

func (t *tally) widen(width float64) {
	old := *t
	t.width, t.bars = width, map[int]float64{}
	for bar, n := range old.bars {
		t.bars[t.barOf(float64(bar)*old.width)] += n
	}
}
