package sieve

import (
	"math"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
)

// A Choice picks one of a pattern's sieves for each frame, by what they let through when they were last used.
// That moves only the time, since the peaks are the same with any sieve and with none. It is safe for concurrent use.
type Choice struct {
	Sieves []*Sieve // finest first
	grain  float64

	mu sync.Mutex
	// passing holds the share of the tiles that each sieve is expected to let through at this floor.
	passing []float64
	floor   float32
	age     int // in frames
}

// NewChoice makes the sieves. Only ZNCC of whole numbers in one plane has any.
// grain scales the share that is expected to pass: it is 1 for tiles of 32×16 positions, and less for smaller ones.
func NewChoice(p *backend.Pattern, grain float64) *Choice {
	sieves := all(p)
	return &Choice{Sieves: sieves, grain: grain, passing: make([]float64, len(sieves))}
}

// Best returns the index of the cheapest sieve, or −1 if none is clearly cheaper than the whole map.
func (c *Choice) Best(floor float32, whole float64, cost func(s *Sieve, passing float64) float64) int {
	// Pictures change, so a sieve that did badly gets another try now and then.
	const memory, margin = 128, 0.9
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.age++; floor != c.floor || c.age > memory {
		c.floor, c.age = floor, 0
		for i, s := range c.Sieves {
			c.passing[i] = c.estimate(s)
		}
	}
	best, least := -1, margin*whole
	for i, s := range c.Sieves {
		if own := cost(s, c.passing[i]); own < least {
			best, least = i, own
		}
	}
	return best
}

// estimate is a rule of thumb, from patterns cut around the corners in real pictures.
func (c *Choice) estimate(s *Sieve) float64 {
	// All passes until the blocks must correlate so well, and a tenth as much for each step more.
	const from, step = 0.35, 0.21
	correlation := math.Sqrt(max(0, 1-float64(s.Bound(c.floor).Miss)/s.shown))
	return min(1, c.grain*math.Pow(10, (from-correlation)/step))
}

// Learn notes what share of the tiles a sieve let through. Coarser ones would have done no better.
func (c *Choice) Learn(index int, passing float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passing[index] = passing
	for i := index; i < len(c.passing); i++ {
		c.passing[i] = max(c.passing[i], passing)
	}
}
