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
	X, Y   int
	CX, CY float64
	Score  float32
}

// A Selection says which peaks of a score map become matches.
type Selection struct {
	Template   *Template
	Map        image.Point // the map's size
	Threshold  float32
	MaxOverlap float64
	MaxMatches int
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

var searches = sync.Pool{New: func() any { return &backend.Search{Peaks: make([]backend.Peak, minRoom)} }}

// First returns the search for the first batch of peaks. Select takes it back once it has been carried out.
func (s Selection) First() *backend.Search {
	search := searches.Get().(*backend.Search)
	lower := s.Template.Method == backend.SqDiff
	last := backend.Rank(backend.Grade(s.Threshold, lower))<<32 | math.MaxUint32
	*search = backend.Search{LowerIsBetter: lower, Last: last, Peaks: search.Peaks[:minRoom]}
	return search
}

// Select returns the matches, best first, and whether MaxMatches cut the list.
//
// Peaks are fetched from the device in batches of consecutive ranks, and again carries out the searches for those after
// the first. One is enough unless very many peaks pass the threshold.
func (s Selection) Select(search *backend.Search, again func(*backend.Search) error) (matches []Match, more bool, err error) {
	defer searches.Put(search)
	last := search.Last
	taken := occupancy{size: image.Pt(s.Template.Width, s.Template.Height), maxOverlap: s.MaxOverlap}
	batch := min(s.MaxMatches, maxRoom) + 1
	for ; err == nil; err = again(search) {
		peaks := search.Peaks[:min(search.Found, len(search.Peaks))]
		slices.SortFunc(peaks, func(a, b backend.Peak) int { return cmp.Compare(a.Rank, b.Rank) })
		if search.Found > len(peaks) {
			// These are only a sample, but a batch at least ranks as high as its own best few.
			search.Last = peaks[min(batch, len(peaks)/2)-1].Rank
			room := min(2*len(peaks), maxRoom)
			search.Peaks = slices.Grow(peaks[:0], room)[:room]
			continue
		}
		for _, peak := range peaks {
			at := image.Pt(int(uint32(peak.Rank))%s.Map.X, int(uint32(peak.Rank))/s.Map.X)
			if !taken.claim(at) {
				continue
			}
			if len(matches) == s.MaxMatches {
				return matches, true, nil
			}
			if matches = append(matches, s.match(at, peak)); s.BestOnly {
				return matches, false, nil
			}
		}
		if search.Last == last {
			return matches, false, nil
		}
		search.First, search.Last, batch = search.Last+1, last, min(8*batch, maxRoom)
	}
	return nil, false, err
}

func (s Selection) match(at image.Point, peak backend.Peak) Match {
	m := Match{X: at.X, Y: at.Y, Score: peak.Score}
	m.CX, m.CY = float64(at.X)+float64(s.Template.Width-1)/2, float64(at.Y)+float64(s.Template.Height-1)/2
	perfect := float32(1)
	if s.Template.Method == backend.SqDiff {
		perfect = 0
	}
	// A perfect match lies exactly on the grid, however lopsided its neighbours are.
	if peak.Score != perfect && at.In(image.Rectangle{Max: s.Map}.Inset(1)) {
		m.CX += vertex(peak.Left, peak.Score, peak.Right)
		m.CY += vertex(peak.Above, peak.Score, peak.Below)
	}
	return m
}

// vertex returns how far from the middle of three scores the parabola through them turns: at most half a pixel.
func vertex(before, middle, after float32) float64 {
	a, b := float64(middle)-float64(before), float64(middle)-float64(after)
	if a+b == 0 || max(before, after) == math.MaxFloat32 {
		return 0
	}
	return (a - b) / (2 * (a + b))
}
