package backend

// Totals holds a reduction's result for each lane.
type Totals [4]Total

// A Total sums up one lane. Floats that are not finite are counted in NonFinite and left out of the rest.
// Floats are added in float64, in an order that is the same on every run.
type Total struct {
	Sum float64 // exact for integers, since it stays below 2^46
	// Squares is the sum of squares of integer samples, and Deviations that of float samples less their centre.
	Squares    uint64
	Deviations float64
	Min, Max   float64 // +Inf and −Inf if there is no finite sample
	Saturated  int64   // samples at or above the white level
	NonFinite  int64
	Count      int64 // only from Unsaturated
}

// Bins divides samples among the bins of a histogram.
// Integer samples have a bin for each value of their type, and only Count is set.
type Bins struct {
	Count           int
	Min, Max, Scale float64
}

// Index returns the bin of a float sample, and false if it has none.
func (b Bins) Index(v float64) (int, bool) {
	if !(v >= b.Min && v <= b.Max) {
		return 0, false
	}
	return min(int((v-b.Min)*b.Scale), b.Count-1), true
}
