package conformance

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"testing"
)

// An outcome is what a trial's calls returned.
type outcome struct {
	pixels  picture
	numbers table
}

// A table holds results other than pixels, row by row.
type table struct {
	row     string // what a row stands for
	columns []string
	values  []float64
}

// difference describes where the bits of two outcomes differ, if they do.
func (o outcome) difference(want outcome) string {
	return cmp.Or(o.pixels.difference(want.pixels, sameBits), o.numbers.difference(want.numbers, sameBits))
}

// A matcher reports whether value i of a result is as wanted.
type matcher func(i int, got, want float64) bool

func sameBits(_ int, got, want float64) bool { return math.Float64bits(got) == math.Float64bits(want) }

func sameValue(_ int, got, want float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want)
}

func within(tolerance func(i int, want float64) float64) matcher {
	return func(i int, got, want float64) bool {
		return sameValue(i, got, want) || !math.IsInf(want, 0) && math.Abs(got-want) <= tolerance(i, want)
	}
}

func withinEach(tolerances []float64) matcher {
	return within(func(i int, _ float64) float64 { return tolerances[i] })
}

func withinShare(share float64) matcher {
	return within(func(_ int, want float64) float64 { return share*math.Abs(want) + math.SmallestNonzeroFloat32 })
}

func (p picture) difference(want picture, ok matcher) string {
	if p.size != want.size || p.format != want.format || p.whiteLevel() != want.whiteLevel() {
		return fmt.Sprintf("got %v with white level %v, want %v with %v", p, p.whiteLevel(), want, want.whiteLevel())
	}
	if bytes.Equal(view[byte](p.values), view[byte](want.values)) {
		return ""
	}
	var wrong faults
	for i, v := range p.values {
		if !ok(i, float64(v), float64(want.values[i])) {
			wrong.add(func() string {
				n := p.samples()
				return fmt.Sprintf("(%d,%d) channel %d: got %v (%#08x), want %v (%#08x)",
					i/n%p.size.X, i/n/p.size.X, i%n, v, math.Float32bits(v), want.values[i], math.Float32bits(want.values[i]))
			})
		}
	}
	return wrong.summary(len(p.values), "samples of "+p.String())
}

func (tb table) difference(want table, ok matcher) string {
	var wrong faults
	n := len(want.columns)
	for i := range min(len(tb.values), len(want.values)) {
		if !ok(i, tb.values[i], want.values[i]) {
			wrong.add(func() string {
				return fmt.Sprintf("%s %d, %s: got %v, want %v", want.row, i/n, want.columns[i%n], tb.values[i], want.values[i])
			})
		}
	}
	summary := wrong.summary(len(want.values), "values")
	if len(tb.values) != len(want.values) {
		return fmt.Sprintf("got %d values, want %d (%d to a %s) %s", len(tb.values), len(want.values), n, want.row, summary)
	}
	return summary
}

// faults counts wrong values, and describes the first few and the last.
type faults struct {
	count int
	first string
	last  func() string
}

func (f *faults) add(describe func() string) {
	if f.count++; f.count <= 4 {
		f.first += "\n\t" + describe()
	} else {
		f.last = describe
	}
}

func (f *faults) summary(total int, things string) string {
	if f.count == 0 {
		return ""
	}
	text := fmt.Sprintf("%d of %d %s are wrong:%s", f.count, total, things, f.first)
	if f.last != nil {
		text += "\n\t... " + f.last()
	}
	return text
}

// report fails the test if there is a difference.
func report(t *testing.T, what, difference string) {
	t.Helper()
	if difference != "" {
		t.Errorf("%s: %s", what, difference)
	}
}
