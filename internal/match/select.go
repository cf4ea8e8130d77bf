package match

import (
	"cmp"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
)

// A Match is a chosen peak of a score map.
type Match struct {
	X, Y            int
	CX, CY          float64
	Score, Contrast float32
	AtLimit         bool
}

// A Selection says which peaks of a score map become matches.
type Selection struct {
	Template *Template
	Map      image.Point // the map's size
	// Variance is the pattern's, and Gain what [Template.Gain] gives for the frame.
	Variance, Gain float64
	Threshold      float32
	MaxOverlap     float64
	MaxMatches     int
	// MinVisible and MinContrast are as in pixlane.FindOptions.
	MinVisible, MinContrast float32
	// BestOnly stops at the first match, without asking whether there are more.
	BestOnly bool
}

// The least and the most room for the peaks of one search.
const (
	minRoom = 1 << 10
	maxRoom = 1 << 18
)

var searches = sync.Pool{New: func() any { return &backend.Search{Peaks: make([]backend.Rank, minRoom)} }}

// First returns the search for the first batch of peaks. Select takes it back once it has been carried out.
func (s Selection) First() *backend.Search {
	search := searches.Get().(*backend.Search)
	lower := s.Template.Method == backend.SqDiff
	last := backend.Rank(backend.Grade(s.Threshold, lower))<<32 | math.MaxUint32
	*search = backend.Search{LowerIsBetter: lower, Last: last, Peaks: search.Peaks[:minRoom], Details: search.Details[:0]}
	return search
}

// A Device holds a score map, and answers what a selection asks about it.
type Device interface {
	FindPeaks(*backend.Search) error
	Describe([]backend.Rank, []backend.Detail) error
	// Cancelled returns an error once the matches are no longer wanted.
	Cancelled() error
}

// A peak's detail is nil until the device has given it.
type peak struct {
	rank   backend.Rank
	detail *backend.Detail
}

// Select returns the matches, best first, and whether MaxMatches cut the list.
//
// Peaks are fetched from the device in batches of consecutive ranks. The first is enough unless very many pass the threshold.
func (s Selection) Select(search *backend.Search, d Device) (matches []Match, more bool, err error) {
	defer searches.Put(search)
	last := search.Last
	c := choice{Selection: s, device: d, taken: newOccupancy(s.Template, s.MaxOverlap)}
	batch := min(s.MaxMatches, maxRoom) + 1
	for ; err == nil; err = d.FindPeaks(search) {
		peaks := bestFirst(search)
		if search.Found > len(peaks) {
			// These are only a sample, but a batch at least ranks as high as its own best few.
			search.Last = peaks[min(batch, len(peaks)/2)-1].rank
			room := min(2*len(peaks), maxRoom)
			search.Peaks = slices.Grow(search.Peaks[:0], room)[:room]
			continue
		}
		for some := range slices.Chunk(peaks, minRoom) {
			if err := c.consider(some); err != nil {
				return nil, false, err
			}
			if c.ended() {
				break
			}
		}
		if c.ended() || search.Last == last {
			return c.matches, c.more, nil
		}
		search.First, search.Last, batch = search.Last+1, last, min(8*batch, maxRoom)
	}
	return nil, false, err
}

func bestFirst(search *backend.Search) []peak {
	peaks := make([]peak, min(search.Found, len(search.Peaks)))
	for i := range peaks {
		if peaks[i].rank = search.Peaks[i]; i < len(search.Details) {
			peaks[i].detail = &search.Details[i]
		}
	}
	slices.SortFunc(peaks, func(a, b peak) int { return cmp.Compare(a.rank, b.rank) })
	return peaks
}

// A choice is a selection under way.
type choice struct {
	Selection
	device  Device
	taken   *occupancy
	matches []Match
	more    bool
}

func (c *choice) ended() bool { return c.more || c.BestOnly && len(c.matches) > 0 }

// consider takes the next peaks in their order. A detail costs a pass over the window, so it asks for as few as it can.
func (c *choice) consider(peaks []peak) error {
	if c.MinContrast > 0 {
		peaks = slices.DeleteFunc(peaks, func(p peak) bool { return !c.taken.isFree(c.position(p)) })
		if err := c.describe(peaks); err != nil {
			return err
		}
		peaks = slices.DeleteFunc(peaks, func(p peak) bool { return c.contrast(p) < c.MinContrast })
	}
	chosen := peaks[:0]
	for _, p := range peaks {
		if err := c.device.Cancelled(); err != nil {
			return err
		}
		if !c.taken.claim(c.position(p)) {
			continue
		}
		if c.more = len(c.matches)+len(chosen) == c.MaxMatches; c.more {
			break
		}
		if chosen = append(chosen, p); c.BestOnly {
			break
		}
	}
	if err := c.describe(chosen); err != nil {
		return err
	}
	c.matches = slices.Grow(c.matches, len(chosen))
	for _, p := range chosen {
		c.matches = append(c.matches, c.match(p))
	}
	return nil
}

// describe gives details to peaks that have none. Those of a batch all have them, or all lack them.
func (c *choice) describe(peaks []peak) error {
	if len(peaks) == 0 || peaks[0].detail != nil {
		return nil
	}
	ranks, details := make([]backend.Rank, len(peaks)), make([]backend.Detail, len(peaks))
	for i := range peaks {
		ranks[i], peaks[i].detail = peaks[i].rank, &details[i]
	}
	return c.device.Describe(ranks, details)
}

func (s *Selection) position(p peak) image.Point { return p.rank.Position(s.Map.X) }

// contrast is 1 for an even pattern, which has none to compare with.
func (s *Selection) contrast(p peak) float32 {
	if s.Variance == 0 {
		return 1
	}
	return float32(min(s.Gain*math.Sqrt(p.detail.Variance/s.Variance), math.MaxFloat32))
}

func (s *Selection) match(p peak) Match {
	at := s.position(p)
	m := Match{X: at.X, Y: at.Y, Score: p.detail.Near[backend.Reach][backend.Reach], Contrast: s.contrast(p)}
	m.CX, m.CY = float64(at.X)+float64(s.Template.Width-1)/2, float64(at.Y)+float64(s.Template.Height-1)/2
	around := hollowOf(p.detail, image.Rectangle{Max: s.Map}.Sub(at), s.Template.Method)
	switch {
	case around.at(image.Point{}) == 0:
		// A perfect match lies exactly on the grid, however lopsided its neighbours are.
	case at.In(image.Rectangle{Max: s.Map}.Inset(1)):
		dx, dy := around.bottom()
		m.CX, m.CY = m.CX+dx, m.CY+dy
	default:
		m.AtLimit = around.leadsOutside()
	}
	return m
}
