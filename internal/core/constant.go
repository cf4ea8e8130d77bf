package core

import (
	"slices"
	"sync"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// mostConstants is more than a job has steps that need one.
const mostConstants = 32

// constants are the tables that kernels have asked for, least recently used first.
type constants struct {
	mu   sync.Mutex
	kept []constant
}

type constant struct {
	key   any
	frame *Frame
}

// Constant returns a table on the device. It is made only if none is kept for the key, which must be comparable.
func (q *Queue) Constant(key any, table func() pixel.Image) (backend.Surface, error) {
	d, c := q.Device, &q.Device.constants
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.kept, func(c constant) bool { return c.key == key }); i >= 0 {
		found := c.kept[i]
		c.kept = append(slices.Delete(c.kept, i, i+1), found)
		return q.Use(found.frame)
	}
	if len(c.kept) == mostConstants {
		_ = c.kept[0].frame.life.Close() // only a lost device fails here, and the next call reports that
		c.kept = slices.Delete(c.kept, 0, 1)
	}
	host := table()
	f, err := d.NewFrame(host.Width, host.Height, host.Format)
	if err != nil {
		return backend.Surface{}, err
	}
	s, err := q.Use(f)
	if err == nil {
		err = d.Upload(s, host)
	}
	if err != nil {
		_ = f.life.Close() // the first error says more
		return backend.Surface{}, err
	}
	c.kept = append(c.kept, constant{key, f})
	return s, nil
}
