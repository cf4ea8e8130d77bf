package chart

const maxSpans = 1024

// A trend follows one channel's mean over time. When it is full, it merges its spans in pairs,
// and their extremes keep a single odd frame in sight.
type trend struct {
	spans    []span
	halvings int
}

// A span sums up some consecutive frames.
type span struct {
	frames          int
	numbers, means  float64 // summed
	lowest, highest float64
}

func (a span) merge(b span) span {
	return span{a.frames + b.frames, a.numbers + b.numbers, a.means + b.means, min(a.lowest, b.lowest), max(a.highest, b.highest)}
}

func (t *trend) add(number int, mean float64) {
	next := span{1, float64(number), mean, mean, mean}
	if last := len(t.spans) - 1; last >= 0 && t.spans[last].frames < 1<<t.halvings {
		t.spans[last] = t.spans[last].merge(next)
		return
	}
	if len(t.spans) == maxSpans {
		for i := range maxSpans / 2 {
			t.spans[i] = t.spans[2*i].merge(t.spans[2*i+1])
		}
		t.spans = t.spans[:maxSpans/2]
		t.halvings++
	}
	t.spans = append(t.spans, next)
}
