package cuda

import (
	"errors"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/pixel"
)

// A matcher has two ways to the same sums, and takes the cheaper for each frame.
// Costs are estimates, in clock cycles of one multiprocessor.
type matcher struct {
	store
	pattern *backend.Pattern
	mask    kernels.Surface
	// direct is nil for a pattern that it cannot take.
	direct  *direct
	fourier *fourier

	// mu guards the tables that the two make when they are first needed.
	mu sync.Mutex
}

func scoringOf(p *backend.Pattern) kernels.Scoring {
	return kernels.Scoring{
		Count: p.Count, Sums: p.Sums, Squares: p.Squares, Energy: p.Energy, Spread: p.Spread,
		Method: int32(p.Method), Polarity: int32(p.Polarity),
	}
}

func (d *device) NewMatcher(p *backend.Pattern) (backend.Matcher, error) {
	m := &matcher{store: store{device: d}, pattern: p, direct: newDirect(d, p), fourier: newFourier(d, p)}
	m.mask = kernels.Surface{
		Data:   m.keep(pixel.Wrap(p.Mask, p.Width, p.Height, pixel.Gray), rowAlignment),
		Stride: int64(roundUp(p.Width, rowAlignment)), Width: int32(p.Width), Height: int32(p.Height),
	}
	return m, m.finish()
}

func init() {
	implement(func(q *queue, k *backend.Score) {
		var score scorer
		if score, q.err = k.With.(*matcher).choose(k.Scores); q.err == nil {
			q.releases = append(q.releases, score.release)
			score.queue(q, k.Scores, k.Frame)
		}
	})
}

// A scorer queues the kernels that fill a score map.
type scorer interface {
	queue(q *queue, scores, frame backend.Surface)
	// release is called when those have run, and their tables may go.
	release()
}

func (m *matcher) choose(scores backend.Surface) (scorer, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	grid, cost := m.fourier.plan(scores.Bounds().Size())
	if m.direct != nil && m.direct.cost(scores.Bounds().Size()) <= cost {
		return m.direct, m.direct.load()
	}
	return m.fourier.load(grid)
}

func (m *matcher) Close() error {
	err := errors.Join(m.store.Close(), m.fourier.Close())
	if m.direct != nil {
		err = errors.Join(err, m.direct.Close())
	}
	return err
}
