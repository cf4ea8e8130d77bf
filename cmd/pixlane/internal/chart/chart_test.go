package chart

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

func TestBarsAgreeWithCountingEverySample(t *testing.T) {
	device, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	random := rand.New(rand.NewPCG(1, 2))
	var c Chart
	var all []uint16
	var frames []pixel.Image
	for _, white := range []uint{99, 1000, 255, 40000, 4095} {
		samples := make([]uint16, 5000)
		for i := range samples {
			samples[i] = uint16(random.UintN(white + 1))
		}
		frame := pixel.Wrap(samples, len(samples), 1, pixel.Gray)
		frame.White = float64(white)
		frames, all = append(frames, frame), append(all, samples...)
	}
	pipeline := pixlane.Pipeline{Device: device, Stats: true, Histogram: HistogramOptions()}
	err = pipeline.Run(t.Context(), pixlane.Images(frames...), func(r *pixlane.Result) error {
		c.Add(r.Index, r.Frame.Format(), r.Stats, r.Histogram)
		got, want := c.channels["gray"].tally, map[int]float64{}
		for _, v := range all[:5000*(r.Index+1)] {
			want[int(v)/int(got.width)]++
		}
		if !maps.Equal(got.bars, want) || len(got.bars) > maxBars+1 {
			t.Errorf("after frame %d, the %d bars of width %v are wrong", r.Index, len(got.bars), got.width)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTrendIsBoundedAndKeepsAnOddFrame(t *testing.T) {
	const frames, odd = 1_000_000, 654_321
	var tr trend
	for i := range frames {
		if i == odd {
			tr.add(i, 99)
		} else {
			tr.add(i, 1)
		}
	}
	total := 0
	for _, s := range tr.spans {
		total += s.frames
		holdsOdd := math.Abs(s.numbers/float64(s.frames)-odd) < float64(s.frames)/2
		if s.lowest != 1 || (s.highest == 99) != holdsOdd {
			t.Errorf("wrong extremes: %+v", s)
		}
	}
	if total != frames || len(tr.spans) > maxSpans {
		t.Errorf("%d spans hold %d frames", len(tr.spans), total)
	}
}
