package op

import (
	"context"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/stage"
)

// Histogram counts each channel's samples by value, as [pixlane.Frame.Histogram] does. Its table is a []HistogramBin.
type Histogram struct {
	Bins  int           `help:"the number of bins" min:"1" max:"65536" default:"256"`
	Range pixlane.Range `help:"the values that the bins divide equally; without it they hold every finite sample" span:""`
}

// A HistogramBin counts a channel's samples from Min to below Max. The last bin holds Max too.
type HistogramBin struct {
	// Channel is as in [pixlane.Stats].
	Channel  string `column:"name"`
	Min, Max float64
	Samples  int

	// Part is the index of the match that the step followed.
	Part int `with:"follow"`
}

func init() {
	declare.Table[Histogram, HistogramBin]("Counts each channel's samples by value.", func(h Histogram) error { return h.bins().Check() })
}

func (h Histogram) bins() stage.Bins {
	return stage.Bins{Bins: h.Bins, Min: h.Range.Min, Max: h.Range.Max}
}

// Plan implements [pixlane.Operation].
func (h Histogram) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	err := declare.Complete(&h)
	rows := func(found stage.Counts, part int) []HistogramBin {
		rows := make([]HistogramBin, len(found.Counts)*h.Bins)
		for c, counts := range found.Counts {
			name, edge := stage.ChannelName(in.Format.Layout(), c), found.Min
			for i, n := range counts {
				// To copy a whole row is much slower while the garbage collector runs.
				row := &rows[c*h.Bins+i]
				row.Channel, row.Min, row.Samples, row.Part = name, edge, n, part
				edge = found.Min + (found.Max-found.Min)*float64(i+1)/float64(h.Bins)
				row.Max = edge
			}
		}
		return rows
	}
	return pixlane.Plan{Follows: true, Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		if !t.Following {
			return stage.Histogram(t.Queue, stage.Heap{t.Src}, h.bins(), func(found stage.Counts) { w.SetTable(rows(found, 0)) })
		}
		heaps, err := stage.Heaps(t, "")
		if err != nil {
			return err
		}
		return stage.EachPart(t, func(all []HistogramBin) { w.SetTable(all) }, func(part int, deliver func([]HistogramBin)) error {
			if heaps[part] == nil {
				return nil
			}
			return stage.Histogram(t.Queue, heaps[part][0], h.bins(), func(found stage.Counts) { deliver(rows(found, part)) })
		})
	}}, err
}
