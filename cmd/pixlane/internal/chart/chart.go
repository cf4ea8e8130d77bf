// Package chart plots the histograms and the means of any number of frames, in bounded memory.
package chart

import (
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// HistogramOptions returns the bins that [Chart.Add] needs: enough for each integer to have its own.
func HistogramOptions() *pixlane.HistogramOptions { return &pixlane.HistogramOptions{Bins: 1 << 16} }

// A Chart gathers frames' results. The zero Chart is empty.
type Chart struct {
	frames   int
	channels map[string]*channel
}

type channel struct {
	tally tally
	trend trend
}

// Add takes a frame's statistics and histogram. Alpha is left out.
func (c *Chart) Add(number int, format pixel.Format, stats []pixlane.Stats, h pixlane.Histogram) {
	if c.frames++; c.channels == nil {
		c.channels = map[string]*channel{}
	}
	for i, s := range stats[:format.Layout().Colors()] {
		if math.IsNaN(s.Mean) {
			continue
		}
		if c.channels[s.Channel] == nil {
			c.channels[s.Channel] = new(channel)
		}
		c.channels[s.Channel].tally.add(s, h, h.Counts[i], format.Type() != pixel.Float32)
		c.channels[s.Channel].trend.add(number, s.Mean)
	}
}
